//! The code that values one state after another, each from the cells of those before it.
//!
//! A cell holds twice a score or an outcome in 8 bytes, or a Grundy value in 2. A state for which the
//! code fails gets no value, and neither does any state with a move to it.

use perfectplay_search::{ArrayPlan, Axis, Region};

use crate::Calc::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, Subtract, TrailingZeros, Xor};
use crate::frame::{FIRST_VALUE, FUEL_NOW, STATE, TALLY, TOP};
use crate::instruction::{FIRST_COORDINATE, Instruction};
use crate::layout::{CELLS, COORDINATES, MOVES, NEXT_CELL};
use crate::{Block, Bounds, Code, Frame, Local, Operand, Purpose, Routine, Test};

/// One call runs through the fastest axes, until they have so many states.
const LEAST_STATES: i64 = 512;
/// The cells of states that have no value.
pub(crate) const NO_SCORE: i64 = 1;
pub(crate) const NO_GRUNDY: i64 = 0xffff;
/// Twice the largest score, and the most points of a move.
const MOST_SCORE: i64 = 1 << 61;

/// What follows a move in a sweep. A state is the word of each of its integers.
pub enum Follow {
    /// The other player moves in the sum of these states. Only a Grundy value allows any but one.
    Other(Vec<Vec<Operand>>),
    /// The mover goes on in this state.
    Again(Vec<Operand>),
    /// The game ends.
    End,
}

/// The index of the slowest axis that changes within one call.
pub(crate) fn first_moving_axis(region: &Region) -> usize {
    region.axes.iter().rposition(|axis| axis.size * axis.stride >= LEAST_STATES).unwrap_or(0)
}

fn coordinate(axis: &Axis) -> Local {
    Local(FIRST_COORDINATE + axis.field as u32)
}

impl Frame {
    /// Starts a function. The body is to be written to the current block of its code.
    pub fn new(purpose: Purpose) -> (Self, Code) {
        let (frame, mut code) = Self::empty(purpose);
        match &frame.purpose {
            Purpose::Listing => frame.write_listing(&mut code),
            Purpose::Sweeping(plan) => frame.write_sweep(&mut code, plan),
        }
        code.write_to(Block(0));
        (frame, code)
    }

    /// Twice an integer of the state that is being swept.
    pub fn coordinate(axis: &Axis) -> Operand {
        coordinate(axis).into()
    }

    fn write_sweep(&self, code: &mut Code, plan: &ArrayPlan) {
        code.add_to(self.first);
        for axis in &plan.region.axes {
            let value = code.load((COORDINATES as i64).into(), 8 * axis.field as u32);
            code.assign([(coordinate(axis), value)]);
        }
        code.add_to(self.before);
        // The values of the last state are freed here, so they must be paid for here.
        let bytes = code.calc(Subtract, TOP, FIRST_VALUE);
        let fuel = code.calc(Subtract, FUEL_NOW, bytes);
        code.assign([(TOP, FIRST_VALUE.into()), (FUEL_NOW, fuel)]);
        code.push(Instruction::LeaveIf(Test::Less.of(FUEL_NOW, 0)));
        code.assign([(TALLY, plan.stuck.map_or(0, |_| i64::MIN).into())]);
        code.add_to(self.on_failure);
        code.assign([(TALLY, plan.stuck.map_or(NO_GRUNDY, |_| NO_SCORE).into())]);
        code.add_to(self.last);
        code.store((NEXT_CELL as i64).into(), 0, STATE.into());

        code.add_to(self.on_success);
        let value = match plan.stuck {
            Some(stuck) => {
                let offset = code.calc(Add, TALLY, MOST_SCORE);
                let other = |code: &mut Code| {
                    code.select(Test::Equal.of(TALLY, i64::MIN), 2 * stuck, NO_SCORE)
                };
                code.either(Test::Below.of(offset, 2 * MOST_SCORE), |_| TALLY.into(), other)
            }
            None => {
                let small = |code: &mut Code| {
                    let missing = code.calc(Xor, TALLY, -1);
                    code.calc(TrailingZeros, missing, 0)
                };
                let large = |code: &mut Code| {
                    let stamp = code.calc(Add, STATE, 1);
                    let word = code.call(Routine::LeastMissing as u32, &[stamp]);
                    code.calc(ShiftRight, word, 1)
                };
                code.either(Test::NotEqual.of(TALLY, -1), small, large)
            }
        };
        code.assign([(TALLY, value)]);

        code.add_to(self.after);
        let address = code.cell_address(plan, STATE.into());
        code.push(Instruction::Store(address, CELLS as u32, plan.cell_bytes() as u8, TALLY.into()));
        let mut changes = vec![(STATE, code.calc(Add, STATE, 1))];
        let (moving, mut carry) =
            (&plan.region.axes[first_moving_axis(&plan.region)..], Operand::Constant(1));
        for (index, axis) in moving.iter().enumerate().rev() {
            let step = code.calc(Multiply, carry, 2 * axis.step);
            let mut value = code.calc(Add, coordinate(axis), step);
            if index > 0 {
                let is_past = Test::Equal.of(value, 2 * axis.value_at(axis.size));
                (carry, value) =
                    (code.select(is_past, 1, 0), code.select(is_past, 2 * axis.first, value));
            }
            changes.push((coordinate(axis), value));
        }
        code.assign(changes);
        for axis in &plan.region.axes {
            code.declare(
                coordinate(axis),
                Bounds::new(2 * axis.least(), 2 * (axis.least() + axis.size - 1)),
            );
        }
    }
}

impl Code {
    /// How far past the first the cell of the state with this number is.
    fn cell_address(&mut self, plan: &ArrayPlan, number: Operand) -> Operand {
        let place = plan.mask().map_or(number, |mask| self.calc(And, number, mask as i64));
        self.calc(ShiftLeft, place, i64::from(plan.cell_bytes().ilog2()))
    }

    /// The cell of an earlier state. The code fails for any other.
    fn cell_of(&mut self, plan: &ArrayPlan, fields: &[Operand]) -> Operand {
        let mut back = Operand::Constant(0);
        for axis in &plan.region.axes {
            let (field, least) = (fields[axis.field], 2 * axis.least());
            let offset = self.calc(Subtract, field, least);
            self.require(Test::Below.of(offset, 2 * axis.size - 1));
            let field = self.within(field, Bounds::new(least, least + 2 * (axis.size - 1)));
            let change = self.calc(Subtract, coordinate(axis), field);
            let steps = self.calc(ShiftRight, change, 1);
            let states = self.calc(Multiply, steps, axis.step * axis.stride);
            back = self.calc(Add, back, states);
        }
        let skipped = self.calc(Subtract, back, 1);
        self.require(Test::Below.of(skipped, plan.len as i64));
        let number = self.calc(Subtract, STATE, back);
        let address = self.cell_address(plan, number);
        self.load_part(address, CELLS as u32, plan.cell_bytes() as u8)
    }

    fn score_of(&mut self, plan: &ArrayPlan, fields: &[Operand]) -> Operand {
        let cell = self.cell_of(plan, fields);
        self.require(Test::NotEqual.of(cell, NO_SCORE));
        cell
    }

    /// Counts a move. `points` is twice what it brings the mover beside the states that follow it.
    /// Returns whether the sweep can take such a move.
    pub fn add_swept(&mut self, plan: &ArrayPlan, points: Operand, follow: Follow) -> bool {
        let reply = match (plan.stuck, &follow) {
            (None, Follow::Other(parts)) => {
                self.add_grundy(plan, parts);
                return true;
            }
            (Some(_), Follow::Other(parts)) if let [only] = &parts[..] => {
                Some((Subtract, self.score_of(plan, only)))
            }
            (Some(stuck), Follow::Other(parts)) if parts.is_empty() => {
                Some((Subtract, (2 * stuck).into()))
            }
            (Some(_), Follow::Again(state)) => Some((Add, self.score_of(plan, state))),
            (Some(_), Follow::End) => None,
            _ => return false,
        };
        let offset = self.calc(Add, points, MOST_SCORE);
        self.require(Test::Below.of(offset, 2 * MOST_SCORE));
        let worth = reply.map_or(points, |(calc, reply)| self.calc(calc, points, reply));
        let best = self.select(Test::Less.of(TALLY, worth), worth, TALLY);
        self.assign([(TALLY, best)]);
        true
    }

    fn add_grundy(&mut self, plan: &ArrayPlan, parts: &[Vec<Operand>]) {
        let mut xor = Operand::Constant(0);
        for part in parts {
            let cell = self.cell_of(plan, part);
            if parts.len() > 1 {
                self.require(Test::NotEqual.of(cell, NO_GRUNDY));
            }
            xor = self.calc(Xor, xor, cell);
        }
        let small = |code: &mut Self| {
            let bit = code.calc(ShiftLeft, 1, xor);
            code.calc(Or, TALLY, bit)
        };
        let large = |code: &mut Self| {
            code.require(Test::NotEqual.of(xor, NO_GRUNDY));
            let (offset, stamp) = (code.calc(ShiftLeft, xor, 3), code.calc(Add, STATE, 1));
            code.store(offset, MOVES as u32, stamp);
            TALLY.into()
        };
        let seen = self.either(Test::Below.of(xor, 64), small, large);
        self.assign([(TALLY, seen)]);
    }
}
