//! Finds the weak spots of a test set: what no test of it tries.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;

use perfectplay_games::Contest;
use perfectplay_games::problem::{Quantity, Subtasks};
use perfectplay_games::rules::Bounds;
use perfectplay_games::text::{InputError, Location, printable, quoted};

use crate::solving::Truth;

/// What the tests of one game have covered so far.
#[derive(Default)]
pub(super) struct Coverage {
    subtasks: Subtasks,
    /// Each bound, as in `n = 35`, and whether a test reaches it.
    bounds: BTreeMap<String, bool>,
    /// The same for the bounds of a rules file.
    pub(super) of_rules: Bounds,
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
        truth.for_each_answer(|_, answer| {
            self.answers_differ |= self.answers > 0 && answer != self.last_answer;
            (self.last_answer, self.answers) = (answer.to_owned(), self.answers + 1);
            Ok(ControlFlow::Continue(()))
        })
    }

    pub(super) fn warnings(&self, contest: &Contest) -> Vec<String> {
        let game = printable(contest.name());
        let mut warnings = Vec::new();
        if self.answers > 1 && !self.answers_differ {
            warnings.push(format!("{game}: all answers are equal: {}", quoted(&self.last_answer)));
        }
        let subtasks = contest.subtasks().into_iter().enumerate();
        let untested = subtasks.filter(|&(index, _)| !self.subtasks.contains(index));
        warnings.extend(untested.map(|(index, subtask)| {
            format!("{game}: subtask {} ({}) is untested", index + 1, printable(&subtask.name))
        }));
        let unreached = self.bounds.iter().filter(|&(_, &is_reached)| !is_reached);
        warnings.extend(
            unreached.map(|(bound, _)| format!("{game}: the bound {bound} is never reached")),
        );
        if let Contest::Rules(rules) = contest {
            warnings.extend(self.of_rules.unreached(rules));
        }
        warnings
    }
}
