//! Finds the weak spots of a test set: what no test of it tries.

use std::collections::BTreeMap;
use std::io::{self, BufRead};

use perfectplay_solver::Game;
use perfectplay_solver::problem::{Quantity, Subtasks};
use perfectplay_solver::text::{InputError, Location};

use crate::solving::Truth;

/// What the tests of one game have covered so far.
#[derive(Default)]
pub(super) struct Coverage {
    subtasks: Subtasks,
    /// Each bound, as in `n = 35`, and whether a test reaches it.
    bounds: BTreeMap<String, bool>,
    last_answer: String,
    answers: u64,
    answers_differ: bool,
}

impl Coverage {
    pub(super) fn admit(
        &mut self,
        location: Location,
        quantity: &Quantity,
    ) -> Result<(), InputError> {
        let Quantity { ref name, value, ref range, ref top } = *quantity;
        let (least, most) = (*range.start(), *range.end());
        if !range.contains(&value) {
            return Err(InputError::invalid(
                location,
                format!("{name} is {value}, but the contest allows {least} to {most}"),
            ));
        }
        *self.bounds.entry(format!("{name} = {least}")).or_default() |= value == least;
        *self.bounds.entry(format!("{name} = {top}")).or_default() |= value == most;
        Ok(())
    }

    pub(super) fn note_answers(&mut self, truth: &Truth) -> io::Result<()> {
        self.subtasks = self.subtasks.or(truth.subtasks);
        for answer in truth.text().lines() {
            let answer = answer?;
            self.answers_differ |= self.answers > 0 && answer != self.last_answer;
            (self.last_answer, self.answers) = (answer, self.answers + 1);
        }
        Ok(())
    }

    pub(super) fn warnings(&self, game: Game) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.answers > 1 && !self.answers_differ {
            warnings.push(format!("{game}: all answers are equal: `{}`", self.last_answer));
        }
        let subtasks = game.subtasks().into_iter().enumerate();
        let untested = subtasks.filter(|&(index, _)| !self.subtasks.contains(index));
        warnings.extend(untested.map(|(index, subtask)| {
            format!("{game}: subtask {} ({}) is untested", index + 1, subtask.name)
        }));
        let unreached = self.bounds.iter().filter(|&(_, &is_reached)| !is_reached);
        warnings.extend(
            unreached.map(|(bound, _)| format!("{game}: the bound {bound} is never reached")),
        );
        warnings
    }
}
