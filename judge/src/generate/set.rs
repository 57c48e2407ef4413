//! The tests of a set as they are gathered, each with its answer.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use perfectplay_problem::text::InputError;
use perfectplay_problem::{Bounds, LineBreaks, Position, Problem, Subtask};
use sha2::{Digest, Sha256};

use crate::files::{Kept, Spool};
use crate::solving::{Truth, subtasks_of};
use crate::stress::EarlyEnd;
use crate::{FileSolver, Finding};

/// How many positions are solved between two updates of the progress.
const POSITIONS_AT_ONCE: usize = 16;

/// A test with no answer yet. Without a folder, it goes to the first subtask that it fits.
pub(super) struct Input {
    pub(super) folder: Option<String>,
    pub(super) kind: String,
    pub(super) text: Vec<u8>,
}

pub(super) struct AnsweredTest {
    pub(super) folder: String,
    pub(super) kind: String,
    pub(super) input: Kept,
    pub(super) truth: Truth,
}

pub(super) struct Set<'a> {
    pub(super) solver: &'a FileSolver<'a>,
    pub(super) problem: &'a Arc<dyn Problem>,
    pub(super) tests: Vec<AnsweredTest>,
    pub(super) warnings: Vec<String>,
    pub(super) bounds: Bounds,
    digests: HashSet<[u8; 32]>,
    pub(super) spool: Spool,
}

fn illegal(error: InputError) -> Finding {
    Finding::of_input(error, "a drawn test")
}

impl<'a> Set<'a> {
    pub(super) fn new(solver: &'a FileSolver<'a>, problem: &'a Arc<dyn Problem>) -> Self {
        let (tests, warnings, bounds, digests, spool) = Default::default();
        Self { solver, problem, tests, warnings, bounds, digests, spool }
    }

    /// The cases come from the text, so the answers are surely those of the file.
    pub(super) fn positions_of(&self, text: &[u8]) -> Result<Vec<Position>, Finding> {
        self.solver.reader(text).map(|item| Ok(item.map_err(illegal)?.1)).collect()
    }

    pub(super) fn keep(&mut self, text: &[u8]) -> io::Result<Kept> {
        self.spool.write_all(text)?;
        self.spool.finish()
    }

    /// Has the solver answer `inputs`, and adds them.
    pub(super) fn solve_and_add(&mut self, inputs: Vec<Input>) -> Result<(), EarlyEnd> {
        let total = inputs.len();
        let (mut inputs, mut done) = (inputs.into_iter().peekable(), 0);
        while inputs.peek().is_some() {
            self.solver.progress.count("tests solved", done, Some(total));
            let (mut batch, mut positions) = (Vec::new(), Vec::new());
            while let Some(input) = inputs.next_if(|_| positions.len() < POSITIONS_AT_ONCE) {
                let own = self.positions_of(&input.text)?;
                batch.push((input, own.len()));
                positions.extend(own);
            }
            let mut outcomes = self.solver.oracle.solve(&positions)?.into_iter();
            for (input, count) in batch {
                let answers = outcomes.by_ref().take(count).collect::<Result<Vec<_>, _>>();
                let unsolved = |refusal| {
                    Finding::of_refusal(&refusal)
                        .in_file(&format!("a test of the kind `{}`", input.kind))
                };
                let truth = Truth::of_answers(&answers.map_err(unsolved)?)?;
                self.add(input, truth)?;
                done += 1;
            }
        }
        Ok(())
    }

    /// Adds a test, unless the set has it or it fits no subtask.
    pub(super) fn add(
        &mut self,
        Input { folder, kind, text }: Input,
        mut truth: Truth,
    ) -> Result<(), EarlyEnd> {
        truth.subtasks = subtasks_of(self.problem, &text);
        let subtasks = self.problem.subtasks();
        let first_fitting =
            (0..subtasks.len()).find(|&index| truth.subtasks.contains(index)).map(|index| {
                match subtasks == [Subtask::whole()] {
                    true => "secret".to_owned(),
                    false => Subtask::folder(index, subtasks.len()),
                }
            });
        let Some(folder) = folder.or(first_fitting) else {
            self.warnings
                .push(format!("a test of the kind `{kind}` fits no subtask, and is left out"));
            return Ok(());
        };
        if !self.digests.insert(Sha256::digest(&text).into()) {
            return Ok(());
        }
        let rewritten = self.solver.reader(&text[..]).rewrite(LineBreaks::Exact, &mut io::sink());
        self.bounds.merge(rewritten.map_err(illegal)?.bounds);
        let input = self.keep(&text)?;
        let truth = truth
            .with_referee(self.solver, |spool| io::copy(&mut &text[..], spool), &mut self.spool)
            .map_err(|fault| fault.in_file(&format!("a test of the kind `{kind}`")))?;
        self.tests.push(AnsweredTest { folder, kind, input, truth });
        Ok(())
    }
}
