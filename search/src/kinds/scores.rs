//! Scoring play in integers of 64 bits.

use std::cell::Cell;

use super::Kind;
use crate::values::TableView;
use crate::{Fuel, Move, Sequel, Stop};

/// A value is the mover's points less the other's.
pub(crate) struct Scores<'a> {
    /// Set when the search stops because of chance, or of a score that does not fit.
    pub(crate) needs_fractions: &'a Cell<bool>,
}

pub(crate) struct ScoreTally {
    best: Option<i64>,
    is_again: bool,
    /// What the current move is worth, unless that does not fit.
    current: Option<i64>,
}

impl Scores<'_> {
    #[cold]
    fn give_up(&self) -> Stop {
        self.needs_fractions.set(true);
        Stop::Overflow
    }
}

impl Kind for Scores<'_> {
    type Want = ();
    type Tally = ScoreTally;

    fn begin_state(&mut self, (): (), _: &[u8]) -> ScoreTally {
        ScoreTally { best: None, is_again: false, current: None }
    }

    #[inline]
    fn begin_move(&mut self, tally: &mut ScoreTally, found: &Move) -> Result<(), Stop> {
        (tally.current, tally.is_again) = (Some(found.points), found.sequel == Sequel::Again);
        if found.branches.is_empty() { Ok(()) } else { Err(self.give_up()) }
    }

    #[inline]
    fn add_part(&mut self, tally: &mut ScoreTally, reply: i64) {
        let add = if tally.is_again { i64::checked_add } else { i64::checked_sub };
        tally.current = tally.current.and_then(|points| add(points, reply));
    }

    #[inline]
    fn end_move(
        &mut self,
        tally: &mut ScoreTally,
        _: &mut TableView,
        _: &Fuel,
    ) -> Result<bool, Stop> {
        tally.best = tally.best.max(Some(tally.current.ok_or_else(|| self.give_up())?));
        Ok(false)
    }

    fn end_state(&mut self, tally: ScoreTally, _: &mut TableView, _: &Fuel) -> Result<i64, Stop> {
        Ok(tally.best.unwrap_or(0))
    }
}
