//! A sweep values every state of a game of one or two integers, from the smallest up, by the
//! [`Shape`] of its moves, and without calling the game.
//!
//! A state gets a value only if all its moves lead to states that have one, and the game cannot
//! fail in it. So a search from that state would find the same value. docs/algorithms.md explains
//! each shortcut.
//!
//! Inside this module, states count from the shape's `origin`.

mod grid;
mod line;
mod lines;
mod marks;
mod mex;
mod no_value;
mod order;
mod period;
mod rare;
mod shared;
mod spacing;
mod splits;
mod xors;

use self::grid::Grid;
use self::mex::Mex;
use self::no_value::NoValue;
use self::order::Order;
use crate::values::TableView;
use crate::{IntegerState, Parts, Point, Shape, Stop};

pub use self::period::Period;
pub(crate) use self::shared::SharedSweep;

/// A value, with its copy for splits and its share of a proof.
pub(super) const BYTES_PER_STATE: u64 = 12;
/// A sweep of heaps goes this far past the one that is wanted, since the next are often wanted too.
const SPARE_HEAPS: i64 = 64;
const FIRST_PROOF_HEAPS: usize = 64;
const PROOF_STEPS_PER_HEAP: usize = 2;

/// What the next stretch of a sweep would take.
pub(super) struct Plan {
    /// Where it ends. That is short of the wanted state if a period may be proved on the way.
    pub(super) target: Point,
    pub(super) states: u64,
    /// This is on the low side.
    pub(super) steps: u64,
    /// About how many of those states there are for each that a search would need.
    pub(super) spacing: u64,
}

pub(crate) struct Sweep {
    is_pair: bool,
    shape: Shape,

    grid: Grid,
    mex: Mex,
    /// Nothing once a state has been met that can get no value.
    order: Option<Order>,
    period: Option<Period>,
    /// How many heaps the last attempt at a proof has seen.
    heaps_tried: usize,
    /// The steps that all its values have taken.
    pub(super) spent: u64,
}

impl Sweep {
    pub(super) fn new(shape: Shape, is_misere: bool) -> Self {
        Self {
            is_pair: shape.largest[0] > 0,

            mex: Mex::new(is_misere),
            shape,
            grid: Grid::default(),
            order: Some(Order::Rows),
            period: None,
            heaps_tried: 0,
            spent: 0,
        }
    }

    pub(super) fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether its shape describes `state`.
    #[inline]
    pub(super) fn covers(&self, state: IntegerState) -> bool {
        let ([a, b], [most_a, most_b]) = (state.point, self.shape.largest);
        state.is_pair == self.is_pair && a <= most_a && b <= most_b
    }

    /// Goes on with `shape`, if that describes more heaps of the same game.
    pub(super) fn widen(&mut self, shape: Shape) {
        let is_wider = shape.largest[0] == 0 && shape.largest[1] > self.shape.largest[1];
        if !self.is_pair && is_wider && shape.origin == self.shape.origin {
            self.mex.forget_families();
            self.shape = shape;
        }
    }

    pub(super) fn can_go_on(&self) -> bool {
        self.order.is_some()
    }

    pub(super) fn can_prove_period(&self) -> bool {
        self.shape.reach.is_some() && self.order.is_some()
    }

    pub(super) fn least_heaps_for_proof(&self) -> Option<u64> {
        Some(self.shape.reach?.repeats_needed(0, 1))
    }

    pub(super) fn period(&self) -> Option<Period> {
        let Period { preperiod, period } = self.period?;
        Some(Period { preperiod: preperiod + self.shape.origin[1] as usize, period })
    }

    /// Nothing if `point` lies below the origin.
    #[inline]
    pub(super) fn past_origin(&self, [a, b]: Point) -> Option<Point> {
        let [least_a, least_b] = self.shape.origin;
        if a >= least_a && b >= least_b { Some([a - least_a, b - least_b]) } else { None }
    }

    /// How many heaps have been valued one by one.
    pub(super) fn heap_count(&self) -> usize {
        self.grid.heaps().len()
    }

    /// The Grundy value. In misère play: 1 if the mover wins, otherwise 0.
    #[inline]
    pub(super) fn value(&self, state: IntegerState) -> Option<u32> {
        if self.covers(state) { self.value_at(self.past_origin(state.point)?) } else { None }
    }

    #[inline]
    fn value_at(&self, point: Point) -> Option<u32> {
        self.grid.get(point).or_else(|| Some(self.grid.heaps()[self.period?.first_like(point[1])]))
    }

    /// The next stretch towards a state that it covers and has no value for.
    pub(super) fn plan(&self, wanted: Point) -> Option<Plan> {
        let (order, wanted) = (self.order?, self.past_origin(wanted)?);
        let mut target = wanted;
        if let Some(least) = self.least_heaps_for_proof() {
            let least = least.saturating_mul(2).min(wanted[1] as u64) as i64;
            target[1] = wanted[1].min(least.max(2 * self.heap_count() as i64 + SPARE_HEAPS));
        }
        if !self.is_pair {
            target[1] = (target[1] + SPARE_HEAPS).min(self.shape.largest[1]);
        }
        let states = order.missing_states(&self.grid, target, self.shape.largest)?;
        let steps = states.saturating_mul(mex::least_steps(&self.shape, target));
        Some(Plan { target, states, steps, spacing: spacing::spacing(&self.shape, wanted) })
    }

    /// Values states for about `steps`, and returns how many steps that took. Also says whether the
    /// plan is at its end: `target` has a value, or will get none this way.
    pub(super) fn advance(
        &mut self,
        target: Point,
        steps: usize,
        table: &mut TableView,
    ) -> Result<(usize, bool), Stop> {
        let Some(order) = &mut self.order else { return Ok((0, true)) };
        if self.period.is_some()
            || order.missing_states(&self.grid, target, self.shape.largest).is_none()
        {
            return Ok((0, true));
        }
        let mut next = order.first_missing(&self.grid, target);
        self.mex.steps = 0;
        while let Some(state) = next.filter(|_| self.mex.steps < steps) {
            match self.mex.of(state, &self.shape, &self.grid, table) {
                Ok(value) => self.grid.push(state[0] as usize, value, table)?,
                Err(stop) => {
                    self.order = match stop {
                        NoValue::NoMemory(fault) => return Err(fault),
                        NoValue::Unknown(after) if self.is_pair => order.next_with(after, state),
                        NoValue::Unknown(_) | NoValue::Unsuitable => None,
                    };
                    return Ok((self.mex.steps, true));
                }
            }
            table.count_search(true);
            next = order.after(state, &self.grid, target);
        }
        let is_proof_due = self.heap_count() >= (self.heaps_tried / 8 * 9).max(FIRST_PROOF_HEAPS);
        let proof_steps = if is_proof_due { self.try_to_prove(table)? } else { 0 };
        Ok((self.mex.steps + proof_steps, next.is_none() || self.period.is_some()))
    }

    /// Looks for a period that the values so far prove, and returns how many steps that took.
    pub(super) fn try_to_prove(&mut self, table: &mut TableView) -> Result<usize, Stop> {
        let heaps = self.grid.heaps();
        let steps = heaps.len() * PROOF_STEPS_PER_HEAP;
        let is_new = self.period.is_none() && heaps.len() > self.heaps_tried;
        let Some(reach) = self.shape.reach.filter(|_| is_new && table.allows_operation(steps))
        else {
            return Ok(0);
        };
        let _scratch = table.lend(size_of_val(heaps))?;
        (self.period, self.heaps_tried) = (Period::proved_by(heaps, reach), heaps.len());
        Ok(steps)
    }

    /// A move from `heap` to a position of this value. Nothing unless a period is proved.
    pub(super) fn move_to_value(&self, heap: i64, value: u32) -> Option<Parts> {
        let (Period { preperiod, period }, [_, heap]) =
            (self.period?, self.past_origin([0, heap])?);
        let takes = self.shape.takes.iter().filter(|take| take.least_heap as i64 <= heap);
        let after_takes = takes.map(|take| vec![heap - take.amount as i64]);
        let mut runs = Vec::new();
        (self.shape.find_runs)([0, heap], &mut runs);
        // In the middle of a run both parts are past the preperiod, so its values repeat there.
        let end = (preperiod + period) as i64;
        let after_runs = runs.iter().flat_map(|run| {
            let indices = (0..run.len.min(end)).chain((run.len - end).max(end)..run.len);
            indices.map(|index| run.parts().iter().map(|part| part.at(index)[1]).collect())
        });
        let found = after_takes.chain(after_runs).find(|heaps: &Vec<i64>| {
            let total =
                heaps.iter().try_fold(0, |all, &heap| Some(all ^ self.value_at([0, heap])?));
            !heaps.is_empty() && total == Some(value)
                || heaps.is_empty() && value == self.mex.value_of_nothing()
        })?;
        let mut parts = Parts::default();
        for heap in found {
            parts.push_integers(&[heap + self.shape.origin[1]]);
        }
        Some(parts)
    }
}
