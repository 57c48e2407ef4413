//! Values the moves of the first position that a case asks about.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::future::poll_fn;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::pin::pin;
use std::task::Poll;

use foldhash::quality::RandomState;
use perfectplay_problem::text::cut_to_bytes;
use perfectplay_problem::{Action, Analysis, Case, PositionValue, ValuedMove};
use perfectplay_rules::{
    Answering, Ask, Fallible, FaultKind, IntegerState, Machine, Move, NextMove, Parts, Play,
};

use super::answer::answer;
use super::search::{Search, in_the_moves_of, less_reply, shown};
use super::session::Workspace;

/// These keep an analysis below 1 MB.
const MOST_MOVES: usize = 1_000;
const LONGEST_LINE: usize = 100;
const STATE_BYTES: usize = 300;
const POSITION_BYTES: usize = 2_000;
/// The answer may have needed only a few of the moves. The others get about a second.
const SPARE_POLLS: usize = 2_000;
const HUGE_HEAP: i64 = 1_000_000;

pub(super) async fn analyze(workspace: &mut Workspace, whole: &Case) -> Fallible<Analysis> {
    let case = whole.data();
    let text = cut_to_bytes(&answer(workspace, case).await?, POSITION_BYTES);
    let mut analysis = Analysis::of(whole.clone(), None);
    analysis.case.answer = text;
    let Answering::Asks(question) = workspace.machine.answer(case, &mut workspace.asked).await?
    else {
        return Ok(analysis);
    };
    analysis.case.parameters = parameters_of(&workspace.machine);
    let (search, position) = workspace.search()?;
    analysis.case.position = shown_sum(position, POSITION_BYTES);
    let is_sum = search.machine.module().play() == Play::Normal && position.len() != 1;
    let mut valuer = MoveValuer { search, ask: if is_sum { Ask::Grundy } else { question.ask } };
    analysis.value = Some(valuer.value(position).await?);

    let best = valuer.best_move(position).await?.map(|(valued, _)| valued);
    let line = valuer.follow_best_line(position, &mut analysis.best_line);
    analysis.has_whole_line = with_spare_work(line).await?;
    valuer.search.machine.stop_all_calls();
    analysis.has_all_moves =
        with_spare_work(valuer.list_moves(position, &mut analysis.moves)).await?;
    if let Some(best) = best.filter(|best| best.is_best)
        && !analysis.moves.iter().any(|listed| listed.is_best)
    {
        analysis.moves.push(best);
    }
    analysis.moves.sort_by_key(|listed| Reverse((listed.is_best, listed.score())));
    Ok(analysis)
}

/// Runs `work` until it ends, meets a limit or has used [`SPARE_POLLS`]. Only the first can give true.
async fn with_spare_work(work: impl Future<Output = Fallible<bool>>) -> Fallible<bool> {
    let (mut work, mut polls) = (pin!(work), 0..SPARE_POLLS);
    let bounded = poll_fn(|context| match polls.next() {
        Some(_) => work.as_mut().poll(context),
        None => Poll::Ready(Ok(false)),
    });
    match bounded.await {
        Err(fault) if matches!(fault.kind(), FaultKind::Limit | FaultKind::Memory) => Ok(false),
        result => result,
    }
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
        return shown(position.get(0), most_bytes);
    }
    let mut joined = Parts::default();
    joined.push_joined(&position.iter().take(most_bytes).collect::<Vec<_>>());
    shown(joined.get(0), most_bytes)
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

struct MoveValuer<'a> {
    search: Search<'a>,
    ask: Ask,
}

impl MoveValuer<'_> {
    async fn value(&mut self, position: &Parts) -> Fallible<PositionValue> {
        // A sum that comes up in the line has its Grundy values in the table.
        let is_sum = self.search.machine.module().play() == Play::Normal && position.len() > 1;
        let ask = if is_sum { Ask::Grundy } else { self.ask };
        let value = self.search.value(ask, position).await?;
        Ok(match ask {
            Ask::Wins => PositionValue::Wins(value != 0),
            Ask::Grundy => PositionValue::Grundy(value as u64),
            Ask::Score => PositionValue::Score(value),
        })
    }

    /// A move that keeps the value, or in a lost position the first move.
    async fn best_move(&mut self, position: &Parts) -> Fallible<Option<(ValuedMove, Move)>> {
        let (value, mut best) = (self.value(position).await?, None);
        for part in 0..position.len() {
            // Only a part whose value can fall to that of all the others has a sure winning move.
            let mut wanted = 0;
            if let PositionValue::Grundy(total @ 1..) = value {
                let own = self.grundy_of(position.get(part)).await?;
                wanted = own ^ total;
                if wanted > own {
                    continue;
                }
            }
            if value.wins() == Some(true)
                && let Some(found) =
                    self.winning_move_of_huge_heap(position, value.clone(), part, wanted).await?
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
            if self.for_each_move(position, value.clone(), part, &mut keep).await?.is_break() {
                break;
            }
        }
        Ok(best)
    }

    /// A move of a heap to the `wanted` value, if it has too many moves to try each in turn.
    async fn winning_move_of_huge_heap(
        &mut self,
        position: &Parts,
        value: PositionValue,
        part: usize,
        wanted: u64,
    ) -> Fallible<Option<(ValuedMove, Move)>> {
        let state = position.get(part);
        if IntegerState::of(state).is_none_or(|state| state.point[1] < HUGE_HEAP) {
            return Ok(None);
        }
        let Some(parts) = self.search.move_by_period(state, wanted).await? else { return Ok(None) };
        let valued = ValuedMove {
            action: Action::Replace {
                part,
                from: shown(state, STATE_BYTES),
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
        Ok(Some((valued, Move { points: 0, parts })))
    }

    /// Returns whether the line reaches the end of the game.
    async fn follow_best_line(
        &mut self,
        start: &Parts,
        line: &mut Vec<ValuedMove>,
    ) -> Fallible<bool> {
        let mut position = start.clone();
        while let Some((valued, found)) = self.best_move(&position).await? {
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
    async fn list_moves(
        &mut self,
        position: &Parts,
        moves: &mut Vec<ValuedMove>,
    ) -> Fallible<bool> {
        let value = self.value(position).await?;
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
            if self.for_each_move(position, value.clone(), part, &mut list).await?.is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn grundy_of(&mut self, state: &[u8]) -> Fallible<u64> {
        let mut alone = Parts::default();
        alone.push(state);
        Ok(self.search.value(Ask::Grundy, &alone).await? as u64)
    }

    /// Visits the moves in one part of a position, which has `value`.
    async fn for_each_move(
        &mut self,
        position: &Parts,
        value: PositionValue,
        part: usize,
        visit: &mut (impl FnMut(ValuedMove, &Move) -> ControlFlow<()> + Send),
    ) -> Fallible<ControlFlow<()>> {
        let (state, mut found) = (position.get(part), Move::default());
        let of_others = match value {
            PositionValue::Grundy(total) => Some(total ^ self.grundy_of(state).await?),
            _ => None,
        };
        let from = shown(state, STATE_BYTES);
        self.search.machine.count_steps(100 + state.len());
        self.search.machine.start_moves(state)?;
        loop {
            let machine = &mut *self.search.machine;
            match machine.next_move(&mut found).map_err(|fault| in_the_moves_of(fault, state))? {
                NextMove::Found => machine.count_steps(200 + found.parts.key_bytes()),
                NextMove::NoMore => return Ok(ControlFlow::Continue(())),
                NextMove::Paused => {
                    machine.pause().await?;
                    continue;
                }
            }
            let value_after = match of_others {
                Some(others) => PositionValue::Grundy(
                    others ^ self.search.value(Ask::Grundy, &found.parts).await? as u64,
                ),
                None => {
                    self.search.machine.count_steps(4 * position.key_bytes());
                    self.value(&with_part_replaced(position, part, &found.parts)).await?
                }
            };
            let is_best = match value_after {
                PositionValue::Score(reply) => {
                    PositionValue::Score(less_reply(found.points, reply)?) == value
                }
                _ => value_after.wins() == Some(false),
            };
            let has_ended = self.ask == Ask::Score && found.parts.is_empty();
            let to = if has_ended { String::new() } else { shown_sum(&found.parts, STATE_BYTES) };
            let valued = ValuedMove {
                action: Action::Replace { part, from: from.clone(), to, points: found.points },
                value_after,
                is_best,
            };
            if visit(valued, &found).is_break() {
                self.search.machine.stop_moves();
                return Ok(ControlFlow::Break(()));
            }
        }
    }
}
