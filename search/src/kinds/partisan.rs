//! Normal play in which the players have different moves.

use parking_lot::Mutex;

use super::outcomes::OutcomeTally;
use super::{Kind, Outcomes};
use crate::values::TableView;
use crate::wholes::Label;
use crate::{Calculus, Form, Forms, Fuel, Move, Outcome, Play, Side, Stop};

/// A single state is searched for its outcome, and each part of a sum for its canonical form. The
/// label of a key says which its value is.
pub(crate) struct Partisan<'a> {
    forms: &'a Mutex<Forms>,
    outcomes: Outcomes,
    play: Play,
    /// For each state on the path: the options so far, and then the parts of its current move.
    stack: Vec<Form>,
}

pub(crate) struct PartisanTally {
    /// Nothing for a form.
    outcome: Option<(OutcomeTally, Side)>,
    /// Where its options start on the stack, where those of Left end, and where all do.
    first: usize,
    left_end: usize,
    end: usize,
    /// If the current move leaves forms: who makes it, or for an outcome who moves after it.
    side: Option<Side>,
}

/// Does `work` on the forms that a table holds.
pub(crate) fn with_forms<T>(
    forms: &Mutex<Forms>,
    table: &mut TableView,
    fuel: &Fuel,
    work: impl FnOnce(&mut Calculus) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let mut forms = fuel.allowance().lock(forms)?;
    work(&mut Calculus::new(&mut forms, fuel, &mut |bytes| table.pay(bytes)))
}

impl<'a> Partisan<'a> {
    pub(crate) fn new(forms: &'a Mutex<Forms>, play: Play) -> Self {
        Self { forms, outcomes: Outcomes { stuck: Outcome::Loss }, play, stack: Vec::new() }
    }
}

impl Kind for Partisan<'_> {
    type Want = ();
    type Tally = PartisanTally;

    fn of_reply((): (), reply: i64) -> i64 {
        Outcomes::of_reply((), reply)
    }

    fn begin_state(&mut self, (): (), key: &[u8]) -> PartisanTally {
        let outcome = match Label::split(key).0 {
            Label::Usual(side) => Some((self.outcomes.begin_state((), key), side)),
            _ => None,
        };
        let first = self.stack.len();
        PartisanTally { outcome, first, left_end: first, end: first, side: None }
    }

    fn begin_move(&mut self, tally: &mut PartisanTally, found: &Move) -> Result<(), Stop> {
        let Some((outcome, mover)) = &mut tally.outcome else {
            tally.side = Some(if found.points == 0 { Side::Left } else { Side::Right });
            return Ok(());
        };
        tally.side = (found.parts.len() > 1).then(|| found.sequel.next_side(*mover, self.play));
        self.outcomes.begin_move(outcome, found)
    }

    fn add_part(&mut self, tally: &mut PartisanTally, value: i64) {
        match (&mut tally.outcome, tally.side) {
            (Some((outcome, _)), None) => self.outcomes.add_part(outcome, value),
            _ => self.stack.push(Form::unpack(value)),
        }
    }

    fn end_move(
        &mut self,
        tally: &mut PartisanTally,
        table: &mut TableView,
        fuel: &Fuel,
    ) -> Result<bool, Stop> {
        if let Some(side) = tally.side {
            let sum = match &mut self.stack[tally.end..] {
                &mut [only] => only,
                parts => with_forms(self.forms, table, fuel, |forms| forms.sum(parts))?,
            };
            self.stack.truncate(tally.end);
            if let Some((outcome, _)) = &mut tally.outcome {
                outcome.reply =
                    with_forms(self.forms, table, fuel, |forms| forms.outcome(sum, side))?;
            } else {
                self.stack.push(sum);
                tally.end += 1;
                tally.left_end += usize::from(side == Side::Left);
            }
        }
        tally
            .outcome
            .as_mut()
            .map_or(Ok(false), |(outcome, _)| self.outcomes.end_move(outcome, table, fuel))
    }

    fn end_state(
        &mut self,
        tally: PartisanTally,
        table: &mut TableView,
        fuel: &Fuel,
    ) -> Result<i64, Stop> {
        if let Some((outcome, _)) = tally.outcome {
            return self.outcomes.end_state(outcome, table, fuel);
        }
        let right = self.stack.split_off(tally.left_end);
        let left = self.stack.split_off(tally.first);
        with_forms(self.forms, table, fuel, |forms| forms.canonical([left, right])).map(Form::pack)
    }

    fn bytes(&self) -> usize {
        2 * self.stack.capacity() * size_of::<Form>()
    }
}
