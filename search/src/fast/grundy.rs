//! Finds a Grundy value. That needs every move, so the gain lies in looking them up together.

use std::sync::Arc;

use super::engine::{Board, Engine, MOST_MOVES, Quest, TOO_MANY_MOVES, cover_stack};
use super::recent::Recent;
use crate::values::{Address, TableView};
use crate::{Allowance, Halt, Lease, Listed, Lister, MoveList, Sequel, Side};

const UNKNOWN: u32 = u32::MAX;
const STATE_STEPS: usize = 16;
const LOOKUP_STEPS: usize = 2;
/// With fewer moves to a state, threads would mostly wait for each other's cache lines.
const LEAST_MOVES_FOR_HELP: u64 = 6;
/// A helper judges its use after so many states.
const TRIAL_STATES: u64 = 4_096;

/// One state on the path.
struct Level {
    entry: usize,
    /// Where its moves, its open moves and its bits start.
    first_entry: usize,
    first_open: usize,
    first_word: usize,
    next_open: usize,
    /// The open moves from here on have been put off once.
    first_put_off: usize,
}

pub(crate) struct GrundySearch {
    /// The first entry is the question.
    moves: MoveList,
    levels: Vec<Level>,
    /// The first entry of each move whose value was not known when it was listed.
    open: Vec<u32>,
    /// For each level, a bit for each value that a move leads to.
    seen: Vec<u64>,
    recent: Recent,
    /// For each move of the newest state its value, and the places of those that `recent` lacks.
    values: Vec<u32>,
    missed: Vec<(usize, Address)>,
    helper_number: usize,
    listed: u64,
    finished: u64,
    /// How many of the finished states another thread had finished before.
    repeated: u64,
    lease: Lease,
}

#[inline(always)]
fn look_up(view: &mut TableView, address: &Address, key: &[u8]) -> Option<u32> {
    match view.get_narrow(address, key) {
        Some(value @ 0..) => Some(value as u32),
        _ => view.get_rare(key, 0).map(|value| value as u32),
    }
}

#[inline(always)]
fn add_bit(seen: &mut Vec<u64>, first_word: usize, value: u32) {
    let word = first_word + value as usize / 64;
    if word >= seen.len() {
        seen.resize(word + 1, 0);
    }
    seen[word] |= 1 << (value % 64);
}

impl GrundySearch {
    pub(crate) fn new(quest: &Quest, allowance: &Arc<Allowance>) -> Result<Self, Halt> {
        Self::of(quest.state, allowance, 0)
    }

    fn of(state: &[u8], allowance: &Arc<Allowance>, helper_number: usize) -> Result<Self, Halt> {
        let (mut moves, lease) = (MoveList::default(), Lease::new(allowance));
        moves.push_state(state)?;
        let (levels, open, seen, recent, values, missed, listed, finished, repeated) =
            Default::default();
        Ok(Self {
            moves,
            levels,
            open,
            seen,
            recent,
            values,
            missed,
            helper_number,
            listed,
            finished,
            repeated,
            lease,
        })
    }

    fn key(&self, entry: usize) -> &[u8] {
        self.moves.key(&self.moves.entries()[entry])
    }

    fn descend(
        &mut self,
        lister: &mut dyn Lister,
        view: &mut TableView,
        entry: usize,
    ) -> Result<(), Halt> {
        // Brent's method, as in the plain search. It may miss a cycle, which then fills the stack.
        if let Some(depth) = self.levels.len().checked_ilog2()
            && self.key(self.levels[(1 << depth) - 1].entry) == self.key(entry)
        {
            return Err(Halt::Unsuitable);
        }
        let (first_entry, first_open) = (self.moves.height(), self.open.len());
        let first_word = self.seen.len();
        if lister.list_entry(entry, Side::Left, 0..MOST_MOVES, &mut self.moves)? {
            return Err(TOO_MANY_MOVES);
        }
        self.sort_out(view, first_entry, first_word)?;
        // Threads that start from opposite ends meet late.
        if self.helper_number % 2 == 1 {
            self.open[first_open..].reverse();
        }
        let (next_open, first_put_off) = (first_open, self.open.len());
        self.levels.push(Level {
            entry,
            first_entry,
            first_open,
            first_word,
            next_open,
            first_put_off,
        });
        let count = self.moves.height() - first_entry;
        self.listed += count as u64;
        view.count_hits(count.saturating_sub(self.open.len() - first_open));
        lister.steps().count(STATE_STEPS + LOOKUP_STEPS * count);
        let levels = self.levels.capacity() * size_of::<Level>();
        let words = self.open.capacity()
            + self.values.capacity()
            + size_of::<(usize, Address)>() / 4 * self.missed.capacity();
        let others = 4 * words + 8 * self.seen.capacity() + self.recent.bytes();
        cover_stack(&mut self.lease, self.moves.capacity_bytes() + levels + others)
    }

    /// Notes the values of the moves from `first_entry` on, and keeps those that have none as open.
    #[inline]
    fn sort_out(
        &mut self,
        view: &mut TableView,
        first_entry: usize,
        first_word: usize,
    ) -> Result<(), Halt> {
        let Self { moves, open, seen, recent, missed, values, .. } = self;
        let (entries, mut is_simple, mut bits) = (&moves.entries()[first_entry..], true, 0_u64);
        values.resize(entries.len(), 0);
        missed.clear();
        let mut note = |place: &mut u32, value: u32| {
            (*place, bits) = (value, bits | 1 << (value % 64));
            value < 64
        };
        for (index, (entry, place)) in entries.iter().zip(&mut *values).enumerate() {
            if entry.sequel != Sequel::Other {
                return Err(Halt::Unsuitable);
            }
            let key = moves.key_and_head(entry);
            is_simple &= !entry.has_more;
            match if entry.has_state() { recent.get(key) } else { Some(0) } {
                Some(value) => is_simple &= note(place, value),
                None => {
                    let address = view.address(key);
                    view.prefetch(&address);
                    missed.push((index, address));
                }
            }
        }
        for (index, address) in &*missed {
            let key = moves.key_and_head(&entries[*index]);
            let value = look_up(view, address, key.0).inspect(|&value| recent.insert(key, value));
            is_simple &= note(&mut values[*index], value.unwrap_or(UNKNOWN));
        }
        if is_simple {
            seen.push(bits);
            return Ok(());
        }
        let (mut start, mut xor) = (first_entry, Some(0));
        for ((next, entry), &value) in (first_entry + 1..).zip(entries).zip(&*values) {
            xor = xor.filter(|_| value != UNKNOWN).map(|xor| xor ^ value);
            if !entry.has_more {
                match xor.replace(0) {
                    Some(value) => add_bit(seen, first_word, value),
                    None => open.push(start as u32),
                }
                start = next;
            }
        }
        Ok(())
    }

    /// The value of the move that starts at `entry`, or else a part that has none, with its hash.
    fn value_of_move(&self, view: &mut TableView, entry: usize) -> Result<u32, (usize, u64)> {
        let mut xor = 0;
        for (index, part @ Listed { has_more, .. }) in (entry..).zip(&self.moves.entries()[entry..])
        {
            let key = self.moves.key_and_head(part);
            xor ^= self
                .recent
                .get(key)
                .or_else(|| look_up(view, &view.address(key), key.0))
                .ok_or_else(|| (index, view.address(key).hash()))?;
            if !has_more {
                break;
            }
        }
        Ok(xor)
    }

    /// Drops the top level, and returns its entry and the least value that its moves lack.
    fn pop(&mut self, view: &TableView, board: Option<&Board>) -> (usize, i64) {
        let level = self.levels.pop().expect("a state is being searched");
        let words = &self.seen[level.first_word..];
        let full = words.iter().take_while(|&&word| word == u64::MAX).count();
        let value =
            64 * full as i64 + words.get(full).map_or(0, |word| word.trailing_ones().into());
        self.seen.truncate(level.first_word);
        self.open.truncate(level.first_open);
        self.moves.truncate(level.first_entry);
        if let Some(board) = board {
            board.unmark(
                view.address(self.moves.key_and_head(&self.moves.entries()[level.entry])).hash(),
            );
        }
        (level.entry, value)
    }
}

impl<'a> Engine<'a> for GrundySearch {
    fn run(
        &mut self,
        lister: &mut dyn Lister,
        view: &mut TableView,
        board: Option<&Board>,
    ) -> Result<Option<i64>, Halt> {
        if self.helper_number > 0 && self.finished >= TRIAL_STATES {
            if 3 * self.repeated > self.finished {
                return Err(Halt::Unsuitable);
            }
            (self.finished, self.repeated) = (0, 0);
        }
        if self.levels.is_empty() {
            self.descend(lister, view, 0)?;
        }
        self.recent.grow_for(self.listed, self.lease.allowance().budget().ceiling());
        while !lister.steps().is_pause_due() {
            let top = self.levels.len() - 1;
            let Level { next_open, first_put_off, first_word, .. } = self.levels[top];
            let Some(&first) = self.open.get(next_open) else {
                let (entry, value) = self.pop(view, board);
                self.repeated += u64::from(!view.insert_by_key(self.key(entry), value)?);
                self.finished += 1;
                self.recent
                    .insert(self.moves.key_and_head(&self.moves.entries()[entry]), value as u32);
                if self.levels.is_empty() {
                    return Ok(Some(value));
                }
                continue;
            };
            lister.steps().count(2 * LOOKUP_STEPS);
            match self.value_of_move(view, first as usize) {
                Ok(value) => add_bit(&mut self.seen, first_word, value),
                Err((_, hash))
                    if next_open < first_put_off && board.is_some_and(|it| it.is_marked(hash)) =>
                {
                    self.open.push(first);
                }
                Err((entry, hash)) => {
                    board.inspect(|board| board.mark(hash));
                    self.descend(lister, view, entry)?;
                    continue;
                }
            }
            self.levels[top].next_open += 1;
        }
        Ok(None)
    }

    fn for_helper(
        &self,
        allowance: &Arc<Allowance>,
        number: usize,
    ) -> Option<Box<dyn Engine<'a> + Send + 'a>> {
        let is_wide =
            self.listed >= LEAST_MOVES_FOR_HELP * (self.finished + self.levels.len() as u64);
        Some(Box::new(Self::of(self.key(0), allowance, number).ok().filter(|_| is_wide)?))
    }
}
