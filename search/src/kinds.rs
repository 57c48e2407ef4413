//! The kinds of value: how the values after each move of a state make its own.

use crate::{Ask, Fuel, Move, Stop};

/// A value is one number, in the form in which a table stores it. Of two that are true of one
/// state, the greater says more.
pub trait Kind: Default {
    /// How much is to be found out about a state.
    type Want: Copy;
    /// What the moves of one state have come to so far.
    type Tally;

    /// The least stored value that tells as much as is wanted.
    fn least(_: Self::Want) -> i64 {
        i64::MIN
    }

    /// Starts on a state. The last to begin is the first to end.
    fn begin_state(&mut self, want: Self::Want) -> Self::Tally;

    /// Starts on a move, and says what is wanted of the states that it leaves.
    fn begin_move(tally: &mut Self::Tally, found: &Move) -> Self::Want;

    /// Takes the value of one of those states.
    fn add_part(tally: &mut Self::Tally, value: i64) -> Result<(), Stop>;

    /// Returns whether no further move can change the state's value.
    fn end_move(&mut self, tally: &mut Self::Tally) -> bool;

    /// The state's value.
    fn end_state(&mut self, tally: Self::Tally, fuel: &Fuel) -> i64;

    /// The memory that it holds beside the tallies.
    fn bytes(&self) -> usize {
        0
    }
}

/// Normal play. A value is a Grundy value, or only says who wins: the first winning move shows that.
#[derive(Default)]
pub(crate) struct Normal {
    /// For each state whose Grundy value is wanted, a bit for each value that a move leads to.
    seen: Vec<u64>,
}

pub(crate) struct NormalTally {
    ask: Ask,
    is_won: bool,
    /// Where its bits start in `seen`.
    first_word: u32,
    xor: i64,
}

impl Normal {
    /// A loss is not stored as the Grundy value 0. A later search for Grundy values would then skip
    /// moves in which a cold search finds a fault.
    pub(crate) const LOSS: i64 = -2;
    const WIN: i64 = -1;
}

impl Kind for Normal {
    type Want = Ask;
    type Tally = NormalTally;

    #[inline]
    fn least(ask: Ask) -> i64 {
        if ask == Ask::Grundy { 0 } else { i64::MIN }
    }

    #[inline]
    fn begin_state(&mut self, ask: Ask) -> NormalTally {
        let first_word = self.seen.len().try_into().expect("that would take 32 GiB");
        NormalTally { ask, is_won: false, first_word, xor: 0 }
    }

    #[inline]
    fn begin_move(tally: &mut NormalTally, found: &Move) -> Ask {
        tally.xor = 0;
        if found.parts.len() > 1 { Ask::Grundy } else { tally.ask }
    }

    #[inline]
    fn add_part(tally: &mut NormalTally, value: i64) -> Result<(), Stop> {
        tally.xor ^= if value == Self::LOSS { 0 } else { value };
        Ok(())
    }

    #[inline]
    fn end_move(&mut self, tally: &mut NormalTally) -> bool {
        if tally.ask == Ask::Grundy {
            // A Grundy value is at most a count of moves that were tried, so this stays small.
            let word = tally.first_word as usize + tally.xor as usize / 64;
            if word >= self.seen.len() {
                self.seen.resize(word + 1, 0);
            }
            self.seen[word] |= 1 << (tally.xor % 64);
        } else {
            tally.is_won = tally.xor == 0;
        }
        tally.is_won
    }

    #[inline]
    fn end_state(&mut self, tally: NormalTally, fuel: &Fuel) -> i64 {
        if tally.ask != Ask::Grundy {
            return if tally.is_won { Self::WIN } else { Self::LOSS };
        }
        let words = self.seen.drain(tally.first_word as usize..);
        let words = words.as_slice();
        fuel.count(words.len());
        let full = words.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as i64 + words.get(full).map_or(0, |word| word.trailing_ones().into())
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.seen.capacity() * size_of::<u64>()
    }
}

/// Misère play, in a game whose moves leave at most one state. A value is 1 for a win, or 0.
#[derive(Default)]
pub(crate) struct Misere;

impl Kind for Misere {
    type Want = ();
    /// Whether the last move has won. With no move, the player has.
    type Tally = bool;

    fn begin_state(&mut self, (): ()) -> bool {
        true
    }

    /// After a move that leaves no state, the other player cannot move, and so wins.
    fn begin_move(is_won: &mut bool, _: &Move) {
        *is_won = false;
    }

    fn add_part(is_won: &mut bool, value: i64) -> Result<(), Stop> {
        *is_won = value == 0;
        Ok(())
    }

    fn end_move(&mut self, is_won: &mut bool) -> bool {
        *is_won
    }

    fn end_state(&mut self, is_won: bool, _: &Fuel) -> i64 {
        is_won.into()
    }
}

/// Scoring play. A value is the mover's points less the other's.
#[derive(Default)]
pub(crate) struct Scores;

impl Kind for Scores {
    type Want = ();
    /// What the best move so far is worth, and what the current one is.
    type Tally = (Option<i64>, i64);

    fn begin_state(&mut self, (): ()) -> Self::Tally {
        (None, 0)
    }

    fn begin_move((_, current): &mut Self::Tally, found: &Move) {
        *current = found.points;
    }

    fn add_part((_, current): &mut Self::Tally, reply: i64) -> Result<(), Stop> {
        *current = current.checked_sub(reply).ok_or(Stop::Overflow)?;
        Ok(())
    }

    fn end_move(&mut self, (best, current): &mut Self::Tally) -> bool {
        *best = Some(*current).max(*best);
        false
    }

    fn end_state(&mut self, (best, _): Self::Tally, _: &Fuel) -> i64 {
        best.unwrap_or(0)
    }
}
