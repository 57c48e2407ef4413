//! What surrounds the body of a function: how it gets its state, and where its moves go.
//!
//! The body runs once for each of several states. A function takes four integers: where the first
//! state is, how many bytes the moves of each may take, the address of its first new value, and where
//! the states end. In a listing a state is at an address, and in a sweep at its number.

use perfectplay_search::ArrayPlan;

use crate::instruction::Instruction;
use crate::layout::{FUEL, FUEL_LEFT, MOVES, MOVES_END, VALUES_END, VALUES_LIMIT};
use crate::{Block, Calc, Code, Local, Operand, Test};

pub(crate) const STATE: Local = Local(0);
const MOVE_ROOM: Local = Local(1);
pub(crate) const FIRST_VALUE: Local = Local(2);
pub(crate) const LIMIT: Local = Local(3);
pub(crate) const TOP: Local = Local(4);
const NEXT_MOVE: Local = Local(5);
pub(crate) const FUEL_NOW: Local = Local(6);
/// It says which entry of a loop is meant, if the loop has several.
pub(crate) const ENTRY: Local = Local(7);
/// How far a copy has come.
pub(crate) const COPIED: Local = Local(8);
/// What the moves of a swept state have come to so far, and in the end its value.
pub(crate) const TALLY: Local = Local(9);
const MOVE_LIMIT: Local = Local(10);

/// What a function is for.
#[derive(Clone, Debug)]
pub enum Purpose {
    /// It lists the moves of one state, as words.
    Listing,
    /// It values many states, from those before them.
    Sweeping(ArrayPlan),
}

/// The blocks around the body, in their order. One of `on_success` and `on_failure` runs after it.
pub struct Frame {
    pub(crate) purpose: Purpose,
    pub(crate) first: Block,
    pub(crate) before: Block,
    pub(crate) on_success: Block,
    pub(crate) on_failure: Block,
    pub(crate) after: Block,
    pub(crate) last: Block,
}

impl Frame {
    /// The code with its first block, which starts the body, and the frame's blocks.
    pub(crate) fn empty(purpose: Purpose) -> (Self, Code) {
        let mut code = Code::default();
        let [_body, first, before, on_success, on_failure, after, last] =
            [(); 7].map(|()| code.new_block());
        code.write_to(first);
        code.assign([(NEXT_MOVE, (MOVES as i64).into()), (FUEL_NOW, FUEL.into())]);
        code.assign([(TOP, FIRST_VALUE.into())]);
        code.write_to(last);
        for (address, local) in [(MOVES_END, NEXT_MOVE), (VALUES_END, TOP), (FUEL_LEFT, FUEL_NOW)] {
            code.store((address as i64).into(), 0, local.into());
        }
        (Self { purpose, first, before, on_success, on_failure, after, last }, code)
    }

    pub(crate) fn write_listing(&self, code: &mut Code) {
        code.add_to(self.before);
        let limit = code.calc(Calc::Add, NEXT_MOVE, MOVE_ROOM);
        code.assign([(MOVE_LIMIT, limit)]);
        // The moves of a listing that has failed have no end.
        code.add_to(self.on_failure);
        code.assign([(NEXT_MOVE, 0.into()), (LIMIT, 0.into())]);
        code.add_to(self.after);
        code.store(STATE.into(), 0, NEXT_MOVE.into());
        let next = code.calc(Calc::Add, STATE, 16);
        code.assign([(STATE, next)]);
    }

    /// What the function is for.
    pub fn purpose(&self) -> &Purpose {
        &self.purpose
    }

    /// The word of the state whose moves are listed.
    pub fn state(code: &mut Code) -> Operand {
        code.load(STATE.into(), 0)
    }

    /// The word of the player who moves.
    pub fn side(code: &mut Code) -> Operand {
        code.load(STATE.into(), 8)
    }
}

impl Code {
    /// The address of so many new bytes. Their count is a multiple of 8, and below 2^40.
    pub fn allocate(&mut self, bytes: impl Into<Operand>) -> Operand {
        let start = self.temporary();
        let top = self.calc(Calc::Add, TOP, bytes);
        self.require(Test::Below.of(top, VALUES_LIMIT as i64));
        self.assign([(start, TOP.into()), (TOP, top)]);
        start.into()
    }

    /// Starts from 0, and has `step` change that for each index below `count`, which is a length.
    pub fn fold(
        &mut self,
        count: Operand,
        step: impl FnOnce(&mut Self, Operand, Operand) -> Operand,
    ) -> Operand {
        let (index, total) = (self.temporary(), self.temporary());
        let cost = self.calc(Calc::ShiftLeft, count, 3);
        let fuel = self.calc(Calc::Subtract, FUEL_NOW, cost);
        self.assign([(index, 0.into()), (total, 0.into()), (FUEL_NOW, fuel)]);
        self.push(Instruction::LeaveIf(Test::Less.of(FUEL_NOW, 0)));
        self.push(Instruction::While(Test::Less.of(index, count)));
        let changes = [
            (total, step(self, total.into(), index.into())),
            (index, self.calc(Calc::Add, index, 1)),
        ];
        self.assign(changes);
        self.push(Instruction::EndLoop);
        total.into()
    }

    /// Lists a move.
    pub fn add_move(&mut self, word: Operand) {
        self.store(NEXT_MOVE.into(), 0, word);
        let next = self.calc(Calc::Add, NEXT_MOVE, 8);
        self.assign([(NEXT_MOVE, next)]);
        self.push(Instruction::DoneIf(Test::NotBelow.of(NEXT_MOVE, MOVE_LIMIT)));
    }
}
