//! Who wins, and how soon, in games whose moves leave at most one state.

use super::Kind;
use crate::values::TableView;
use crate::{Finish, Fuel, Move, NoValue, Outcome, Sequel, Stop};

/// The first winning move settles a state. A value is 1 for a win and 0 for a loss, as in a sweep.
pub(crate) struct Outcomes {
    /// What becomes of a player with no move.
    pub(crate) stuck: Outcome,
}

pub(crate) struct OutcomeTally {
    best: Option<Outcome>,
    sequel: Sequel,
    /// What the current move brings whoever moves next.
    pub(super) reply: Outcome,
}

impl Outcomes {
    pub(crate) fn outcome(value: i64) -> Outcome {
        [Outcome::Loss, Outcome::Win, Outcome::Draw][value as usize]
    }
}

impl Kind for Outcomes {
    type Want = ();
    type Tally = OutcomeTally;

    fn of_reply((): (), reply: i64) -> i64 {
        [0, 2, 1][(reply + 1) as usize]
    }

    fn begin_state(&mut self, (): (), _: &[u8]) -> OutcomeTally {
        OutcomeTally { best: None, sequel: Sequel::Other, reply: self.stuck }
    }

    fn begin_move(&mut self, tally: &mut OutcomeTally, found: &Move) -> Result<(), Stop> {
        (tally.sequel, tally.reply) = (found.sequel, self.stuck);
        if found.branches.is_empty() { Ok(()) } else { Err(NoValue::Chance.into()) }
    }

    fn add_part(&mut self, tally: &mut OutcomeTally, value: i64) {
        tally.reply = Self::outcome(value);
    }

    fn end_move(
        &mut self,
        tally: &mut OutcomeTally,
        _: &mut TableView,
        _: &Fuel,
    ) -> Result<bool, Stop> {
        tally.best = tally.best.max(Some(tally.sequel.for_mover(tally.reply)));
        Ok(tally.best == Some(Outcome::Win))
    }

    fn end_state(&mut self, tally: OutcomeTally, _: &mut TableView, _: &Fuel) -> Result<i64, Stop> {
        Ok(Self::of_reply((), tally.best.unwrap_or(self.stuck) as i64))
    }
}

/// Every move is tried. A value is a packed [`Finish`].
pub(crate) struct Distances {
    pub(crate) stuck: Outcome,
}

pub(crate) struct DistanceTally {
    best: Option<Finish>,
    sequel: Sequel,
    cost: u64,
    reply: Finish,
}

impl Kind for Distances {
    type Want = ();
    type Tally = DistanceTally;

    fn begin_state(&mut self, (): (), _: &[u8]) -> DistanceTally {
        DistanceTally {
            best: None,
            sequel: Sequel::Other,
            cost: 0,
            reply: Finish::at_once(self.stuck),
        }
    }

    fn begin_move(&mut self, tally: &mut DistanceTally, found: &Move) -> Result<(), Stop> {
        (tally.sequel, tally.cost, tally.reply) =
            (found.sequel, found.cost, Finish::at_once(self.stuck));
        if found.branches.is_empty() { Ok(()) } else { Err(NoValue::Chance.into()) }
    }

    fn add_part(&mut self, tally: &mut DistanceTally, value: i64) {
        tally.reply = Finish::unpack(value);
    }

    fn end_move(
        &mut self,
        tally: &mut DistanceTally,
        _: &mut TableView,
        _: &Fuel,
    ) -> Result<bool, Stop> {
        let finish = tally.reply.before(tally.sequel, tally.cost)?;
        tally.best = tally.best.filter(|best| best.rank() >= finish.rank()).or(Some(finish));
        Ok(false)
    }

    fn end_state(
        &mut self,
        tally: DistanceTally,
        _: &mut TableView,
        _: &Fuel,
    ) -> Result<i64, Stop> {
        Ok(tally.best.unwrap_or(Finish::at_once(self.stuck)).pack())
    }
}
