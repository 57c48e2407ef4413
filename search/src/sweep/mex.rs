//! The value of one state: the least that none of its moves leads to.

use crate::{MoveRun, Point, Shape};

use super::grid::Grid;
use super::lines::{self, Lines};
use super::marks::Marks;
use super::no_value::NoValue;
use super::splits::{self, Splits};
use crate::values::TableView;

/// The work of any state, and of each family of moves, in steps of the interpreter.
const STATE_STEPS: usize = 4;
const FAMILY_STEPS: usize = 6;
/// A sweep cannot pause within a state.
const MOST_STEPS_PER_STATE: usize = 50_000_000;

pub(super) struct Mex {
    is_misere: bool,
    runs: Vec<MoveRun>,
    marks: Marks,
    lines: Lines,
    splits: Splits,
    /// The work that was done since this was last reset.
    pub(super) steps: usize,
}

/// What a state takes if all shortcuts work well.
pub(super) fn least_steps(shape: &Shape, state: Point) -> u64 {
    let mut runs = Vec::new();
    (shape.find_runs)(state, &mut runs);
    let of_run = |run: &MoveRun| match run.parts() {
        [slide] if lines::suit(slide, run.len, 0) => 0,
        [first, second] if splits::suit([first, second], run.len, 0) => {
            run.len.min(2_000) as u64 / 8
        }
        _ => run.len as u64 / 2,
    };
    let fixed = STATE_STEPS + FAMILY_STEPS * shape.family_count + shape.takes.len() / 8;
    runs.iter().map(of_run).fold(fixed as u64, u64::saturating_add)
}

impl Mex {
    pub(super) fn new(is_misere: bool) -> Self {
        let (runs, marks, lines) = Default::default();
        Self { is_misere, runs, marks, lines, splits: Splits::new(), steps: 0 }
    }

    /// For a new shape, whose families have other numbers.
    pub(super) fn forget_families(&mut self) {
        self.lines = Lines::default();
    }

    /// The value of `Sum()`, and of a state without moves.
    #[inline]
    pub(super) fn value_of_nothing(&self) -> u32 {
        u32::from(self.is_misere)
    }

    #[inline]
    pub(super) fn of(
        &mut self,
        state: Point,
        shape: &Shape,
        grid: &Grid,
        table: &mut TableView,
    ) -> Result<u32, NoValue> {
        if !(shape.find_runs)(state, &mut self.runs) {
            return Err(NoValue::Unsuitable);
        }
        self.marks.clear(grid.largest_value(), table)?;
        self.lines.begin_state();
        self.splits.begin_state();
        let take_count = self.mark_takes(shape, grid.heaps());
        if take_count == 0 && self.runs.is_empty() {
            self.steps += STATE_STEPS + FAMILY_STEPS * shape.family_count;
            return Ok(self.value_of_nothing());
        }
        let mut steps = STATE_STEPS + FAMILY_STEPS * shape.family_count + take_count / 4;
        for index in 0..self.runs.len() {
            steps += self.add_run(index, grid, table)?;
            if steps > MOST_STEPS_PER_STATE {
                return Err(NoValue::Unsuitable);
            }
        }
        self.steps += steps;
        let value = self.first_missing();
        Ok(if self.is_misere { value.min(1) } else { value })
    }

    /// Marks the takes of the heap that follows `heaps`, and returns how many there are.
    /// Inlined into the sweep, this loop is a fifth slower.
    #[inline(never)]
    fn mark_takes(&mut self, shape: &Shape, heaps: &[u32]) -> usize {
        let count = shape.takes.partition_point(|take| take.least_heap <= heaps.len());
        self.marks.insert_for_each(&shape.takes[..count], |take| heaps[heaps.len() - take.amount]);
        count
    }

    /// Returns the steps.
    #[inline]
    fn add_run(
        &mut self,
        index: usize,
        grid: &Grid,
        table: &mut TableView,
    ) -> Result<usize, NoValue> {
        let (run, largest) = (&self.runs[index], grid.largest_value());
        match run.parts() {
            [] => {
                self.marks.insert(self.value_of_nothing());
                Ok(0)
            }
            [slide]
                if lines::suit(slide, run.len, largest)
                    || lines::suit(slide, run.len, 0)
                        && lines::suit(
                            slide,
                            run.len,
                            lines::value_at_ends(slide, run.len, grid),
                        ) =>
            {
                self.lines.see((run.family, slide, run.len), grid, table)
            }
            [first, second] if splits::suit([first, second], run.len, largest) => {
                self.splits.add(([first, second], run.len), grid.heaps(), &mut self.marks, table)
            }
            parts => {
                for index in 0..run.len {
                    let mut total = 0;
                    for point in parts.iter().map(|part| part.at(index)) {
                        total ^= grid.get(point).ok_or(NoValue::Unknown(point))?;
                    }
                    self.marks.insert(total);
                }
                Ok(run.len as usize * parts.len())
            }
        }
    }

    #[inline]
    fn first_missing(&mut self) -> u32 {
        let mut value = 0;
        loop {
            value = self.marks.first_missing(value);
            if self.lines.are_seen() {
                value = self.lines.first_missing(value, &mut self.steps);
                if self.marks.contains(value) {
                    continue;
                }
            }
            if !self.splits.make(value, &mut self.marks, &mut self.steps) {
                return value;
            }
            value += 1;
        }
    }
}
