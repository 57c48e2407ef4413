//! Values the moves of the first position that a case asks about.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::quality::RandomState;
use perfectplay_problem::{Action, Analysis, PositionValue, ValuedMove};
use perfectplay_rules::{Fallible, FaultKind, Machine, shown_state};
use perfectplay_search::Game;
use perfectplay_search::{Ask, Goal, IntegerState, Move, NextMove, Parts, Search, Side, Stop};

use super::worth::integer;

/// These keep an analysis below 1 MB.
const MOST_MOVES: usize = 1_000;
const LONGEST_LINE: usize = 100;
const STATE_BYTES: usize = 300;
pub(super) const POSITION_BYTES: usize = 2_000;
/// The answer may have needed only a few of the moves. The others get about a second.
const SPARE_STEPS: u64 = 100_000_000;
const HUGE_HEAP: i64 = 1_000_000;

/// Adds to `analysis` all that it says of `position`, about which the machine has asked.
pub(super) fn value_moves(
    machine: &mut Machine,
    search: &mut Search,
    ask: Ask,
    position: &Parts,
    mut analysis: Analysis,
) -> Fallible<Analysis> {
    analysis.case.parameters = parameters_of(machine);
    analysis.case.position = shown_sum(position, POSITION_BYTES);
    let is_sum = machine.play().goal == Goal::Normal && position.len() != 1;
    let mut valuer = MoveValuer { machine, search, ask: if is_sum { Ask::Grundy } else { ask } };
    let value = analysis.value.insert(valuer.value(position)?);
    // A best move is worth more work than the others, but a lost position has none.
    let best = if value.wins() == Some(false) {
        None
    } else {
        valuer.try_within(u64::MAX, |valuer| valuer.best_move(position))?
    };
    let Analysis { moves, has_all_moves, best_line, has_whole_line, .. } = &mut analysis;
    *has_whole_line =
        valuer.try_within(SPARE_STEPS, |valuer| valuer.follow_best_line(position, best_line))?;
    *has_all_moves = valuer.try_within(SPARE_STEPS, |valuer| valuer.list_moves(position, moves))?;
    if !moves.iter().any(|listed| listed.is_best) {
        moves.extend(best.map(|(valued, _)| valued));
    }
    moves.sort_by_key(|listed| Reverse((listed.is_best, listed.score())));
    Ok(analysis)
}

fn parameters_of(machine: &Machine) -> String {
    let named = machine.module().parameter_names().iter().zip(machine.parameters().iter());
    let given = named.filter_map(|(name, value)| {
        Some(format!(
            "{}={}",
            &name[..name.floor_char_boundary(100)],
            value.as_ref()?.shortened(STATE_BYTES)
        ))
    });
    given.take(20).collect::<Vec<_>>().join(", ")
}

fn shown_sum(position: &Parts, most_bytes: usize) -> String {
    if position.len() == 1 {
        return shown_state(position.get(0), most_bytes);
    }
    let mut joined = Parts::default();
    joined.push_joined(&position.iter().take(most_bytes).collect::<Vec<_>>());
    shown_state(joined.get(0), most_bytes)
}

fn alone(state: &[u8]) -> Parts {
    let mut alone = Parts::default();
    alone.push(state);
    alone
}

fn with_part_replaced(position: &Parts, part: usize, replacement: &Parts) -> Parts {
    let mut after = Parts::default();
    for key in
        position.iter().take(part).chain(replacement.iter()).chain(position.iter().skip(part + 1))
    {
        after.push(key);
    }
    after
}

struct MoveValuer<'a, 'b> {
    machine: &'a mut Machine,
    search: &'a mut Search<'b>,
    ask: Ask,
}

impl MoveValuer<'_, '_> {
    /// What `work` finds within `steps` and the limits of the case. An analysis goes on without it.
    fn try_within<T: Default>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let allowance = Arc::clone(self.machine.fuel().allowance());
        let kept = allowance.fuel().saturating_sub(steps);
        allowance.set_fuel(allowance.fuel() - kept);
        let found = work(self);
        allowance.set_fuel(allowance.fuel() + kept);
        self.machine.stop_calls(0..self.machine.call_count());
        found.or_else(|fault| match fault.kind() {
            FaultKind::Stopped(Stop::OutOfFuel) if kept > 0 => Ok(T::default()),
            FaultKind::Stopped(stop) if stop.is_interruption() => Err(fault),
            kind if kind.is_limit() => Ok(T::default()),
            _ => Err(fault),
        })
    }

    fn value(&mut self, position: &Parts) -> Fallible<PositionValue> {
        // A sum that comes up in the line has its Grundy values in the table.
        let is_sum = self.machine.play().goal == Goal::Normal && position.len() > 1;
        let ask = if is_sum { Ask::Grundy } else { self.ask };
        let value = integer(self.search, self.machine, ask, position)?;
        Ok(match ask {
            Ask::Outcome => PositionValue::Wins(value != 0),
            Ask::Grundy => PositionValue::Grundy(value as u64),
            _ => PositionValue::Score(value),
        })
    }

    /// A move that keeps the value, or in a lost position the first move.
    fn best_move(&mut self, position: &Parts) -> Fallible<Option<(ValuedMove, Move)>> {
        let (value, mut best) = (self.value(position)?, None);
        for part in 0..position.len() {
            // Only a part whose value can fall to that of all the others has a sure winning move.
            let mut wanted = 0;
            if let PositionValue::Grundy(total @ 1..) = value {
                let own = self.grundy_of(position.get(part))?;
                wanted = own ^ total;
                if wanted > own {
                    continue;
                }
            }
            if value.wins() == Some(true)
                && let Some(found) =
                    self.winning_move_of_huge_heap(position, &value, part, wanted)?
            {
                return Ok(Some(found));
            }
            let mut keep = |valued: ValuedMove, found: &Move| {
                if !valued.is_best && value.wins() != Some(false) {
                    return ControlFlow::Continue(());
                }
                best = Some((valued, found.clone()));
                ControlFlow::Break(())
            };
            if self.for_each_move(position, &value, part, &mut keep)?.is_break() {
                break;
            }
        }
        Ok(best)
    }

    /// A move of a heap to the `wanted` value, if it has too many moves to try each in turn.
    fn winning_move_of_huge_heap(
        &mut self,
        position: &Parts,
        value: &PositionValue,
        part: usize,
        wanted: u64,
    ) -> Fallible<Option<(ValuedMove, Move)>> {
        let state = position.get(part);
        let heap = IntegerState::of(state).filter(|state| state.point[1] >= HUGE_HEAP);
        let (Some(heap), Ok(wanted), Some(shortcut)) =
            (heap, wanted.try_into(), self.search.shortcut())
        else {
            return Ok(None);
        };
        let Some(parts) = shortcut.move_by_period(self.machine.fuel(), heap, wanted)? else {
            return Ok(None);
        };
        let valued = ValuedMove {
            action: Action::Replace {
                part,
                from: shown_state(state, STATE_BYTES),
                to: shown_sum(&parts, STATE_BYTES),
                points: 0,
            },
            value_after: if let PositionValue::Grundy(_) = value {
                PositionValue::Grundy(0)
            } else {
                PositionValue::Wins(false)
            },
            is_best: true,
        };
        Ok(Some((valued, Move { parts, ..Move::default() })))
    }

    /// Returns whether the line reaches the end of the game.
    fn follow_best_line(&mut self, start: &Parts, line: &mut Vec<ValuedMove>) -> Fallible<bool> {
        let mut position = start.clone();
        while let Some((valued, found)) = self.best_move(&position)? {
            if line.len() == LONGEST_LINE {
                return Ok(false);
            }
            let Action::Replace { part, .. } = valued.action else { break };
            position = with_part_replaced(&position, part, &found.parts);
            line.push(valued);
        }
        Ok(true)
    }

    /// Returns whether `moves` has them all. Equal parts have the same moves, so one stands for all.
    fn list_moves(&mut self, position: &Parts, moves: &mut Vec<ValuedMove>) -> Fallible<bool> {
        let value = self.value(position)?;
        // Moves may be megabytes long, so only two hashes of each are kept.
        let (hashers, mut listed) = (<[RandomState; 2]>::default(), HashSet::new());
        let mut parts_done = HashSet::new();
        for (part, key) in position.iter().enumerate().filter(|&(_, key)| parts_done.insert(key)) {
            let mut list = |valued: ValuedMove, found: &Move| {
                if listed.insert(hashers.each_ref().map(|hasher| hasher.hash_one((key, found)))) {
                    if moves.len() == MOST_MOVES {
                        return ControlFlow::Break(());
                    }
                    moves.push(valued);
                }
                ControlFlow::Continue(())
            };
            if self.for_each_move(position, &value, part, &mut list)?.is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn grundy_of(&mut self, state: &[u8]) -> Fallible<u64> {
        Ok(self.search.grundy(self.machine, &alone(state))?)
    }

    /// Visits the moves in one part of a position, which has `value`.
    fn for_each_move(
        &mut self,
        position: &Parts,
        value: &PositionValue,
        part: usize,
        visit: &mut impl FnMut(ValuedMove, &Move) -> ControlFlow<()>,
    ) -> Fallible<ControlFlow<()>> {
        let (state, mut found) = (position.get(part), Move::default());
        let of_others = match *value {
            PositionValue::Grundy(total) => Some(total ^ self.grundy_of(state)?),
            _ => None,
        };
        let from = shown_state(state, STATE_BYTES);
        self.machine.fuel().count(100 + state.len());
        self.machine.start_moves(state, Side::Left)?;
        loop {
            let machine = &mut *self.machine;
            match machine
                .next_move(&mut found)
                .map_err(|fault| machine.explain(fault, &alone(state), None))?
            {
                NextMove::Found => machine.fuel().count(200 + found.parts.key_bytes()),
                NextMove::NoMore => return Ok(ControlFlow::Continue(())),
                NextMove::Paused => {
                    machine.fuel().pause()?;
                    continue;
                }
            }
            let value_after = match of_others {
                Some(others) => {
                    PositionValue::Grundy(others ^ self.search.grundy(self.machine, &found.parts)?)
                }
                None => {
                    self.machine.fuel().count(4 * position.key_bytes());
                    self.value(&with_part_replaced(position, part, &found.parts))?
                }
            };
            let is_best = match value_after {
                PositionValue::Score(reply) => found.points.checked_sub(reply) == value.score(),
                _ => value_after.wins() == Some(false),
            };
            let has_ended = self.ask == Ask::Mean && found.parts.is_empty();
            let to = if has_ended { String::new() } else { shown_sum(&found.parts, STATE_BYTES) };
            let valued = ValuedMove {
                action: Action::Replace { part, from: from.clone(), to, points: found.points },
                value_after,
                is_best,
            };
            if visit(valued, &found).is_break() {
                let calls = self.machine.call_count();
                self.machine.stop_calls(calls - 1..calls);
                return Ok(ControlFlow::Break(()));
            }
        }
    }
}
