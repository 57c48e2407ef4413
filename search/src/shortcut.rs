//! Decides when a sweep takes over from the search, and runs it in slices.
//!
//! A sweep values every state below the wanted one, and a search may need very few of them. So the
//! search goes first, and a sweep starts only when it would take at most [`HEAD_START`] times the
//! work that searches of this game have done so far. That estimate can be far too low, so a sweep
//! that gets [`LONGEST_LEAD`] times ahead waits for the search.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use perfectplay_rules::{
    Fallible, Fault, FaultKind, IntegerState, LARGEST_HEAP, NoShape, Parts, Play, Point,
    STEPS_PER_POLL,
};

use super::Search;
use crate::rules::sweep::{BYTES_PER_STATE, Period, Sweep};
use perfectplay_problem::Method;

const HEAD_START: u64 = 16;
const LONGEST_LEAD: u64 = 64;
/// A search that holds more than this share of the room waits for the sweep instead.
const ROOM_PER_STACK: usize = 4;
/// A game that has taken less work than this is not examined at all.
const LEAST_EFFORT: u64 = 20_000;
/// A search this deep is unlikely to end before a proof does.
const DEEP_SEARCH: usize = 20_000;
const LARGEST_PAIR: Point = [1 << 24; 2];
/// How long a worker waits for another's slice, before it lets its own case pause.
const LONGEST_WAIT: Duration = Duration::from_micros(300);

/// The sweep of one game, which its workers take turns to extend. No lock is held across a pause.
pub(crate) struct SharedSweep {
    sweep: RwLock<Option<Box<Sweep>>>,
    /// The steps that searches have taken.
    effort: AtomicU64,
    /// The effort from which on it is worth looking for a shape, or for a wider one.
    effort_for_shape: AtomicU64,
}

impl Default for SharedSweep {
    fn default() -> Self {
        Self { sweep: RwLock::new(None), effort: 0.into(), effort_for_shape: LEAST_EFFORT.into() }
    }
}

/// What to do for a state.
enum Next {
    Use(u32),
    Search,
    /// Find the shape. So many heaps have a value, if there is one already.
    FindShape(Option<usize>),
    /// Sweep to there, unless all the sweep's steps pass this count first.
    SweepTo(Point, u64),
}

fn bytes_for(states: u64) -> usize {
    usize::try_from(states.saturating_mul(BYTES_PER_STATE)).unwrap_or(usize::MAX)
}

impl<'a> Search<'a> {
    /// The state that `key` stands for, if a sweep might value it.
    #[inline]
    pub(super) fn state_for_sweep(&self, key: &[u8]) -> Option<IntegerState> {
        if self.may_sweep() { IntegerState::of(key) } else { None }
    }

    #[inline]
    fn may_sweep(&self) -> bool {
        self.method == Method::Direct && self.machine.module().play() != Play::Scoring
    }

    pub(super) fn add_effort(&self, steps: u64) {
        self.table.sweep().effort.fetch_add(steps, Relaxed);
    }

    /// How many of the `keys` have a value from the sweep, counted from the first, and their xor.
    #[inline]
    pub(super) fn swept_prefix<'k>(
        &mut self,
        keys: impl Iterator<Item = &'k [u8]>,
    ) -> (usize, u32) {
        let guard = if self.may_sweep() { self.table.sweep().sweep.try_read() } else { None };
        let Some(sweep) = guard.as_ref().and_then(|sweep| sweep.as_ref()) else { return (0, 0) };
        let values = keys.map_while(|key| sweep.value(IntegerState::of(key)?));
        let (count, total) =
            values.fold((0, 0), |(count, total), value| (count + 1, total ^ value));
        self.table.count_hits(count);
        self.machine.count_steps(4 * count);
        (count, total)
    }

    /// The value of `state`, if a sweep is worth its work by now. The search is `depth` moves deep.
    pub(super) async fn sweep_to(
        &mut self,
        state: IntegerState,
        depth: usize,
    ) -> Fallible<Option<u32>> {
        if self.table.sweep().effort.load(Relaxed) < LEAST_EFFORT {
            return Ok(None);
        }
        loop {
            let next = self.read_sweep().map(|sweep| self.next_for(sweep.as_deref(), state, depth));
            match next {
                None => self.machine.pause().await?,
                Some(Next::Use(value)) => return Ok(Some(value)),
                Some(Next::Search) => return Ok(None),
                Some(Next::FindShape(heaps)) if self.find_shape(state, heaps).await? => {}
                Some(Next::FindShape(_)) => return Ok(None),
                Some(Next::SweepTo(target, most_spent)) => {
                    self.advance_to(target, most_spent).await?
                }
            }
        }
    }

    fn next_for(&self, sweep: Option<&Sweep>, state: IntegerState, depth: usize) -> Next {
        let SharedSweep { effort, effort_for_shape, .. } = self.table.sweep();
        let effort = effort.load(Relaxed);
        let Some(sweep) = sweep.filter(|sweep| sweep.covers(state)) else {
            let can_widen = |sweep: &Sweep| !state.is_pair && sweep.shape().largest[0] == 0;
            if effort < effort_for_shape.load(Relaxed) || !sweep.is_none_or(can_widen) {
                return Next::Search;
            }
            return Next::FindShape(sweep.map(Sweep::heap_count));
        };
        if let Some(value) = sweep.value(state) {
            return Next::Use(value);
        }
        let Some(plan) = sweep.plan(state.point) else { return Next::Search };
        let is_worth_it =
            plan.steps / HEAD_START <= effort || (sweep.can_prove_period() && depth >= DEEP_SEARCH);
        let room = self.table.room().saturating_sub(bytes_for(plan.states));
        let most_spent = if sweep.can_prove_period() || self.stack.bytes() > room / ROOM_PER_STACK {
            u64::MAX
        } else {
            effort.saturating_mul(LONGEST_LEAD)
        };
        if is_worth_it && self.has_room_for(plan.states) && sweep.spent < most_spent {
            Next::SweepTo(plan.target, most_spent)
        } else {
            Next::Search
        }
    }

    fn has_room_for(&self, states: u64) -> bool {
        bytes_for(states) <= self.table.room()
    }

    /// Returns whether the sweep now covers `state`.
    async fn find_shape(&mut self, state: IntegerState, heaps: Option<usize>) -> Fallible<bool> {
        let SharedSweep { effort, effort_for_shape, .. } = self.table.sweep();
        let effort = effort.load(Relaxed);
        let steps = usize::try_from(2 * effort).unwrap_or(usize::MAX);
        let mut found = match heaps {
            _ if state.is_pair => self.install_shape(LARGEST_PAIR, steps).await?,
            None => self.install_shape([0, LARGEST_HEAP], steps).await?,
            Some(_) => Err(NoShape::Unsupported),
        };
        // A loop that is not linear, such as one over the squares, can still be written out so far.
        if !state.is_pair && found == Err(NoShape::Unsupported) {
            let heap = state.point[1];
            found = if self.has_room_for(heap as u64) {
                let largest = heap.max(2 * heaps.unwrap_or(0) as i64) + 256;
                self.install_shape([0, largest], steps).await?
            } else {
                Err(NoShape::OutOfSteps)
            };
        }
        let is_covered =
            found.is_ok() && self.with_sweep(|sweep| sweep.covers(state)).await? == Some(true);
        match found {
            Ok(()) if is_covered => {}
            Err(NoShape::Unsupported) => effort_for_shape.store(u64::MAX, Relaxed),
            _ => effort_for_shape.store(2 * effort, Relaxed),
        }
        Ok(is_covered)
    }

    /// Finds the shape up to `largest`, and gives it to the sweep.
    async fn install_shape(
        &mut self,
        largest: Point,
        steps: usize,
    ) -> Fallible<Result<(), NoShape>> {
        let is_misere = self.machine.module().play() == Play::Misere;
        let shape = match self.machine.shape(largest, steps) {
            // In misère play the value of a sum does not follow from those of its parts.
            Ok(shape) if is_misere && shape.has_sums() => return Ok(Err(NoShape::Unsupported)),
            Ok(shape) => shape,
            Err(why) => return Ok(Err(why)),
        };
        self.table.pay(size_of::<Sweep>() + shape.bytes())?;
        loop {
            if let Some(mut sweep) = self.write_sweep() {
                match &mut *sweep {
                    Some(sweep) => sweep.widen(shape),
                    None => *sweep = Some(Box::new(Sweep::new(shape, is_misere))),
                }
                return Ok(Ok(()));
            }
            self.machine.pause().await?;
        }
    }

    async fn advance_to(&mut self, target: Point, most_spent: u64) -> Fallible<()> {
        let mut has_waited = false;
        loop {
            // To hand the sweep over after every slice would be slower than one worker alone.
            if !has_waited && self.table.sweep().sweep.is_locked_exclusive() {
                has_waited = true;
                self.table.ask_to_wait();
                self.machine.count_steps(STEPS_PER_POLL as usize);
            } else if let Some(mut sweep) = self.write_sweep() {
                has_waited = false;
                let sweep = sweep.as_mut().expect("it has made the plan");
                let (steps, has_ended) =
                    sweep.advance(target, STEPS_PER_POLL as usize, &mut self.table)?;
                self.machine.count_steps(steps);
                sweep.spent += steps as u64;
                if has_ended || sweep.spent >= most_spent {
                    break;
                }
            }
            self.machine.pause().await?;
        }
        if self.machine.should_pause() { self.machine.pause().await } else { Ok(()) }
    }

    /// Nothing if another worker is busy with it. A pause is then due.
    fn read_sweep(&self) -> Option<RwLockReadGuard<'a, Option<Box<Sweep>>>> {
        let guard = self.table.sweep().sweep.try_read_for(LONGEST_WAIT);
        if guard.is_none() {
            self.machine.count_steps(STEPS_PER_POLL as usize);
        }
        guard
    }

    fn write_sweep(&self) -> Option<RwLockWriteGuard<'a, Option<Box<Sweep>>>> {
        let guard = self.table.sweep().sweep.try_write_for(LONGEST_WAIT);
        if guard.is_none() {
            self.machine.count_steps(STEPS_PER_POLL as usize);
        }
        guard
    }

    /// Nothing if there is no sweep.
    async fn with_sweep<T>(&mut self, read: impl FnOnce(&Sweep) -> T) -> Fallible<Option<T>> {
        loop {
            if let Some(sweep) = self.read_sweep() {
                return Ok(sweep.as_deref().map(read));
            }
            self.machine.pause().await?;
        }
    }

    /// Says how far the proof of a period has come, if `fault` is a limit that a proof would lift.
    pub(super) fn explain_missing_proof(&self, fault: Fault, state: IntegerState) -> Fault {
        let is_limit = matches!(fault.kind(), FaultKind::Limit | FaultKind::Memory);
        match self.read_sweep().as_ref().and_then(|sweep| sweep.as_deref()) {
            Some(sweep) if is_limit && sweep.can_prove_period() && sweep.covers(state) => fault
                .help(format!(
                    "a proved period would answer it, but the first {} heaps prove none",
                    sweep.heap_count()
                )),
            Some(sweep) if is_limit && sweep.can_prove_period() && !state.is_pair => {
                fault.help("a proved period answers only heaps up to 2^60")
            }
            _ => fault,
        }
    }

    /// If the states are heaps whose period can be proved: a count of heaps that any proof needs.
    pub(crate) async fn least_heaps_for_proof(&mut self) -> Fallible<Option<u64>> {
        if !self.may_sweep() || self.install_shape([0, LARGEST_HEAP], usize::MAX).await?.is_err() {
            return Ok(None);
        }
        let from_zero =
            |sweep: &Sweep| Some(sweep.least_heaps_for_proof()? + sweep.shape().origin[1] as u64);
        Ok(self.with_sweep(from_zero).await?.flatten())
    }

    /// False once the sweep has ended at a heap that it cannot value.
    pub(crate) async fn can_prove_period(&mut self) -> Fallible<bool> {
        Ok(self.with_sweep(Sweep::can_prove_period).await? == Some(true))
    }

    /// The period, if the first `heaps` prove it. Call [`Search::least_heaps_for_proof`] first.
    pub(crate) async fn period_within(&mut self, heaps: usize) -> Fallible<Option<Period>> {
        let last = self.with_sweep(|sweep| sweep.past_origin([0, heaps as i64 - 1])).await?;
        let Some(last) = last.flatten() else { return Ok(None) };
        self.advance_to(last, u64::MAX).await?;
        let mut sweep = self.table.sweep().sweep.write();
        let sweep = sweep.as_mut().expect("it can prove a period");
        sweep.try_to_prove(&mut self.table)?;
        Ok(sweep.period())
    }

    /// A move from the state with this key to a position of this value, if a proved period shows one.
    pub(crate) async fn move_by_period(
        &mut self,
        key: &[u8],
        value: u64,
    ) -> Fallible<Option<Parts>> {
        let (Some(state), Ok(value)) = (self.state_for_sweep(key), u32::try_from(value)) else {
            return Ok(None);
        };
        let find = |sweep: &Sweep| {
            if sweep.covers(state) { sweep.move_to_value(state.point[1], value) } else { None }
        };
        Ok(self.with_sweep(find).await?.flatten())
    }
}
