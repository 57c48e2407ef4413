//! The blocks of instructions that a front end writes.

use crate::instruction::{Instruction, RESERVED_LOCALS};
use crate::{Block, Bounds, Calc, Condition, Exit, Local, Operand, Test, Word};

/// The body of a function. It starts at its first block.
#[derive(Default)]
pub struct Code {
    pub(crate) blocks: Vec<(Vec<Instruction>, Exit)>,
    current: usize,
    temporaries: u32,
    /// By the number of a variable. It holds wherever that variable is in use.
    facts: Vec<Fact>,
    /// One more than the number of the last variable in use.
    pub(crate) locals: u32,
}

#[derive(Clone, Copy)]
struct Fact {
    bounds: Bounds,
    /// A fixed variable, and what must be added to it.
    offset: Option<(Local, i64)>,
}

const NO_FACT: Fact = Fact { bounds: Bounds::ANY, offset: None };

impl Code {
    fn fact(&self, operand: Operand) -> Fact {
        match operand {
            Operand::Constant(constant) => {
                Fact { bounds: Bounds::new(constant, constant), offset: None }
            }
            Operand::Local(local) => self.facts.get(local.0 as usize).copied().unwrap_or(NO_FACT),
        }
    }

    /// What is known of the value of `operand`.
    pub fn bounds(&self, operand: Operand) -> Bounds {
        self.fact(operand).bounds
    }

    /// Says what is known of a variable from now on.
    pub fn declare(&mut self, local: Local, bounds: Bounds) {
        self.facts.resize(self.facts.len().max(local.0 as usize + 1), NO_FACT);
        self.facts[local.0 as usize] =
            Fact { bounds, offset: local.is_fixed().then_some((local, 0)) };
    }

    /// A copy of `operand`, which the code has made sure to be within `bounds` here.
    pub fn within(&mut self, operand: Operand, bounds: Bounds) -> Operand {
        let known = self.fact(operand);
        let bounds =
            Bounds::new(bounds.low.max(known.bounds.low), bounds.high.min(known.bounds.high));
        // Bounds that contradict each other are those of code that never runs.
        if bounds == known.bounds || bounds.low > bounds.high {
            return operand;
        }
        let copy = self.temporary();
        self.assign([(copy, operand)]);
        self.facts[copy.0 as usize] = Fact { bounds, ..known };
        copy.into()
    }

    /// Whether a condition holds, if that is known before the code runs.
    pub fn decided(&self, Condition(test, a, b): Condition) -> Option<bool> {
        Bounds::decide(test, self.bounds(a), self.bounds(b))
    }

    /// Whether a calculation is known not to wrap around.
    pub fn fits(&self, calc: Calc, a: Operand, b: Operand) -> bool {
        Bounds::of(calc, self.bounds(a), self.bounds(b)).is_some()
    }

    /// A block with no instruction. It fails unless it is given another end.
    pub fn new_block(&mut self) -> Block {
        self.blocks.push((Vec::new(), Exit::Fail(0)));
        Block(self.blocks.len() - 1)
    }

    /// Empties `block`, and writes to it from now on.
    pub fn write_to(&mut self, block: Block) {
        self.current = block.0;
        self.blocks[block.0].0.clear();
    }

    pub(crate) fn add_to(&mut self, block: Block) {
        self.current = block.0;
    }

    /// Ends the current block.
    pub fn end(&mut self, exit: Exit) {
        self.blocks[self.current].1 = exit;
    }

    /// Says that no result so far is used again, but through a [`Local::lasting`].
    pub fn forget_results(&mut self) {
        self.temporaries = 0;
    }

    /// Lets each jump to a block that only jumps go on at once.
    pub fn shorten_jumps(&mut self) {
        for index in 0..self.blocks.len() {
            // Such blocks may form a cycle.
            let end = |first: Block| {
                (0..8).fold(first, |block, _| self.only_jump(block.0).unwrap_or(block))
            };
            self.blocks[index].1 = match self.blocks[index].1 {
                Exit::Jump(next) => Exit::Jump(end(next)),
                Exit::Branch(condition, yes, no) => Exit::Branch(condition, end(yes), end(no)),
                other => other,
            };
        }
    }

    fn only_jump(&self, block: usize) -> Option<Block> {
        match self.blocks[block] {
            (ref instructions, Exit::Jump(next)) if instructions.is_empty() => Some(next),
            _ => None,
        }
    }

    /// About how many instructions of the machine it will have.
    pub fn size(&self) -> usize {
        let weight = |instruction: &Instruction| match instruction {
            Instruction::Copy(_) | Instruction::Call(..) => 12,
            Instruction::Load(..) | Instruction::Store(..) | Instruction::Require(_) => 2,
            _ => 1,
        };
        let blocks = (0..self.blocks.len()).filter(|&block| self.only_jump(block).is_none());
        blocks.map(|block| 2 + self.blocks[block].0.iter().map(weight).sum::<usize>()).sum()
    }

    pub(crate) fn push(&mut self, instruction: Instruction) {
        self.blocks[self.current].0.push(instruction);
    }

    /// A variable for one result.
    pub fn temporary(&mut self) -> Local {
        let local = Local(RESERVED_LOCALS + 2 * self.temporaries + 1);
        (self.temporaries, self.locals) = (self.temporaries + 1, self.locals.max(local.0 + 1));
        self.declare(local, Bounds::ANY);
        local
    }

    fn define(
        &mut self,
        bounds: Bounds,
        instruction: impl FnOnce(Local) -> Instruction,
    ) -> Operand {
        let local = self.temporary();
        self.declare(local, bounds);
        self.push(instruction(local));
        local.into()
    }

    /// The result of a calculation. It may be one of the operands.
    pub fn calc(&mut self, calc: Calc, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        use Calc::{Add, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        match (calc, a.into(), b.into()) {
            (_, Operand::Constant(a), Operand::Constant(b))
                if let Some(result) = calc.of_constants(a, b) =>
            {
                result.into()
            }
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, only, Operand::Constant(0))
            | (Add | Or | Xor, Operand::Constant(0), only)
            | (Multiply, only, Operand::Constant(1)) => only,
            (_, a, b) => self.calc_anew(calc, a, b),
        }
    }

    fn calc_anew(&mut self, calc: Calc, a: Operand, b: Operand) -> Operand {
        let (first, second) = (self.fact(a), self.fact(b));
        let offset = match (calc, first.offset, second.offset, b) {
            (Calc::Subtract, Some((base, own)), Some((other, less)), _) if base == other => {
                return own.wrapping_sub(less).into();
            }
            (Calc::Add, Some((base, own)), _, Operand::Constant(more)) => {
                Some((base, own.wrapping_add(more)))
            }
            _ => None,
        };
        let (result, bounds) = (self.temporary(), Bounds::of(calc, first.bounds, second.bounds));
        self.facts[result.0 as usize] = Fact { bounds: bounds.unwrap_or(Bounds::ANY), offset };
        self.push(Instruction::Calc(result, calc, a, b));
        result.into()
    }

    /// `yes` if the condition holds, and otherwise `no`.
    pub fn select(
        &mut self,
        condition: Condition,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Operand {
        match (self.decided(condition), yes.into(), no.into()) {
            (Some(true), chosen, _) | (Some(false), _, chosen) => chosen,
            (None, yes, no) => self.define(self.bounds(yes).or(self.bounds(no)), |to| {
                Instruction::Select(to, condition, yes, no)
            }),
        }
    }

    /// The word at `address + offset`.
    pub fn load(&mut self, address: Operand, offset: u32) -> Operand {
        self.load_part(address, offset, 8)
    }

    /// The 1, 2 or 8 `bytes` there.
    pub fn load_part(&mut self, address: Operand, offset: u32, bytes: u8) -> Operand {
        let bounds = if bytes < 8 { Bounds::new(0, (1 << (8 * bytes)) - 1) } else { Bounds::ANY };
        self.define(bounds, |to| Instruction::Load(to, address, offset, bytes))
    }

    /// Writes the word at `address + offset`.
    pub fn store(&mut self, address: Operand, offset: u32, value: Operand) {
        self.push(Instruction::Store(address, offset, 8, value));
    }

    /// Writes the byte at `address`.
    pub fn store_byte(&mut self, address: Operand, value: Operand) {
        self.push(Instruction::Store(address, 0, 1, value));
    }

    /// Copies to the newest value. It may write a little past the end of that.
    pub fn copy(&mut self, to: Operand, from: Operand, bytes: Operand) {
        if bytes != Operand::Constant(0) {
            self.push(Instruction::Copy([to, from, bytes]));
        }
    }

    /// Gives all these variables their values at once.
    pub fn assign(&mut self, pairs: impl IntoIterator<Item = (Local, Operand)>) {
        let pairs = Vec::from_iter(pairs.into_iter().filter(|&(to, from)| from != to.into()));
        self.locals = pairs.iter().map(|(to, _)| to.0 + 1).fold(self.locals, u32::max);
        if !pairs.is_empty() {
            self.push(Instruction::Assign(pairs));
        }
    }

    /// Makes the code fail unless the condition holds.
    pub fn require(&mut self, condition: Condition) {
        if self.decided(condition) != Some(true) {
            self.push(Instruction::Require(condition));
        }
    }

    /// What `yes` computes if the condition holds, and otherwise what `no` does. Only one of them runs,
    /// and the code is laid out for `yes`.
    pub fn either(
        &mut self,
        condition: Condition,
        yes: impl FnOnce(&mut Self) -> Operand,
        no: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if let Some(holds) = self.decided(condition) {
            return if holds { yes(self) } else { no(self) };
        }
        let result = self.temporary();
        self.push(Instruction::If(condition));
        let first = yes(self);
        self.assign([(result, first)]);
        self.push(Instruction::Else);
        let second = no(self);
        self.assign([(result, second)]);
        self.push(Instruction::EndIf);
        self.declare(result, self.bounds(first).or(self.bounds(second)));
        result.into()
    }

    /// Calls the routine with this number. The code fails if that does.
    pub fn call(&mut self, routine: u32, arguments: &[Operand]) -> Operand {
        let all = [0, 1, 2, 3].map(|index| arguments.get(index).copied().unwrap_or(0.into()));
        let result = self.define(Bounds::ANY, |to| Instruction::Call(to, routine, all));
        self.require(Test::NotEqual.of(result, Word::FOREIGN.0));
        result
    }
}
