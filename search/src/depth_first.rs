//! A memoised depth-first search from one state, with a stack of its own.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::kinds::Kind;
use crate::values::TableView;
use crate::{Allowance, Fuel, Game, Lease, Move, NextMove, Parts, Side, Stop};

/// How many levels keep their call of the game, which is far larger than a level. The others call it
/// again when the search comes back to them, and skip the moves that they have tried.
const CALLS: RangeInclusive<usize> = 1_024..=8_192;
const CEILING_BYTES_PER_CALL: usize = 32 << 10;
/// What a look-up and a new level cost, in steps.
pub(crate) const LOOKUP_STEPS: usize = 8;
const LEVEL_STEPS: usize = 40;

/// One state on the path.
struct Level<K: Kind> {
    tally: K::Tally,
    /// What is wanted of the parts of the current move, and how many have no value yet.
    want: K::Want,
    unknown_parts: u32,
    is_settled: bool,
    tried_moves: u64,
}

pub(crate) struct DepthFirst<K: Kind> {
    kind: K,
    levels: Vec<Level<K>>,
    /// The key of each level.
    pub(crate) path: Parts,
    /// The parts of each level's current move whose values are still unknown.
    unknown: Parts,
    /// The levels from this one on have their call under way.
    first_called: usize,
    most_calls: usize,
    /// How many moves of the top level's call were tried in an earlier one.
    to_skip: u64,
    found: Move,
    lease: Lease,
}

impl<K: Kind> DepthFirst<K> {
    pub(crate) fn new(kind: K, allowance: &Arc<Allowance>) -> Self {
        let most_calls = allowance.budget().ceiling() / CEILING_BYTES_PER_CALL;
        let most_calls = most_calls.clamp(*CALLS.start(), *CALLS.end());
        let (levels, path, unknown, found) = Default::default();
        let lease = Lease::new(allowance);
        Self { kind, levels, path, unknown, first_called: 0, most_calls, to_skip: 0, found, lease }
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        let keys = [&self.path, &self.unknown, &self.found.parts].map(Parts::capacity_bytes);
        self.levels.capacity() * size_of::<Level<K>>()
            + self.kind.bytes()
            + keys.iter().sum::<usize>()
    }

    pub(crate) fn start<G: Game>(
        &mut self,
        game: &mut G,
        want: K::Want,
        key: &[u8],
    ) -> Result<(), G::Error> {
        self.unknown.push(key);
        self.descend(game, want)
    }

    /// Goes on until the first state has its value, or a pause is due.
    pub(crate) fn run<G: Game>(
        &mut self,
        game: &mut G,
        table: &mut TableView,
    ) -> Result<Option<i64>, G::Error> {
        while !game.fuel().is_pause_due() {
            let is_called = self.first_called < self.levels.len();
            let level = self.levels.last_mut().expect("the first level has not ended");
            if level.unknown_parts > 0 {
                game.fuel().count(LOOKUP_STEPS);
                // The search of another part may have found it.
                let (key, want) = (self.unknown.get(self.unknown.len() - 1), level.want);
                match table.get(key, K::least(want)) {
                    Some(value) => {
                        self.unknown.pop();
                        level.add_part(&mut self.kind, value, table, game.fuel())?;
                    }
                    None => self.descend(game, want)?,
                }
                continue;
            }
            if level.is_settled {
                let calls = game.call_count();
                game.stop_calls(calls - usize::from(is_called)..calls);
            } else if is_called {
                match game.next_move(&mut self.found)? {
                    NextMove::Paused => break,
                    NextMove::Found => {
                        self.take_move(game.fuel(), table)?;
                        continue;
                    }
                    NextMove::NoMore => {}
                }
            } else {
                (self.first_called, self.to_skip) = (self.first_called - 1, level.tried_moves);
                game.start_moves(self.path.get(self.first_called), Side::Left)?;
                continue;
            }
            let value = self.ascend(game.fuel(), table)?;
            match self.levels.last_mut() {
                Some(level) => level.add_part(&mut self.kind, value, table, game.fuel())?,
                None => return Ok(Some(value)),
            }
        }
        Ok(None)
    }

    /// Looks up the parts of the move that was found, and keeps the unknown ones for later.
    #[inline(always)]
    fn take_move(&mut self, fuel: &Fuel, table: &mut TableView) -> Result<(), Stop> {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return Ok(());
        }
        let level = self.levels.last_mut().expect("a level has made the move");
        level.tried_moves += 1;
        level.want = self.kind.begin_move(&mut level.tally, &self.found)?;
        level.unknown_parts = self.found.parts.len() as u32;
        if self.found.parts.is_empty() {
            level.is_settled = self.kind.end_move(&mut level.tally, table, fuel)?;
        }
        for part in self.found.parts.iter() {
            fuel.count(LOOKUP_STEPS);
            match table.get(part, K::least(level.want)) {
                Some(value) => level.add_part(&mut self.kind, value, table, fuel)?,
                None => self.unknown.push(part),
            }
        }
        self.lease.cover(self.bytes())
    }

    /// Starts a level for the last unknown part.
    fn descend<G: Game>(&mut self, game: &mut G, want: K::Want) -> Result<(), G::Error> {
        let key = self.unknown.get(self.unknown.len() - 1);
        game.fuel().count(LEVEL_STEPS + key.len());
        self.path.push(key);
        self.unknown.pop();
        // A search that enters a cycle goes round it for ever, so it is enough to compare each state
        // with the one at the last power of two (Brent's method). That needs no set of the path's keys.
        let depth = self.levels.len();
        if depth > 0 && self.path.get((1 << depth.ilog2()) - 1) == self.path.get(depth) {
            return Err(Stop::Repeat.into());
        }
        let calls = depth - self.first_called;
        if calls == self.most_calls {
            let oldest = game.call_count() - calls;
            game.stop_calls(oldest..oldest + calls / 2);
            self.first_called += calls / 2;
        }
        let tally = self.kind.begin_state(want, self.path.get(depth));
        self.levels.push(Level {
            tally,
            want,
            unknown_parts: 0,
            is_settled: false,
            tried_moves: 0,
        });
        self.lease.cover(self.bytes())?;
        game.start_moves(self.path.get(depth), Side::Left)
    }

    /// Ends the top level, whose call has ended, and returns its value.
    fn ascend(&mut self, fuel: &Fuel, table: &mut TableView) -> Result<i64, Stop> {
        let level = self.levels.pop().expect("it has a value");
        let value = self.kind.end_state(level.tally, table, fuel)?;
        table.insert(self.path.get(self.levels.len()), value)?;
        self.path.pop();
        self.first_called = self.first_called.min(self.levels.len());
        Ok(value)
    }
}

impl<K: Kind> Level<K> {
    #[inline]
    fn add_part(
        &mut self,
        kind: &mut K,
        value: i64,
        table: &mut TableView,
        fuel: &Fuel,
    ) -> Result<(), Stop> {
        kind.add_part(&mut self.tally, value);
        self.unknown_parts -= 1;
        if self.unknown_parts == 0 {
            self.is_settled = kind.end_move(&mut self.tally, table, fuel)?;
        }
        Ok(())
    }
}
