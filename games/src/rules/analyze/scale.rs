//! The ways in which an analysis can tell good moves from bad ones.

use perfectplay_problem::{PositionValue, Prospect};
use perfectplay_rules::{Fallible, Machine, cut, decimal};
use perfectplay_search::{
    Branch, Conway, Finish, Fraction, Game, Move, NoValue, Outcome, Parts, Search, Sequel, Side,
    Stop, fraction_steps,
};

use super::moves::with_part_replaced;
use super::shown::{STATE_BYTES, short_fraction};

const DECIMALS: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Outcome,
    /// The outcome, with Conway's value beside it.
    Conway,
    Finish,
    Probability,
    Score,
}

/// What a position is worth to its mover, or a move to its maker. More is better.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Finish((Outcome, i64)),
    Mean(Fraction),
}

pub(super) struct Weigher<'a, 'b> {
    pub(super) machine: &'a mut Machine,
    pub(super) search: &'a mut Search<'b>,
    pub(super) scale: Scale,
}

impl AsMut<Machine> for Weigher<'_, '_> {
    fn as_mut(&mut self) -> &mut Machine {
        self.machine
    }
}

pub(super) fn shown_value(value: &Conway) -> String {
    value.forms.text(value.form, &mut { STATE_BYTES }).unwrap_or_else(|| "{…}".to_owned())
}

impl Weigher<'_, '_> {
    pub(super) fn position(
        &mut self,
        position: &Parts,
        side: Side,
    ) -> Fallible<(Rank, PositionValue)> {
        if let Scale::Probability | Scale::Score = self.scale {
            let mean = self.search.mean(self.machine, position, side)?;
            let score = self.whole_score(&mean).map(PositionValue::Score);
            return Ok((Rank::Mean(mean.clone()), score.unwrap_or_else(|| self.of_mean(&mean))));
        }
        let finish = self.finish(position, side)?;
        self.of_finish(finish, position)
    }

    /// A move of `side` in one `part` of a position.
    pub(super) fn one_move(
        &mut self,
        position: &Parts,
        side: Side,
        part: usize,
        found: &Move,
    ) -> Fallible<(Rank, PositionValue)> {
        let play = self.machine.play();
        self.machine.fuel().count(4 * position.key_bytes());
        if !found.is_plain() && position.len() > 1 {
            return Err(Stop::from(NoValue::InSum).into());
        } else if let Scale::Probability | Scale::Score = self.scale {
            let mean = self.mean_of_move(position, side, part, found)?;
            let reply = self.whole_score(&mean).and_then(|score| found.points.checked_sub(score));
            return Ok((
                Rank::Mean(mean.clone()),
                reply.map_or_else(|| self.of_mean(&mean), PositionValue::Score),
            ));
        } else if !found.branches.is_empty() {
            return Err(Stop::from(NoValue::Chance).into());
        }
        let after = with_part_replaced(position, part, &found.parts);
        let reply = self.finish(&after, found.sequel.next_side(side, play))?;
        self.of_finish(
            reply.before(found.sequel, if self.scale == Scale::Finish { found.cost } else { 0 })?,
            &after,
        )
    }

    fn finish(&mut self, position: &Parts, side: Side) -> Fallible<Finish> {
        if self.scale == Scale::Finish {
            self.search.finish(self.machine, position, side)
        } else {
            self.search.outcome(self.machine, position, side).map(Finish::at_once)
        }
    }

    fn of_finish(&mut self, finish: Finish, position: &Parts) -> Fallible<(Rank, PositionValue)> {
        let distance = Some(finish.distance)
            .filter(|_| self.scale == Scale::Finish && finish.outcome != Outcome::Draw);
        let value = (self.scale == Scale::Conway)
            .then(|| self.search.conway(self.machine, position))
            .transpose()?;
        let prospect = Prospect {
            outcome: Some(finish.outcome),
            distance,
            value: value.as_ref().map(shown_value),
            ..Prospect::default()
        };
        Ok((Rank::Finish(finish.rank()), PositionValue::Prospect(Box::new(prospect))))
    }

    fn mean_of_move(
        &mut self,
        position: &Parts,
        side: Side,
        part: usize,
        found: &Move,
    ) -> Fallible<Fraction> {
        let certain = || Branch {
            probability: Fraction::ONE,
            points: found.points.into(),
            sequel: found.sequel,
            parts: found.parts.clone(),
        };
        let mut mean = Fraction::ZERO;
        for branch in found.branches.iter().chain(&found.branches.is_empty().then(certain)) {
            let (after, next) = (
                with_part_replaced(position, part, &branch.parts),
                branch.sequel.next_side(side, self.machine.play()),
            );
            let later = match branch.sequel {
                Sequel::End(outcome) => (outcome as i64).into(),
                Sequel::Again => self.search.mean(self.machine, &after, next)?,
                Sequel::Other => -self.search.mean(self.machine, &after, next)?,
            };
            self.machine.fuel().spend(3 * fraction_steps(&mean, &later))?;
            mean += (later + &branch.points) * &branch.probability;
        }
        Ok(mean)
    }

    /// The mean, where it is a plain score.
    fn whole_score(&self, mean: &Fraction) -> Option<i64> {
        let is_plain = self.scale == Scale::Score && !self.machine.module().traits().has_chance;
        is_plain.then(|| mean.clone().try_into().ok())?
    }

    fn of_mean(&self, mean: &Fraction) -> PositionValue {
        let is_score = self.scale == Scale::Score;
        let number =
            if is_score { mean.clone() } else { (mean + Fraction::ONE) / Fraction::from(2) };
        self.machine.fuel().count(fraction_steps(&number, &number));
        let rounded = Some(cut(&decimal(&number, DECIMALS), STATE_BYTES));
        let (mean, probability) = if is_score { (rounded, None) } else { (None, rounded) };
        PositionValue::Prospect(Box::new(Prospect {
            probability,
            mean,
            fraction: short_fraction(&number),
            ..Prospect::default()
        }))
    }
}
