//! Decides when a sweep takes over from the search, and runs it in slices.
//!
//! A sweep values every state below the wanted one, and a search may need very few of them. So the
//! search goes first, and a sweep starts only when it would take at most [`HEAD_START`] times the
//! work that searches of this game have done so far. That estimate can be far too low, so a sweep
//! that gets [`LONGEST_LEAD`] times ahead waits for the search. Both margins shrink where the moves
//! show that play skips most states.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::{RwLockReadGuard, RwLockWriteGuard};

use crate::sweep::{BYTES_PER_STATE, SharedSweep, Sweep};
use crate::values::TableView;
use crate::{
    Fuel, Game, Goal, IntegerState, LARGEST_HEAP, NoShape, Parts, Period, Point, STEPS_PER_PAUSE,
    Stop,
};

const HEAD_START: u64 = 16;
const LONGEST_LEAD: u64 = 64;
/// A sweep is at least so many times as fast for each state, so it may value as many needless ones.
const HARMLESS_SPACING: u64 = 4;
/// A search that holds more than this share of the room waits for the sweep instead.
const ROOM_PER_STACK: usize = 4;
/// A game that has taken less work than this is not examined at all.
const LEAST_EFFORT: u64 = 20_000;
/// A search this deep is unlikely to end before a proof does.
const DEEP_SEARCH: usize = 20_000;
const LARGEST_PAIR: Point = [1 << 24; 2];
/// How long a worker waits for another's slice, before it lets its own case pause.
const LONGEST_WAIT: Duration = Duration::from_micros(300);

/// One search's use of the sweep of its game.
pub struct Shortcut<'a> {
    pub(crate) table: TableView<'a>,
    pub(crate) sweep: &'a SharedSweep,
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

impl<'a> Shortcut<'a> {
    pub(crate) fn add_effort(&self, steps: u64) {
        self.sweep.effort.fetch_add(steps, Relaxed);
    }

    /// Whether a sweep of the game can take over some day.
    pub(crate) fn has_shape(&self) -> bool {
        self.sweep
            .sweep
            .try_read()
            .is_none_or(|sweep| sweep.as_ref().is_some_and(|it| it.can_go_on()))
    }

    /// Whether a sweep to `state` is possible, and fits in memory.
    pub(crate) fn can_reach(&self, state: IntegerState) -> bool {
        self.sweep.sweep.try_read().is_none_or(|sweep| {
            let plan =
                sweep.as_ref().filter(|it| it.covers(state)).and_then(|it| it.plan(state.point));
            plan.is_some_and(|plan| self.has_room_for(plan.states))
        })
    }

    /// How many of the `keys` have a value from the sweep, counted from the first, and their xor.
    #[inline]
    pub(crate) fn swept_prefix<'k>(
        &mut self,
        keys: impl Iterator<Item = &'k [u8]>,
    ) -> (usize, u32) {
        let guard = self.sweep.sweep.try_read();
        let Some(sweep) = guard.as_ref().and_then(|sweep| sweep.as_ref()) else { return (0, 0) };
        let values = keys.map_while(|key| sweep.value(IntegerState::of(key)?));
        let (count, total) =
            values.fold((0, 0), |(count, total), value| (count + 1, total ^ value));
        self.table.count_hits(count);
        (count, total)
    }

    /// The value of `state`, if a sweep is worth its work by now. `stack` is the depth of the search
    /// so far, and its memory.
    pub(crate) fn value(
        &mut self,
        game: &mut impl Game,
        state: IntegerState,
        stack: (usize, usize),
    ) -> Result<Option<u32>, Stop> {
        if self.sweep.effort.load(Relaxed) < LEAST_EFFORT {
            return Ok(None);
        }
        loop {
            let next = self.next_for(self.read(game.fuel())?.as_deref(), state, stack);
            match next {
                Next::Use(value) => {
                    self.table.count_hits(usize::from(stack.0 == 0));
                    return Ok(Some(value));
                }
                Next::FindShape(heaps) if self.find_shape(game, state, heaps)? => {}
                Next::Search | Next::FindShape(_) => return Ok(None),
                Next::SweepTo(target, most_spent) => {
                    self.advance_to(game.fuel(), target, most_spent)?
                }
            }
        }
    }

    fn next_for(
        &self,
        sweep: Option<&Sweep>,
        state: IntegerState,
        (depth, stack_bytes): (usize, usize),
    ) -> Next {
        let SharedSweep { effort, effort_for_shape, .. } = self.sweep;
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
        let room = self.table.room().saturating_sub(bytes_for(plan.states));
        let is_crowded = stack_bytes > room / ROOM_PER_STACK;
        let waste =
            if is_crowded { 1 } else { (plan.spacing / HARMLESS_SPACING).clamp(1, HEAD_START) };
        let is_worth_it = plan.steps / (HEAD_START / waste) <= effort
            || (sweep.can_prove_period() && depth >= DEEP_SEARCH);
        let most_spent = if sweep.can_prove_period() || is_crowded {
            u64::MAX
        } else {
            effort.saturating_mul(LONGEST_LEAD / waste)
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
    fn find_shape(
        &mut self,
        game: &mut impl Game,
        state: IntegerState,
        heaps: Option<usize>,
    ) -> Result<bool, Stop> {
        let SharedSweep { effort, effort_for_shape, .. } = self.sweep;
        let effort = effort.load(Relaxed);
        let steps = usize::try_from(2 * effort).unwrap_or(usize::MAX);
        let mut found = match heaps {
            _ if state.is_pair => self.install_shape(game, LARGEST_PAIR, steps)?,
            None => self.install_shape(game, [0, LARGEST_HEAP], steps)?,
            Some(_) => Err(NoShape::Unsupported),
        };
        // A loop that is not linear, such as one over the squares, can still be written out so far.
        if !state.is_pair && found == Err(NoShape::Unsupported) {
            let (heap, known) = (state.point[1], heaps.unwrap_or(0));
            found = if self.has_room_for((heap as u64).saturating_sub(known as u64)) {
                self.install_shape(game, [0, heap.max(2 * known as i64) + 256], steps)?
            } else {
                Err(NoShape::OutOfSteps)
            };
        }
        let is_covered = found.is_ok()
            && self.read(game.fuel())?.as_ref().is_some_and(|sweep| sweep.covers(state));
        match found {
            Ok(()) if is_covered => {}
            Err(NoShape::Unsupported) => effort_for_shape.store(u64::MAX, Relaxed),
            _ => effort_for_shape.store(2 * effort, Relaxed),
        }
        Ok(is_covered)
    }

    /// Finds the shape up to `largest`, and gives it to the sweep.
    fn install_shape(
        &mut self,
        game: &mut impl Game,
        largest: Point,
        steps: usize,
    ) -> Result<Result<(), NoShape>, Stop> {
        let is_misere = game.play().goal == Goal::Misere;
        let shape = match game.shape(largest, steps)? {
            // In misère play the value of a sum does not follow from those of its parts.
            Ok(shape) if is_misere && shape.has_sums => return Ok(Err(NoShape::Unsupported)),
            Ok(shape) => shape,
            Err(why) => return Ok(Err(why)),
        };
        self.table.pay(size_of::<Sweep>() + shape.bytes)?;
        match &mut *self.write(game.fuel())? {
            Some(sweep) => sweep.widen(shape),
            none => *none = Some(Box::new(Sweep::new(shape, is_misere))),
        }
        Ok(Ok(()))
    }

    fn advance_to(&mut self, fuel: &Fuel, target: Point, most_spent: u64) -> Result<(), Stop> {
        loop {
            // To hand the sweep over after every slice would be slower than one worker alone.
            if self.sweep.sweep.is_locked_exclusive() {
                fuel.allowance().wait()?;
            }
            let mut guard = self.write(fuel)?;
            let sweep = guard.as_mut().expect("it has made the plan");
            let (steps, has_ended) = sweep.advance(target, STEPS_PER_PAUSE, &mut self.table)?;
            sweep.spent += steps as u64;
            let is_done = has_ended || sweep.spent >= most_spent;
            drop(guard);
            fuel.count(steps);
            if fuel.is_pause_due() {
                self.table.pause(fuel)?;
            }
            if is_done {
                return Ok(());
            }
        }
    }

    fn read(&self, fuel: &Fuel) -> Result<RwLockReadGuard<'a, Option<Box<Sweep>>>, Stop> {
        self.patiently(fuel, || self.sweep.sweep.try_read_for(LONGEST_WAIT))
    }

    fn write(&self, fuel: &Fuel) -> Result<RwLockWriteGuard<'a, Option<Box<Sweep>>>, Stop> {
        self.patiently(fuel, || self.sweep.sweep.try_write_for(LONGEST_WAIT))
    }

    /// Each failed attempt counts as the work between two pauses.
    fn patiently<T>(&self, fuel: &Fuel, lock: impl Fn() -> Option<T>) -> Result<T, Stop> {
        loop {
            if let Some(guard) = lock() {
                return Ok(guard);
            }
            fuel.count(STEPS_PER_PAUSE);
            self.table.pause(fuel)?;
        }
    }

    /// Says how far the proof of a period has come, if one would answer `state`.
    pub(crate) fn missing_proof(&self, state: IntegerState) -> Option<String> {
        let guard = self.sweep.sweep.try_read_for(LONGEST_WAIT)?;
        let sweep = guard.as_ref().filter(|sweep| sweep.can_prove_period() && !state.is_pair)?;
        let heaps = sweep.heap_count();
        Some(if sweep.covers(state) {
            format!("a proved period would answer it, but the first {heaps} heaps prove none")
        } else {
            "a proved period answers only heaps up to 2^60".to_owned()
        })
    }

    /// If the states are heaps whose period can be proved: a count of heaps that any proof needs.
    pub fn least_heaps_for_proof(&mut self, game: &mut impl Game) -> Result<Option<u64>, Stop> {
        let _ = self.install_shape(game, [0, LARGEST_HEAP], usize::MAX)?;
        let from_zero =
            |sweep: &Sweep| Some(sweep.least_heaps_for_proof()? + sweep.shape().origin[1] as u64);
        Ok(self.read(game.fuel())?.as_deref().and_then(from_zero))
    }

    /// False once the sweep has ended at a heap that it cannot value.
    pub fn can_prove_period(&self, fuel: &Fuel) -> Result<bool, Stop> {
        Ok(self.read(fuel)?.as_deref().is_some_and(Sweep::can_prove_period))
    }

    /// The period, if the first `heaps` prove it. Call [`Shortcut::least_heaps_for_proof`] first.
    pub fn period_within(&mut self, fuel: &Fuel, heaps: usize) -> Result<Option<Period>, Stop> {
        let last =
            self.read(fuel)?.as_ref().and_then(|sweep| sweep.past_origin([0, heaps as i64 - 1]));
        let Some(last) = last else { return Ok(None) };
        self.advance_to(fuel, last, u64::MAX)?;
        let mut sweep = self.write(fuel)?;
        let sweep = sweep.as_mut().expect("it can prove a period");
        sweep.try_to_prove(&mut self.table)?;
        Ok(sweep.period())
    }

    /// A move from `heap` to a position of this value, if a proved period shows one.
    pub fn move_by_period(
        &self,
        fuel: &Fuel,
        heap: IntegerState,
        value: u32,
    ) -> Result<Option<Parts>, Stop> {
        let sweep = self.read(fuel)?;
        let sweep = sweep.as_ref().filter(|sweep| sweep.covers(heap));
        Ok(sweep.and_then(|sweep| sweep.move_to_value(heap.point[1], value)))
    }
}
