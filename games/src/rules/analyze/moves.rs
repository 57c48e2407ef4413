//! Goes through the moves of a position, within the limits of an analysis.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::quality::RandomState;
use perfectplay_rules::{Fallible, FaultKind, Machine};
use perfectplay_search::{Game, Move, NextMove, Parts, Side, Stop};

const MOST_MOVES: usize = 1_000;
pub(super) const LONGEST_LINE: usize = 100;
/// The answer may have needed only a few of the moves. The others get about a second.
pub(super) const SPARE_STEPS: u64 = 100_000_000;

pub(super) fn alone(state: &[u8]) -> Parts {
    let mut alone = Parts::default();
    alone.push(state);
    alone
}

pub(super) fn with_part_replaced(position: &Parts, part: usize, replacement: &Parts) -> Parts {
    let mut after = Parts::default();
    for key in
        position.iter().take(part).chain(replacement.iter()).chain(position.iter().skip(part + 1))
    {
        after.push(key);
    }
    after
}

/// Equal parts have the same moves, so the first stands for all.
pub(super) fn distinct_parts(position: &Parts) -> impl Iterator<Item = usize> {
    let mut seen = HashSet::new();
    (0..position.len()).filter(move |&part| seen.insert(position.get(part)))
}

/// Keeps a list of moves free of repeats. Moves may be megabytes long, so it holds two hashes of each.
#[derive(Default)]
pub(super) struct Distinct {
    hashers: [RandomState; 2],
    seen: HashSet<[u64; 2]>,
}

impl Distinct {
    /// Adds the `entry` for a move in `part`, unless the list has it. Breaks off if the list is full.
    pub(super) fn add<T>(
        &mut self,
        part: usize,
        found: &Move,
        list: &mut Vec<T>,
        entry: T,
    ) -> ControlFlow<()> {
        if self.seen.insert(self.hashers.each_ref().map(|hasher| hasher.hash_one((part, found)))) {
            if list.len() == MOST_MOVES {
                return ControlFlow::Break(());
            }
            list.push(entry);
        }
        ControlFlow::Continue(())
    }
}

/// What `work` finds within `steps` and the limits of the case. An analysis goes on without it.
pub(super) fn try_within<V: AsMut<Machine>, T: Default>(
    valuer: &mut V,
    steps: u64,
    work: impl FnOnce(&mut V) -> Fallible<T>,
) -> Fallible<T> {
    let allowance = Arc::clone(valuer.as_mut().fuel().allowance());
    let kept = allowance.fuel().saturating_sub(steps);
    allowance.set_fuel(allowance.fuel() - kept);
    let (found, machine) = (work(valuer), valuer.as_mut());
    allowance.set_fuel(allowance.fuel() + kept);
    machine.stop_calls(0..machine.call_count());
    found.or_else(|fault| match fault.kind() {
        FaultKind::Stopped(Stop::OutOfFuel) if kept > 0 => Ok(T::default()),
        FaultKind::Stopped(stop) if stop.is_interruption() => Err(fault),
        FaultKind::Stopped(Stop::NoValue(_) | Stop::Overflow) => Ok(T::default()),
        kind if kind.is_limit() => Ok(T::default()),
        _ => Err(fault),
    })
}

/// Visits the moves of `side` in one state.
pub(super) fn for_each_move<V: AsMut<Machine>>(
    valuer: &mut V,
    state: &[u8],
    side: Side,
    mut visit: impl FnMut(&mut V, &Move) -> Fallible<ControlFlow<()>>,
) -> Fallible<ControlFlow<()>> {
    let mut found = Move::default();
    valuer.as_mut().fuel().count(100 + state.len());
    valuer.as_mut().start_moves(state, side)?;
    loop {
        let machine = valuer.as_mut();
        match machine
            .next_move(&mut found)
            .map_err(|fault| machine.explain(fault, &alone(state), None))?
        {
            NextMove::NoMore => return Ok(ControlFlow::Continue(())),
            NextMove::Paused => machine.fuel().pause()?,
            NextMove::Found => {
                machine.fuel().count(
                    200 * (1 + found.branches.len())
                        + found.parts.key_bytes()
                        + state.len().min(1_000),
                );
                if visit(valuer, &found)?.is_break() {
                    let calls = valuer.as_mut().call_count();
                    valuer.as_mut().stop_calls(calls - 1..calls);
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
    }
}
