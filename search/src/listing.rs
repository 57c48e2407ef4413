//! The moves of a state all at once, which is how the fast searches take them.

use std::ops::Range;
use std::sync::Arc;

use crate::{Allowance, Array, ArrayPlan, Fuel, Goal, Move, Outcome, Parts, Sequel, Side, Stop};

/// The longest key that a [`MoveList`] takes.
pub const LONGEST_KEY: usize = 1_000;
/// What a writer gets for one key. It may write past the key's end.
pub const KEY_ROOM: usize = 1_024 + 16;

/// See [`Lister::glance`].
pub const MOST_GLANCES: usize = 64;

/// Why a fast search has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The allowance has stopped it.
    Stopped(Stop),
    /// The game has a fault, or this method would not pay. The plain search must decide.
    Unsuitable,
    /// The same, because the game has this, which the fast searches cannot take.
    Unsupported(&'static str),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A move, or one part of a move that leaves several states.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    /// The move's points in scoring play, and otherwise its cost.
    pub number: i64,
    start: u32,
    /// It is 0 if the move leaves no state.
    len: u16,
    /// Who moves next.
    pub sequel: Sequel,
    /// Whether the next entry is another part of the same move.
    pub has_more: bool,
}

impl Listed {
    /// Whether it has a state.
    #[inline]
    pub fn has_state(&self) -> bool {
        self.len > 0
    }
}

/// A stack of moves.
#[derive(Clone, Debug, Default)]
pub struct MoveList {
    entries: Vec<Listed>,
    /// The keys, and then room for more.
    bytes: Vec<u8>,
    used: usize,
}

impl MoveList {
    /// The entries, from the oldest.
    #[inline]
    pub fn entries(&self) -> &[Listed] {
        &self.entries
    }

    /// How many entries there are.
    #[inline]
    pub fn height(&self) -> usize {
        self.entries.len()
    }

    /// The key of the state of one of its entries.
    #[inline]
    pub fn key(&self, entry: &Listed) -> &[u8] {
        &self.bytes[entry.start as usize..][..entry.len.into()]
    }

    /// The same, and the bytes after it. A reader is quicker if it need not mind the end.
    #[inline]
    pub fn padded_key(&self, entry: &Listed) -> &[u8] {
        &self.bytes[entry.start as usize..]
    }

    /// The key, with its first 16 bytes as a number. Zeros follow the end of a shorter key there.
    #[inline(always)]
    pub(crate) fn key_and_head(&self, entry: &Listed) -> (&[u8], u128) {
        const MASKS: [u128; 17] = {
            let (mut masks, mut len) = ([u128::MAX; 17], 0);
            while len < 16 {
                masks[len] = (1 << (8 * len)) - 1;
                len += 1;
            }
            masks
        };
        let (bytes, len) = (&self.bytes[entry.start as usize..], usize::from(entry.len));
        let head = bytes.first_chunk().map_or(0, |&head| u128::from_le_bytes(head));
        (&bytes[..len], head & MASKS[len.min(16)])
    }

    /// Where to write the key of the next entry.
    #[inline]
    pub fn room(&mut self) -> &mut [u8; KEY_ROOM] {
        if self.bytes.len() < self.used + KEY_ROOM {
            self.bytes.resize(self.used + self.used / 2 + 2 * KEY_ROOM, 0);
        }
        self.bytes[self.used..].first_chunk_mut().expect("it has been made")
    }

    /// Adds an entry, whose key of `len` bytes has been written to [`MoveList::room`].
    #[inline]
    pub fn push_written(&mut self, len: usize, number: i64, sequel: Sequel, has_more: bool) {
        let (start, len) = (self.used as u32, len as u16);
        self.entries.push(Listed { number, start, len, sequel, has_more });
        self.used += usize::from(len);
    }

    /// Adds an entry with this key.
    pub fn push_state(&mut self, key: &[u8]) -> Result<(), Halt> {
        self.push(key, 0, Sequel::Other, false)
    }

    fn push(&mut self, key: &[u8], number: i64, sequel: Sequel, more: bool) -> Result<(), Halt> {
        if key.len() > LONGEST_KEY {
            return Err(Halt::Unsupported("states of over 1,000 bytes"));
        }
        self.room()[..key.len()].copy_from_slice(key);
        self.push_written(key.len(), number, sequel, more);
        Ok(())
    }

    /// Adds a move of a game with this `goal`.
    pub fn push_move(&mut self, found: &Move, goal: Goal) -> Result<(), Halt> {
        let number = if goal == Goal::Scoring { found.points } else { found.cost as i64 };
        if !found.branches.is_empty() {
            return Err(Halt::Unsupported("chance, or points that are no small integers"));
        } else if found.parts.is_empty() {
            return self.push(&[], number, found.sequel, false);
        }
        found.parts.iter().enumerate().try_for_each(|(index, key)| {
            self.push(key, number, found.sequel, index + 1 < found.parts.len())
        })
    }

    /// Writes the move that starts at the entry `first` to `found`, and returns where the next starts.
    #[inline]
    pub fn read_move(&self, first: usize, goal: Goal, found: &mut Move) -> usize {
        let Listed { number, sequel, .. } = self.entries[first];
        (found.points, found.cost) =
            if goal == Goal::Scoring { (number, 1) } else { (0, number as u64) };
        found.sequel = sequel;
        found.branches.clear();
        self.read_parts(first, &mut found.parts)
    }

    #[inline]
    fn read_parts(&self, mut next: usize, parts: &mut Parts) -> usize {
        parts.clear();
        loop {
            let entry = &self.entries[next];
            next += 1;
            if entry.has_state() {
                parts.push(self.key(entry));
            }
            if !entry.has_more {
                return next;
            }
        }
    }

    /// Keeps only the first `height` entries.
    #[inline]
    pub fn truncate(&mut self, height: usize) {
        if let Some(first) = self.entries.get(height) {
            self.used = first.start as usize;
            self.entries.truncate(height);
        }
    }

    /// Removes these entries, and moves the later ones down.
    pub fn remove(&mut self, entries: Range<usize>) {
        let Some(later) = self.entries.get(entries.end) else {
            return self.truncate(entries.start);
        };
        let (to, from) = (self.entries[entries.start].start, later.start);
        self.bytes.copy_within(from as usize..self.used, to as usize);
        self.used -= (from - to) as usize;
        self.entries[entries.end..].iter_mut().for_each(|entry| entry.start -= from - to);
        self.entries.drain(entries);
    }

    /// The size of all keys.
    #[inline]
    pub fn key_bytes(&self) -> usize {
        self.used
    }

    /// The memory that it holds.
    #[inline]
    pub fn capacity_bytes(&self) -> usize {
        self.bytes.capacity() + self.entries.capacity() * size_of::<Listed>()
    }
}

/// What a quick look at the first moves of a state shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glance {
    /// How many of them lead to a state.
    pub open_moves: usize,
    /// What the best of the others brings the mover: its points, or 1, 0 or -1 for its outcome.
    pub best_ending: Option<i64>,
    /// Whether the state may have further moves.
    pub has_more: bool,
}

impl Glance {
    /// What a move that leaves no state brings the mover.
    #[inline]
    pub fn worth_of_ending(number: i64, sequel: Sequel, goal: Goal) -> i64 {
        match goal {
            Goal::Scoring => number,
            Goal::Normal => sequel.for_mover(Outcome::Loss) as i64,
            Goal::Misere => sequel.for_mover(Outcome::Win) as i64,
        }
    }

    /// The glance at these moves.
    pub fn of(moves: &[Listed], has_more: bool, goal: Goal) -> Self {
        let endings = moves.iter().filter(|entry| !entry.has_state());
        let worths = endings.map(|entry| Self::worth_of_ending(entry.number, entry.sequel, goal));
        let open_moves = moves.iter().filter(|entry| entry.has_state() && !entry.has_more).count();
        Self { open_moves, best_ending: worths.max(), has_more }
    }
}

/// A game that gives many moves at once. It takes its own pauses.
pub trait Lister {
    /// Counts the steps of the game, and those of the search.
    fn steps(&self) -> &Fuel;

    /// Adds to `out` the moves of a state that have the `wanted` places in its order. Returns whether
    /// more may follow those. Other bytes may follow the key of the state.
    fn list(
        &mut self,
        state: &[u8],
        side: Side,
        wanted: Range<usize>,
        out: &mut MoveList,
    ) -> Result<bool, Halt>;

    /// The same, for the state of an entry of `out` itself.
    #[inline]
    fn list_entry(
        &mut self,
        entry: usize,
        side: Side,
        wanted: Range<usize>,
        out: &mut MoveList,
    ) -> Result<bool, Halt> {
        const SHORT: usize = 64;
        let entry = out.entries[entry];
        let (start, len) = (entry.start as usize, usize::from(entry.len));
        match out.bytes[start..].first_chunk::<SHORT>() {
            Some(&copy) if len <= SHORT => self.list(&copy, side, wanted, out),
            _ => self.list(&Box::<[u8]>::from(out.key(&entry)), side, wanted, out),
        }
    }

    /// Adds to `out` a look at the first [`MOST_GLANCES`] moves of each of these `states` of `moves`.
    /// There are at most as many states.
    fn glance(
        &mut self,
        moves: &MoveList,
        states: &[(Listed, Side)],
        out: &mut Vec<Glance>,
    ) -> Result<(), Halt>;

    /// The same game for another thread, unless that has no room.
    fn twin(&self, allowance: &Arc<Allowance>) -> Option<Box<dyn Lister + Send>>;

    /// Whether machine code lists nearly all moves by now. An array needs that.
    fn is_compiled(&self) -> bool;

    /// An empty array, if the game can fill one by now. Its memory is available, but not yet paid for.
    fn array(&mut self, plan: &ArrayPlan) -> Option<Box<dyn Array>>;
}
