//! A memoised depth-first search over the positions of one game, with a stack of its own.

#[path = "kinds.rs"]
mod level;
#[path = "../../games/src/rules/path.rs"]
mod path;
#[path = "shortcut.rs"]
mod shortcut;

use perfectplay_rules::{
    Ask, Fallible, Fault, IntegerState, Lease, Machine, Move, NextMove, Parts, Play,
};

pub(super) use self::level::less_reply;
use self::level::{Goal, Level};
pub(super) use self::path::{in_the_moves_of, shown};
pub(super) use self::shortcut::SharedSweep;
use super::store::Table;
use perfectplay_problem::Method;

/// How many levels keep their call of `moves`, which is far larger than a level. The others call it
/// again when the search comes back to them, and skip the moves that they have tried.
const LEAST_CALLS: usize = 1_024;
const MOST_CALLS: usize = 8_192;
const CEILING_BYTES_PER_CALL: usize = 32 << 10;
/// What a look-up or a new level costs, in steps of the interpreter.
const LOOKUP_STEPS: usize = 8;
const LEVEL_STEPS: usize = 40;
/// How many parts of a sum are looked up under one lock.
const SWEPT_AT_ONCE: usize = 4_096;

/// The buffers of a search. They are kept from one to the next, to save allocations.
pub(super) struct Stack {
    levels: Vec<Level>,
    /// The key of each level.
    path: Parts,
    /// The parts of each level's current move whose values are still unknown.
    unknown: Parts,
    /// For each level that looks for a Grundy value, a bit for each value that a move leads to.
    seen: Vec<u64>,
    /// The levels from this one on have their call of `moves` under way.
    first_called: usize,
    most_calls: usize,
    found: Move,
    /// In misère play, the parts of the top level's position.
    parts: Parts,
    lease: Lease,
}

impl Stack {
    /// `ceiling` is the memory for all rules.
    pub(super) fn new(lease: Lease, ceiling: usize) -> Self {
        let most_calls = (ceiling / CEILING_BYTES_PER_CALL).clamp(LEAST_CALLS, MOST_CALLS);
        let (levels, path, unknown, seen, found, parts) = Default::default();
        Self { levels, path, unknown, seen, first_called: 0, most_calls, found, parts, lease }
    }

    #[inline]
    fn bytes(&self) -> usize {
        let keys = [&self.path, &self.unknown, &self.found.parts, &self.parts];
        self.levels.capacity() * size_of::<Level>()
            + self.seen.capacity() * size_of::<u64>()
            + keys.into_iter().map(Parts::capacity_bytes).sum::<usize>()
    }

    #[inline]
    fn pay(&mut self) -> Fallible<()> {
        self.lease.cover(self.bytes())
    }
}

/// Values positions under the parameters of the machine's last question.
pub(super) struct Search<'a> {
    pub(super) machine: &'a mut Machine,
    pub(super) table: Table<'a>,
    pub(super) stack: &'a mut Stack,
    pub(super) method: Method,
}

impl Search<'_> {
    /// The reply to `ask`: a Grundy value, a score, or for `wins` 1 or 0.
    pub(super) async fn value(&mut self, ask: Ask, position: &Parts) -> Fallible<i64> {
        let goal = match (self.machine.module().play(), ask) {
            (Play::Scoring, _) => Goal::Score,
            (Play::Misere, _) if position.is_empty() => return Ok(1),
            (Play::Misere, _) => {
                let mut joined = Parts::default();
                push_sorted(&mut joined, position.iter().collect());
                return self.value_of(Goal::MisereWins, joined.get(0)).await;
            }
            (Play::Normal, Ask::Wins) if position.len() == 1 => Goal::Wins,
            (Play::Normal, _) => Goal::Grundy,
        };
        let (mut total, mut next) = (0, 0);
        while next < position.len() {
            let batch = next..position.len().min(next + SWEPT_AT_ONCE);
            let (count, swept) = self.swept_prefix(batch.map(|index| position.get(index)));
            (total, next) = (total ^ goal.value_of_swept(swept), next + count);
            if next < position.len() {
                total ^= self.value_of(goal, position.get(next)).await?;
                next += 1;
            }
        }
        Ok(if ask == Ask::Wins { i64::from(total != 0) } else { total })
    }

    async fn value_of(&mut self, goal: Goal, key: &[u8]) -> Fallible<i64> {
        self.machine.count_steps(LOOKUP_STEPS + key.len());
        if self.machine.should_pause() {
            self.machine.pause().await?;
        }
        if let Some(value) = look_up(&mut self.table, goal, key) {
            return Ok(value);
        }
        let Some(state) = self.state_for_sweep(key) else {
            return self.search(goal, key, None).await;
        };
        let found = match self.sweep_to(state, 0).await {
            Ok(Some(swept)) => Ok(goal.value_of_swept(swept)),
            Ok(None) => self.search(goal, key, Some(state)).await,
            Err(fault) => Err(fault),
        };
        found.map_err(|fault| self.explain_missing_proof(fault, state))
    }

    /// If `key` is given as a `state`, a sweep may take over at any pause.
    async fn search(
        &mut self,
        goal: Goal,
        key: &[u8],
        state: Option<IntegerState>,
    ) -> Fallible<i64> {
        let Stack { levels, path, unknown, seen, first_called, .. } = &mut *self.stack;
        // A search that has failed leaves these as they were.
        levels.clear();
        path.clear();
        unknown.clear();
        seen.clear();
        *first_called = 0;
        unknown.push(key);
        let older_calls = self.machine.call_count();
        self.descend(goal).map_err(|fault| self.explain(fault))?;
        loop {
            let steps_before = self.machine.steps_since_pause();
            let found = self.run().map_err(|fault| self.explain(fault))?;
            if state.is_some() {
                self.add_effort(self.machine.steps_since_pause() - steps_before);
            }
            if let Some(value) = found {
                return Ok(value);
            }
            self.table.wait_if_overtaken();
            self.machine.pause().await.map_err(|fault| self.explain(fault))?;
            // Another search may have found it.
            let mut found = look_up(&mut self.table, goal, key);
            if let (None, Some(state)) = (found, state) {
                let swept = self.sweep_to(state, self.stack.levels.len()).await?;
                found = swept.map(|swept| goal.value_of_swept(swept));
            }
            if let Some(value) = found {
                self.machine.stop_calls_after(older_calls);
                return Ok(value);
            }
        }
    }

    fn explain(&self, fault: Fault) -> Fault {
        path::explain(fault, &self.stack.path)
    }

    /// Goes on until the first level has its value, or a pause is due.
    fn run(&mut self) -> Fallible<Option<i64>> {
        loop {
            let level = self.stack.levels.last_mut().expect("the first level has not ended");
            if self.machine.should_pause() {
                return Ok(None);
            }
            let value = if level.unknown_parts > 0 {
                self.value_next_part()?;
                continue;
            } else if level.is_won() {
                if self.stack.first_called < self.stack.levels.len() {
                    self.machine.stop_moves();
                }
                1
            } else if self.stack.first_called == self.stack.levels.len() {
                self.call_moves_again()?;
                continue;
            } else {
                match self.machine.next_move(&mut self.stack.found)? {
                    NextMove::Paused => return Ok(None),
                    NextMove::Found => {
                        self.take_move()?;
                        continue;
                    }
                    NextMove::NoMore if self.call_moves_of_next_part()? => continue,
                    NextMove::NoMore => {
                        self.stack.levels.last().expect("it is the top").value(&self.stack.seen)
                    }
                }
            };
            self.ascend(value)?;
            match self.stack.levels.last_mut() {
                Some(level) => level.add_part(value, &mut self.stack.seen)?,
                None => return Ok(Some(value)),
            }
        }
    }

    /// Looks up the parts of the move that was found, and keeps the unknown ones for later.
    #[inline]
    fn take_move(&mut self) -> Fallible<()> {
        let Stack { levels, path, unknown, seen, found, parts, .. } = &mut *self.stack;
        let level = levels.last_mut().expect("a level has made the move");
        if level.skips_move() {
            return Ok(());
        }
        if level.goal == Goal::MisereWins {
            parts.clear();
            parts.push_split(path.get(path.len() - 1));
            let others =
                parts.iter().enumerate().filter(|&(index, _)| index != level.part as usize);
            let after = others.map(|(_, part)| part).chain(found.parts.iter());
            let after: Vec<&[u8]> = after.collect();
            self.machine
                .count_steps(LEVEL_STEPS + 4 * (parts.key_bytes() + found.parts.key_bytes()));
            level.begin_move(found, 1, seen);
            if after.is_empty() {
                // The other player cannot move, and so wins.
                return level.add_part(1, seen);
            }
            push_sorted(unknown, after);
            return self.stack.pay();
        }
        level.begin_move(found, found.parts.len(), seen);
        for part in found.parts.iter() {
            self.machine.count_steps(LOOKUP_STEPS);
            match look_up(&mut self.table, level.goal_of_parts, part) {
                Some(value) => level.add_part(value, seen)?,
                None => unknown.push(part),
            }
        }
        self.stack.pay()
    }

    fn value_next_part(&mut self) -> Fallible<()> {
        let Stack { levels, unknown, seen, .. } = &mut *self.stack;
        let level = levels.last_mut().expect("a level has made the move");
        self.machine.count_steps(LOOKUP_STEPS);
        // The search of another part may have found it.
        let Some(value) =
            look_up(&mut self.table, level.goal_of_parts, unknown.get(unknown.len() - 1))
        else {
            let goal = level.goal_of_parts;
            return self.descend(goal);
        };
        unknown.pop();
        level.add_part(value, seen)
    }

    /// Starts a level for the last unknown part.
    fn descend(&mut self, goal: Goal) -> Fallible<()> {
        let Stack { levels, path, unknown, seen, first_called, most_calls, .. } = &mut *self.stack;
        let key = unknown.get(unknown.len() - 1);
        self.machine.count_steps(LEVEL_STEPS + key.len());
        path.push(key);
        unknown.pop();
        path::refuse_cycle(path).map_err(|fault| fault.at(self.machine.span()))?;
        let calls = levels.len() - *first_called;
        if calls == *most_calls {
            self.machine.stop_older_moves(calls / 2, calls);
            *first_called += calls / 2;
        }
        levels.push(Level::new(goal, seen.len()));
        self.stack.pay()?;
        self.call_moves()
    }

    /// Ends the top level, whose call of `moves` has ended.
    fn ascend(&mut self, value: i64) -> Fallible<()> {
        let Stack { levels, path, seen, first_called, .. } = &mut *self.stack;
        let level = levels.pop().expect("it has a value");
        self.table.insert(path.get(path.len() - 1), level.goal.to_stored(value))?;
        self.machine.count_steps(level.release(seen));
        path.pop();
        *first_called = levels.len().min(*first_called);
        Ok(())
    }

    /// Starts `moves` for the top level.
    fn call_moves(&mut self) -> Fallible<()> {
        let Stack { levels, path, parts, .. } = &mut *self.stack;
        let (key, level) = (path.get(path.len() - 1), &levels[levels.len() - 1]);
        if level.goal != Goal::MisereWins {
            return self.machine.start_moves(key);
        }
        parts.clear();
        parts.push_split(key);
        self.machine.start_moves(parts.get(level.part as usize))
    }

    fn call_moves_again(&mut self) -> Fallible<()> {
        self.stack.first_called -= 1;
        self.stack.levels[self.stack.first_called].start_again();
        self.call_moves()
    }

    /// A misère sum is searched as a whole: its moves are those of each distinct part in turn.
    fn call_moves_of_next_part(&mut self) -> Fallible<bool> {
        let Stack { levels, path, parts, .. } = &mut *self.stack;
        let level = levels.last_mut().expect("its moves have ended");
        if level.goal != Goal::MisereWins {
            return Ok(false);
        }
        parts.clear();
        parts.push_split(path.get(path.len() - 1));
        self.machine.count_steps(parts.key_bytes());
        let done = level.part as usize;
        let Some(next) = (done..parts.len()).find(|&index| parts.get(index) != parts.get(done))
        else {
            return Ok(false);
        };
        level.go_to_part(next);
        self.machine.start_moves(parts.get(next))?;
        Ok(true)
    }
}

#[inline]
fn look_up(table: &mut Table, goal: Goal, key: &[u8]) -> Option<i64> {
    table.get(key, goal.least_stored()).map(|stored| goal.value_of_stored(stored))
}

/// Adds one key for the sum of `parts`, the same for every order.
fn push_sorted(keys: &mut Parts, mut parts: Vec<&[u8]>) {
    parts.sort_unstable();
    keys.push_joined(&parts);
}
