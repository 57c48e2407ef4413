//! Fills an array of values with compiled code.

use perfectplay_search::{Array, ArrayPlan};

use crate::layout::{CELLS, COORDINATES, NEXT_CELL, VALUES};
use crate::sandbox::Sandbox;
use crate::sweep::{NO_GRUNDY, NO_SCORE, first_moving_axis};
use crate::{Compiled, Library, Purpose, Word};

/// The most states of one call. Each gets its share of the call's fuel, or more.
const MOST_STATES: u64 = 2_048;

/// Runs code that was made for [`Purpose::Sweeping`], and holds its values.
pub struct NativeSweeper {
    sandbox: Sandbox,
    plan: ArrayPlan,
    /// No call passes a multiple of so many states.
    period: u64,
    bytes: usize,
}

impl NativeSweeper {
    /// It counts as holding `bytes`. Nothing if the machine refuses its memory.
    pub fn new(compiled: &Compiled, library: Box<dyn Library>, bytes: usize) -> Option<Self> {
        let Purpose::Sweeping(plan) = compiled.purpose.clone() else { return None };
        let axis = plan.region.axes[first_moving_axis(&plan.region)];
        let (sandbox, period) =
            (Sandbox::new(compiled, library)?, (axis.size * axis.stride) as u64);
        Some(Self { sandbox, plan, period, bytes })
    }
}

impl Array for NativeSweeper {
    fn fill(&mut self, first: u64, most: u64) -> Option<(u64, usize)> {
        let count = most.min(self.period - first % self.period).min(MOST_STATES);
        let mut arena = self.sandbox.arena();
        for axis in &self.plan.region.axes {
            let value = axis.value_at(first as i64 / axis.stride % axis.size);
            arena.store(COORDINATES + 8 * axis.field, Word::of_integer(value)?)?;
        }
        let (steps, arena) =
            self.sandbox.run((first as i64, 0, VALUES as i64, (first + count) as i64))?;
        // A call that runs out of fuel leaves its state to the next call.
        let done = (arena.load(NEXT_CELL)?.0 as u64).checked_sub(first).filter(|&done| done > 0)?;
        Some((done, steps))
    }

    fn value(&self, state: u64) -> Option<i64> {
        let place = self.plan.mask().map_or(state, |mask| state & mask) as usize;
        let cell = self.cells().get(place * self.plan.cell_bytes()..)?;
        match self.plan.stuck {
            Some(_) => Some(i64::from_le_bytes(*cell.first_chunk()?))
                .filter(|&it| it != NO_SCORE)
                .map(|it| it / 2),
            None => {
                Some(u16::from_le_bytes(*cell.first_chunk()?).into()).filter(|&it| it != NO_GRUNDY)
            }
        }
    }

    fn cells(&self) -> &[u8] {
        &self.sandbox.memory()[CELLS..][..self.plan.bytes()]
    }

    fn start_from(&mut self, cells: &[u8]) {
        self.sandbox.arena().memory[CELLS..][..cells.len()].copy_from_slice(cells);
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
