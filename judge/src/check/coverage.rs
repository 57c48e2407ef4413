//! Finds the weak spots of a test set: what no test of it tries.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use perfectplay_problem::text::{printable, quoted};
use perfectplay_problem::{Bounds, Outputs, Problem, Subtasks};

use crate::solving::Truth;

/// What the tests of one game have covered so far.
#[derive(Default)]
pub(super) struct Coverage {
    subtasks: Subtasks,
    pub(super) bounds: Bounds,
    last_answer: String,
    answers: u64,
    answers_differ: bool,
}

impl Coverage {
    pub(super) fn note_answers(&mut self, truth: &Truth) -> io::Result<()> {
        self.subtasks = self.subtasks.or(truth.subtasks);
        truth.for_each_answer(|_, answer| {
            self.answers_differ |= self.answers > 0 && answer.text != self.last_answer;
            (self.last_answer, self.answers) = (answer.text.to_owned(), self.answers + 1);
            Ok(ControlFlow::Continue(()))
        })
    }

    pub(super) fn warnings(&self, problem: &Arc<dyn Problem>) -> Vec<String> {
        let game = printable(problem.name());
        let mut warnings = Vec::new();
        if self.answers > 1 && !self.answers_differ && problem.outputs() != Outputs::Interactive {
            warnings.push(format!("{game}: all answers are equal: {}", quoted(&self.last_answer)));
        }
        let subtasks = problem.subtasks().into_iter().enumerate();
        let untested = subtasks.filter(|&(index, _)| !self.subtasks.contains(index));
        warnings.extend(untested.map(|(index, subtask)| {
            format!("{game}: subtask {} ({}) is untested", index + 1, printable(&subtask.name))
        }));
        warnings.extend(self.bounds.unreached());
        warnings
    }
}
