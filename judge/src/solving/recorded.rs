//! The truth of tests that a solution has answered, since they are beyond the solver.

use std::io::{self, BufRead};
use std::sync::Arc;

use perfectplay_problem::text::printable;
use perfectplay_problem::{Alternatives, Answer, Tolerance};

use super::{Outline, PartialTruth, Truth, for_each_truth};
use crate::files::{Recorder, Spool, listed};
use crate::testset::manifest::{Author, ListedTest, Manifest, digest_of, has_digest};
use crate::{File, FileSolver, Finding, JudgeError, Test, Verdict};

impl Truth {
    /// Takes a solution's output at its word. `approx` is as in a [`Manifest`].
    pub(crate) fn of_solution(
        output: impl io::Read,
        approx: &[[u32; 2]],
        spool: &mut Spool,
    ) -> io::Result<Self> {
        let plain = Self::of_answer_file(output, spool)?;
        if approx.is_empty() || plain.cases == 0 {
            return Ok(plain);
        }
        let answer = |line: String| {
            let around = |&[word, decimals]: &[u32; 2]| {
                Tolerance::of_text(word, line.split(' ').nth(word as usize)?, decimals as usize)
            };
            let tolerances = approx.iter().filter_map(around).collect();
            Answer::of_output(line, Alternatives { tolerances, choices: Vec::new() })
        };
        Self::of_answers(
            &plain.text().lines().map(|line| line.map(answer)).collect::<io::Result<Vec<_>>>()?,
        )
    }
}

/// Like [`for_each_truth`], but it does not solve the tests that the `manifests` have a solution's
/// answers to. `accept` may read a test's input again, and sees the very bytes that were solved.
pub(crate) fn for_each_solved_test(
    solver: &FileSolver,
    tests: &[Test],
    manifests: &[Manifest],
    mut accept: impl FnMut(&Test, Result<Truth, Finding>, Option<PartialTruth>),
) -> Result<(), JudgeError> {
    let (recorder, mut spool) = (Recorder::default(), Spool::default());
    let tests = Vec::from_iter(
        tests.iter().map(|test| Test { input: test.input.recorded_by(&recorder), ..test.clone() }),
    );
    let entries = Vec::from_iter(tests.iter().map(|test| entry_of(solver, manifests, &test.input)));
    let unanswered = tests.iter().zip(&entries).filter(|(_, entry)| entry.is_none());
    let inputs = Vec::from_iter(unanswered.map(|(test, _)| test.input.clone()));
    let mut pending = tests.iter().zip(entries);
    // It passes on the recorded tests before the next solved one, and then that one.
    let mut pass_on = |mut solved: Option<_>| {
        for (test, entry) in pending.by_ref() {
            match entry {
                Some(entry) => accept(test, truth_of(solver, entry, test, &mut spool), None),
                None => solved.take().into_iter().for_each(|(truth, partial)| {
                    let refereed =
                        |truth: Truth| truth.with_referee_of(solver, &test.input, &mut spool);
                    accept(test, Result::and_then(truth, refereed), partial);
                }),
            }
            test.input.discard_copy();
            if entry.is_none() {
                break;
            }
        }
    };
    for_each_truth(solver, &inputs, |_, truth, partial| pass_on(Some((truth, partial))))?;
    pass_on(None);
    Ok(())
}

/// Where a manifest says that a solution has answered `input`.
fn entry_of<'m>(
    solver: &FileSolver,
    manifests: &'m [Manifest],
    input: &File,
) -> Option<(&'m Manifest, &'m ListedTest)> {
    let all = manifests
        .iter()
        .flat_map(|manifest| manifest.tests.iter().map(move |listed| (manifest, listed)));
    let mut of_solutions =
        all.filter(|(_, listed)| listed.answered_by == Author::Solution).peekable();
    of_solutions.peek().and(solver.problem?.rules_text())?;
    let digest = input.read(|source| digest_of(source)).flatten().ok()?;
    of_solutions.find(|(_, listed)| listed.input == digest)
}

fn truth_of(
    solver: &FileSolver,
    (manifest, test_in_it): (&Manifest, &ListedTest),
    test: &Test,
    spool: &mut Spool,
) -> Result<Truth, Finding> {
    let (name, solutions) =
        (test.input.name(), listed(manifest.solutions.iter().map(String::as_str)));
    let unusable = |cause: &str| {
        let message = format!(
            "this test is beyond the solver, and {solutions} answered it, but {cause}; run `generate` again"
        );
        Finding::new(Verdict::Invalid, message).in_file(name)
    };
    let rules = solver.problem.and_then(|problem| problem.rules_text());
    if manifest.rules != rules.and_then(|rules| digest_of(rules.as_bytes()).ok()) {
        return Err(unusable("the rules file has changed since"));
    }
    let answer = test.answer.as_ref().ok_or_else(|| unusable("its answer file is gone"))?;
    if !has_digest(answer, &test_in_it.answer) {
        return Err(unusable("its answer file has changed since"));
    }
    let of_io = |error: io::Error| Finding::of_input(error.into(), name);
    let outline = test.input.read(|source| Outline::of(solver.reader(source))).map_err(of_io)?;
    let Outline { subtasks, .. } = outline.map_err(|error| Finding::of_input(error, name))?;
    let mut truth = answer
        .read(|source| Truth::of_solution(source, &manifest.approx, spool))
        .flatten()
        .map_err(of_io)?;
    (truth.subtasks, truth.solutions) = (subtasks, Some(Arc::from(solutions)));
    Ok(truth)
}

/// Counts the tests whose answers come from a solution, to tell the user.
#[derive(Default)]
pub(crate) struct RecordedTests(Option<(usize, Arc<str>)>);

impl RecordedTests {
    pub(crate) fn note(&mut self, truth: &Truth) {
        if let Some(solutions) = &truth.solutions {
            self.0.get_or_insert_with(|| (0, Arc::clone(solutions))).0 += 1;
        }
    }

    pub(crate) fn remark(&self) -> Option<String> {
        let (count, solutions) = self.0.as_ref()?;
        let tests = if *count == 1 { "1 test is".to_owned() } else { format!("{count} tests are") };
        Some(format!(
            "{tests} beyond the solver, and judged by the answers that `generate` had from {}",
            printable(solutions)
        ))
    }
}
