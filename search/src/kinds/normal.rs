//! Normal play in which both players have the same moves.

use super::Kind;
use crate::values::TableView;
use crate::{Fuel, Move, NoValue, Outcome, Sequel, Stop};

/// A value is a Grundy value, or only an outcome: the first winning move shows a win. What is wanted
/// is whether the Grundy value is needed.
#[derive(Default)]
pub(crate) struct Normal {
    /// For each state whose Grundy value is wanted, a bit for each value that a move leads to.
    seen: Vec<u64>,
}

pub(crate) struct NormalTally {
    wants_grundy: bool,
    best: Outcome,
    sequel: Sequel,
    /// Where its bits start in `seen`.
    first_word: u32,
    xor: i64,
}

impl Normal {
    const DRAW: i64 = -3;
    /// A loss is not stored as the Grundy value 0. A later search for Grundy values would then skip
    /// moves in which a cold search finds a fault.
    const LOSS: i64 = -2;
    const WIN: i64 = -1;

    #[inline]
    pub(crate) fn outcome(value: i64) -> Outcome {
        match value {
            0 | Self::LOSS => Outcome::Loss,
            Self::DRAW => Outcome::Draw,
            _ => Outcome::Win,
        }
    }
}

impl Kind for Normal {
    type Want = bool;
    type Tally = NormalTally;

    #[inline]
    fn least(wants_grundy: bool) -> i64 {
        if wants_grundy { 0 } else { i64::MIN }
    }

    #[inline]
    fn of_reply(wants_grundy: bool, reply: i64) -> i64 {
        if wants_grundy { reply } else { [Self::LOSS, Self::DRAW, Self::WIN][(reply + 1) as usize] }
    }

    #[inline]
    fn begin_state(&mut self, wants_grundy: bool, _: &[u8]) -> NormalTally {
        let first_word = self.seen.len().try_into().expect("that would take 32 GiB");
        NormalTally { wants_grundy, best: Outcome::Loss, sequel: Sequel::Other, first_word, xor: 0 }
    }

    #[inline]
    fn begin_move(&mut self, tally: &mut NormalTally, found: &Move) -> Result<bool, Stop> {
        if !found.is_plain() {
            if tally.wants_grundy {
                return Err(NoValue::InSum.into());
            } else if !found.branches.is_empty() {
                return Err(NoValue::Chance.into());
            }
        }
        (tally.xor, tally.sequel) = (0, found.sequel);
        Ok(tally.wants_grundy || found.parts.len() > 1)
    }

    #[inline]
    fn add_part(&mut self, tally: &mut NormalTally, value: i64) {
        tally.xor ^= value;
    }

    #[inline]
    fn end_move(
        &mut self,
        tally: &mut NormalTally,
        _: &mut TableView,
        _: &Fuel,
    ) -> Result<bool, Stop> {
        if tally.wants_grundy {
            // A Grundy value is at most a count of moves that were tried, so this stays small.
            let word = tally.first_word as usize + tally.xor as usize / 64;
            if word >= self.seen.len() {
                self.seen.resize(word + 1, 0);
            }
            self.seen[word] |= 1 << (tally.xor % 64);
            return Ok(false);
        }
        tally.best = tally.best.max(tally.sequel.for_mover(Self::outcome(tally.xor)));
        Ok(tally.best == Outcome::Win)
    }

    #[inline]
    fn end_state(
        &mut self,
        tally: NormalTally,
        _: &mut TableView,
        fuel: &Fuel,
    ) -> Result<i64, Stop> {
        if !tally.wants_grundy {
            return Ok(Self::of_reply(false, tally.best as i64));
        }
        let words = self.seen.drain(tally.first_word as usize..);
        let words = words.as_slice();
        fuel.count(words.len());
        let full = words.iter().take_while(|&&word| word == u64::MAX).count();
        Ok(64 * full as i64 + words.get(full).map_or(0, |word| word.trailing_ones().into()))
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.seen.capacity() * size_of::<u64>()
    }
}
