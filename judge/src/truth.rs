//! The true output of each test, kept as the contest's text.

use std::io::BufRead;

use perfectplay_solver::contest::{Contest, Subtasks};
use perfectplay_solver::{Game, append_answer};

use crate::files::{Kept, Recorder, Spool};
use crate::{File, Finding, Halt, Row, Service, Step, Test, Verdict};

/// What the solver says of a test that is valid.
pub(crate) struct Truth {
    pub(crate) game: Game,
    pub(crate) cases: u64,
    /// The subtasks that every position fits.
    pub(crate) subtasks: Subtasks,
    text: Kept,
}

impl Truth {
    /// One line for each case.
    pub(crate) fn text(&self) -> Box<dyn BufRead + '_> {
        self.text.reader()
    }

    pub(crate) fn len(&self) -> u64 {
        self.text.len()
    }
}

/// Solves `inputs`, and gives `accept` the index of each in order, with its truth or first error.
pub(crate) fn for_each_truth(
    service: &dyn Service,
    inputs: &[File],
    mut accept: impl FnMut(usize, Result<Truth, Finding>),
) -> Result<(), Halt> {
    let (mut index, mut spool) = (0, Spool::default());
    let (mut game, mut cases, mut subtasks, mut fault) = (Game::DoubleMove, 0, Subtasks::ALL, None);
    service.solve(inputs.to_vec(), &mut |step| {
        match step {
            Step::Row(Row { outcome: Ok((shape, answer)), .. }) => {
                (game, cases) = (shape.game(), cases + 1);
                subtasks = subtasks.and(Contest::of(game).subtasks_of(shape));
                spool.append(|text| append_answer(text, &answer));
            }
            Step::Row(Row { outcome: Err(error), .. }) => {
                fault.get_or_insert_with(|| Finding::of_input(error, inputs[index].name()));
            }
            Step::EndOfFile => {
                let truth = match (fault.take(), spool.finish()) {
                    (Some(fault), _) => Err(fault),
                    (None, Ok(text)) => Ok(Truth { game, cases, subtasks, text }),
                    (None, Err(error)) => {
                        Err(Finding::new(Verdict::GraderError, error.to_string())
                            .in_file(inputs[index].name()))
                    }
                };
                accept(index, truth);
                (index, cases, subtasks) = (index + 1, 0, Subtasks::ALL);
            }
            Step::Pause => {}
        }
        Ok(())
    })
}

/// Like [`for_each_truth`], but `accept` may read the test's input again, and sees the very bytes
/// that were solved.
pub(crate) fn for_each_solved_test(
    service: &dyn Service,
    tests: &[Test],
    mut accept: impl FnMut(&Test, Result<Truth, Finding>),
) -> Result<(), Halt> {
    let recorder = Recorder::default();
    let inputs: Vec<File> = tests.iter().map(|test| recorder.record(&test.input)).collect();
    for_each_truth(service, &inputs, |index, truth| {
        accept(&Test { input: inputs[index].clone(), ..tests[index].clone() }, truth);
        inputs[index].discard_copy();
    })
}
