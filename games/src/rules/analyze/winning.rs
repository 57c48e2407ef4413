//! Analyses games in which both players have the same plain moves, and only the winner matters.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use perfectplay_problem::{Action, Analysis, PositionValue, ValuedMove};
use perfectplay_rules::{Fallible, Machine};
use perfectplay_search::{Game, Goal, IntegerState, Move, Outcome, Parts, Search, Side};

use super::moves::{
    Distinct, LONGEST_LINE, SPARE_STEPS, alone, distinct_parts, for_each_move, try_within,
    with_part_replaced,
};
use super::shown::action;

const HUGE_HEAP: i64 = 1_000_000;

/// Adds to `analysis` all that it says of `position`.
pub(super) fn analyze(
    machine: &mut Machine,
    search: &mut Search,
    wants_grundy: bool,
    position: &Parts,
    analysis: &mut Analysis,
) -> Fallible<()> {
    let wants_grundy = wants_grundy || machine.play().goal == Goal::Normal && position.len() != 1;
    let valuer = &mut MoveValuer { machine, search, wants_grundy };
    let value = analysis.value.insert(valuer.value(position)?);
    // A best move is worth more work than the others, but a lost position has none.
    let best = if value.wins() == Some(false) {
        None
    } else {
        try_within(valuer, u64::MAX, |valuer| valuer.best_move(position))?
    };
    let Analysis { moves, has_all_moves, best_line, has_whole_line, .. } = analysis;
    *has_whole_line =
        try_within(valuer, SPARE_STEPS, |valuer| valuer.follow_best_line(position, best_line))?;
    *has_all_moves = try_within(valuer, SPARE_STEPS, |valuer| valuer.list_moves(position, moves))?;
    if !moves.iter().any(|listed| listed.is_best) {
        moves.extend(best.map(|(valued, _)| valued));
    }
    moves.sort_by_key(|listed| Reverse(listed.is_best));
    Ok(())
}

struct MoveValuer<'a, 'b> {
    machine: &'a mut Machine,
    search: &'a mut Search<'b>,
    wants_grundy: bool,
}

impl AsMut<Machine> for MoveValuer<'_, '_> {
    fn as_mut(&mut self) -> &mut Machine {
        self.machine
    }
}

impl MoveValuer<'_, '_> {
    fn value(&mut self, position: &Parts) -> Fallible<PositionValue> {
        // A sum that comes up in the line has its Grundy values in the table.
        let is_sum = self.machine.play().goal == Goal::Normal && position.len() > 1;
        Ok(if is_sum || self.wants_grundy {
            PositionValue::Grundy(self.search.grundy(self.machine, position)?)
        } else {
            PositionValue::Wins(
                self.search.outcome(self.machine, position, Side::Left)? == Outcome::Win,
            )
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
        let found = Move { parts, ..Move::default() };
        let valued = ValuedMove {
            action: action(part, state, &found, Goal::Normal),
            value_after: if let PositionValue::Grundy(_) = value {
                PositionValue::Grundy(0)
            } else {
                PositionValue::Wins(false)
            },
            is_best: true,
        };
        Ok(Some((valued, found)))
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

    /// Returns whether `moves` has them all.
    fn list_moves(&mut self, position: &Parts, moves: &mut Vec<ValuedMove>) -> Fallible<bool> {
        let (value, mut distinct) = (self.value(position)?, Distinct::default());
        for part in distinct_parts(position) {
            let mut list = |valued, found: &Move| distinct.add(part, found, moves, valued);
            if self.for_each_move(position, &value, part, &mut list)?.is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn grundy_of(&mut self, state: &[u8]) -> Fallible<u64> {
        self.search.grundy(self.machine, &alone(state))
    }

    /// Visits the moves in one part of a position, which has `value`.
    fn for_each_move(
        &mut self,
        position: &Parts,
        value: &PositionValue,
        part: usize,
        visit: &mut impl FnMut(ValuedMove, &Move) -> ControlFlow<()>,
    ) -> Fallible<ControlFlow<()>> {
        let state = position.get(part);
        let of_others =
            value.grundy().map(|total| Fallible::Ok(total ^ self.grundy_of(state)?)).transpose()?;
        for_each_move(self, state, Side::Left, |this, found| {
            let value_after = match of_others {
                Some(others) => {
                    PositionValue::Grundy(others ^ this.search.grundy(this.machine, &found.parts)?)
                }
                None => {
                    this.machine.fuel().count(4 * position.key_bytes());
                    this.value(&with_part_replaced(position, part, &found.parts))?
                }
            };
            let (action, is_best) =
                (action(part, state, found, Goal::Normal), value_after.wins() == Some(false));
            Ok(visit(ValuedMove { action, value_after, is_best }, found))
        })
    }
}
