//! Which registers an instruction uses, and which hold a value that may still be read.

use std::ops::Range;

use super::program::{Code, JumpTarget, NO_REGISTER, Op, Program, Register};

impl Op {
    /// Calls `visit` with each register that it reads. A loop that has started counts as its first.
    pub(crate) fn for_each_read(&self, program: &Program, visit: impl FnMut(Register)) {
        const NONE: Register = NO_REGISTER;
        let (named, row) = match *self {
            Self::Move { from: only, .. }
            | Self::SetGlobal { from: only, .. }
            | Self::CheckAssigned { variable: only }
            | Self::MakeCell { variable: only }
            | Self::LoadCell { cell: only, .. }
            | Self::Unary { from: only, .. }
            | Self::BinaryInt { left: only, .. }
            | Self::JumpIf { test: only, .. }
            | Self::BranchInt { left: only, .. }
            | Self::StartLoop { first: only }
            | Self::Delegate { first: only }
            | Self::Next { first: only, .. }
            | Self::FinishTuple { list: only, .. }
            | Self::Unpack { from: only, .. }
            | Self::Attribute { from: only, .. }
            | Self::Yield { from: only }
            | Self::Return { from: only } => ([only, NONE, NONE], 0..0),
            Self::StoreCell { cell: left, from: right }
            | Self::Binary { left, right, .. }
            | Self::Update { left, right, .. }
            | Self::Contains { item: left, container: right, .. }
            | Self::Branch { left, right, .. }
            | Self::Collect { into: left, item: right }
            | Self::Extend { list: left, from: right }
            | Self::Index { container: left, key: right, .. } => ([left, right, NONE], 0..0),
            Self::MapIntegers { items: a, start: b, other: c, .. }
            | Self::SetIndex { container: a, key: b, from: c }
            | Self::Part { sequence: a, start: b, stop: c, .. } => ([a, b, c], 0..0),
            Self::Build { first, count, .. }
            | Self::Format { first, count, .. }
            | Self::Function { first, count, .. }
            | Self::CallNative { first, count, .. }
            | Self::CallMethod { first, count, .. } => ([NONE; 3], first..first + count),
            Self::StartRange { first } => ([NONE; 3], first..first + 3),
            Self::Slice { first, .. } => ([NONE; 3], first..first + 4),
            Self::SetSlice { first } => ([NONE; 3], first..first + 5),
            Self::Call { callee, shape, .. } => {
                let shape = &program.shapes[shape as usize];
                ([NONE; 3], callee..callee + 1 + (shape.positional + shape.keywords.len()) as u32)
            }
            Self::FailAssertion { message } => ([message.unwrap_or(NONE), NONE, NONE], 0..0),
            Self::Int { .. }
            | Self::Bool { .. }
            | Self::None { .. }
            | Self::Native { .. }
            | Self::Global { .. }
            | Self::Clear { .. }
            | Self::StartTuple { .. }
            | Self::Jump { .. }
            | Self::End => ([NONE; 3], 0..0),
        };
        named.into_iter().filter(|&register| register != NONE).chain(row).for_each(visit);
    }

    /// The registers that it has written when it goes on to the next instruction, or else when it jumps.
    fn written(&self, jumps: bool) -> Range<Register> {
        match *self {
            Self::Next { to, .. } | Self::MapIntegers { to, .. } => to..to + u32::from(jumps),
            Self::Move { to, .. }
            | Self::Int { to, .. }
            | Self::Bool { to, .. }
            | Self::None { to }
            | Self::Native { to, .. }
            | Self::Global { to, .. }
            | Self::Clear { variable: to }
            | Self::LoadCell { to, .. }
            | Self::Unary { to, .. }
            | Self::Binary { to, .. }
            | Self::BinaryInt { to, .. }
            | Self::Update { to, .. }
            | Self::Contains { to, .. }
            | Self::Build { to, .. }
            | Self::StartTuple { to }
            | Self::FinishTuple { to, .. }
            | Self::Format { to, .. }
            | Self::Index { to, .. }
            | Self::Part { to, .. }
            | Self::Slice { to, .. }
            | Self::Attribute { to, .. }
            | Self::Function { to, .. }
            | Self::Call { to, .. }
            | Self::CallNative { to, .. }
            | Self::CallMethod { to, .. } => to..to + 1,
            Self::Unpack { first, count, .. } => first..first + u32::from(count),
            _ => 0..0,
        }
    }
}

/// How values flow through one function.
pub(crate) struct Flow {
    words: usize,
    /// For each instruction, a bit for each register that it or a later one may read first.
    live: Vec<u64>,
    is_target: Vec<bool>,
}

impl Flow {
    /// The work of one round of [`Flow::of`], which takes one more round for each level of loops.
    pub(crate) fn size(code: &Code) -> usize {
        code.ops.len() * (1 + code.registers / 64)
    }

    pub(crate) fn of(code: &Code, program: &Program) -> Self {
        let (words, mut is_target) = (1 + code.registers / 64, vec![false; code.ops.len()]);
        let (mut live, mut has_grown) = (vec![0_u64; Self::size(code)], true);
        let (mut before, mut after) = (vec![0; words], vec![0; words]);
        while std::mem::take(&mut has_grown) {
            for (index, mut op) in code.ops.iter().copied().enumerate().rev() {
                let ends = matches!(
                    op,
                    Op::Jump { .. } | Op::Return { .. } | Op::End | Op::FailAssertion { .. }
                );
                let target = op.target_mut().map(|target| *target as usize);
                before.fill(0);
                for (next, jumps) in [((!ends).then_some(index + 1), false), (target, true)] {
                    let Some(next) = next else { continue };
                    is_target[next] |= jumps;
                    after.copy_from_slice(&live[next * words..][..words]);
                    op.written(jumps).for_each(|it| after[it as usize / 64] &= !(1 << (it % 64)));
                    before.iter_mut().zip(&after).for_each(|(word, more)| *word |= more);
                }
                op.for_each_read(program, |it| before[it as usize / 64] |= 1 << (it % 64));
                has_grown |= live[index * words..][..words] != before;
                live[index * words..][..words].copy_from_slice(&before);
            }
        }
        Self { words, live, is_target }
    }

    /// Whether the value of `register` may be read from the instruction `next` on.
    pub(crate) fn is_live(&self, next: JumpTarget, register: usize) -> bool {
        self.live[next as usize * self.words + register / 64] >> (register % 64) & 1 == 1
    }

    pub(crate) fn is_target(&self, next: JumpTarget) -> bool {
        self.is_target[next as usize]
    }
}
