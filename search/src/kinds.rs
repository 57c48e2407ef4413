//! One position on the search's stack, and how the values of its moves add up to its own.

use perfectplay_rules::{Fallible, Fault, Move};

/// What is wanted of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// 1 if the mover wins in normal play, otherwise 0. The first winning move decides it.
    Wins,
    /// The same in misère play, where the position may be a sum.
    MisereWins,
    Grundy,
    Score,
}

/// In normal play a table holds Grundy values, and these where only the outcome is known. A loss is
/// not stored as the value 0: a later `grundy` would then skip moves in which a cold search finds a
/// fault.
const STORED_LOSS: i64 = -2;
const STORED_WIN: i64 = -1;

impl Goal {
    /// The least stored value that answers it.
    #[inline]
    pub(super) fn least_stored(self) -> i64 {
        if self == Self::Grundy { 0 } else { i64::MIN }
    }

    #[inline]
    pub(super) fn to_stored(self, value: i64) -> i64 {
        match (self, value) {
            (Self::Wins, 0) => STORED_LOSS,
            (Self::Wins, _) => STORED_WIN,
            _ => value,
        }
    }

    #[inline]
    pub(super) fn value_of_swept(self, swept: u32) -> i64 {
        if self == Self::Wins { i64::from(swept != 0) } else { swept.into() }
    }

    #[inline]
    pub(super) fn value_of_stored(self, stored: i64) -> i64 {
        if self == Self::Wins { i64::from(stored != 0 && stored != STORED_LOSS) } else { stored }
    }
}

pub(super) struct Level {
    pub(super) goal: Goal,
    /// What is wanted of the parts of the current move.
    pub(super) goal_of_parts: Goal,
    /// How many of them have no value yet.
    pub(super) unknown_parts: u32,
    /// In misère play, the part whose moves are being tried.
    pub(super) part: u32,
    has_moved: bool,
    /// How many moves of that part, or else of the position, have been tried.
    tried: u64,
    /// How many moves the current call of `moves` has yielded.
    yielded: u64,
    /// The current move's points, or the xor of its parts so far.
    current: i64,
    /// The best result so far. For a Grundy value: where its bits start in `seen`.
    best: i64,
}

impl Level {
    #[inline]
    pub(super) fn new(goal: Goal, seen_len: usize) -> Self {
        Self {
            goal,
            goal_of_parts: goal,
            unknown_parts: 0,
            part: 0,
            has_moved: false,
            tried: 0,
            yielded: 0,
            current: 0,
            best: if goal == Goal::Grundy { seen_len as i64 } else { 0 },
        }
    }

    /// Drops its bits from `seen`, and returns how many words they took.
    #[inline]
    pub(super) fn release(&self, seen: &mut Vec<u64>) -> usize {
        if self.goal == Goal::Grundy { seen.drain(self.best as usize..).len() } else { 0 }
    }

    #[inline]
    pub(super) fn is_won(&self) -> bool {
        matches!(self.goal, Goal::Wins | Goal::MisereWins) && self.best == 1
    }

    pub(super) fn start_again(&mut self) {
        self.yielded = 0;
    }

    pub(super) fn go_to_part(&mut self, part: usize) {
        (self.part, self.tried, self.yielded) = (part as u32, 0, 0);
    }

    /// Counts a move that was yielded, and says whether an earlier call has yielded it too.
    #[inline]
    pub(super) fn skips_move(&mut self) -> bool {
        self.yielded += 1;
        self.yielded <= self.tried
    }

    /// Starts on a move whose value is that of so many `parts`.
    #[inline]
    pub(super) fn begin_move(&mut self, found: &Move, parts: usize, seen: &mut Vec<u64>) {
        self.tried += 1;
        self.unknown_parts = parts as u32;
        self.current = if self.goal == Goal::Score { found.points } else { 0 };
        self.goal_of_parts =
            if self.goal == Goal::Wins && parts > 1 { Goal::Grundy } else { self.goal };
        if parts == 0 {
            self.end_move(seen);
        }
    }

    #[inline]
    pub(super) fn add_part(&mut self, value: i64, seen: &mut Vec<u64>) -> Fallible<()> {
        self.current = match self.goal {
            Goal::Score => less_reply(self.current, value)?,
            _ => self.current ^ value,
        };
        self.unknown_parts -= 1;
        if self.unknown_parts == 0 {
            self.end_move(seen);
        }
        Ok(())
    }

    #[inline]
    fn end_move(&mut self, seen: &mut Vec<u64>) {
        match self.goal {
            Goal::Wins | Goal::MisereWins => self.best = i64::from(self.current == 0),
            Goal::Score if self.has_moved => self.best = self.best.max(self.current),
            Goal::Score => self.best = self.current,
            Goal::Grundy => {
                // A Grundy value is at most a count of moves that were tried, so this stays small.
                let word = (self.best + self.current / 64) as usize;
                if word >= seen.len() {
                    seen.resize(word + 1, 0);
                }
                seen[word] |= 1 << (self.current % 64);
            }
        }
        self.has_moved = true;
    }

    /// Its value, once every move has been tried.
    #[inline]
    pub(super) fn value(&self, seen: &[u64]) -> i64 {
        match self.goal {
            Goal::MisereWins if !self.has_moved => 1,
            Goal::Wins | Goal::MisereWins | Goal::Score => self.best,
            Goal::Grundy => {
                let words = &seen[self.best as usize..];
                let full = words.iter().take_while(|&&word| word == u64::MAX).count();
                64 * full as i64 + words.get(full).map_or(0, |word| word.trailing_ones().into())
            }
        }
    }
}

/// What a move is worth: its `points`, less the score of the other player's `reply`.
#[inline]
pub(crate) fn less_reply(points: i64, reply: i64) -> Fallible<i64> {
    points.checked_sub(reply).ok_or_else(|| Fault::new("the score does not fit in 64 bits"))
}
