//! Writes [`Code`] as a module of WebAssembly.

use std::collections::BTreeMap;

use wasm_encoder::{
    BlockType, BranchHint, BranchHints, CodeSection, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, ImportSection, InstructionSink, MemArg, MemorySection, MemoryType,
    Module, TypeSection, ValType,
};

use crate::frame::{COPIED, ENTRY, FUEL_NOW, LIMIT, STATE, TOP};
use crate::instruction::{Instruction, RESERVED_LOCALS};
use crate::layout::{REASON, VALUES_END};
use crate::nesting::{Piece, nest};
use crate::{Block, Calc, Code, Condition, Exit, Frame, Local, Operand, Test};

pub(crate) const PAGE_BYTES: usize = 64 << 10;
const PARAMETERS: u32 = 4;

/// What a branch to one of the enclosing constructs means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label<'a> {
    /// It goes to one of these, and [`ENTRY`] says which if there are several.
    Blocks(&'a [Block]),
    Done,
    Failure,
    Leave,
    Other,
}

struct Writer<'a> {
    code: &'a Code,
    bytes: Vec<u8>,
    /// Where the branches are that nearly always go one way, and whether those are taken.
    hints: Vec<(usize, bool)>,
    labels: Vec<Label<'a>>,
}

/// The module, with a memory of so many pages. Nothing if the code is nested too deeply.
pub(crate) fn module(frame: &Frame, code: &Code, pages: u64) -> Option<Vec<u8>> {
    let pieces = nest(code)?;
    let mut function =
        Function::new([(code.locals.max(RESERVED_LOCALS) - PARAMETERS, ValType::I64)]);
    let mut writer = Writer { code, bytes: Vec::new(), hints: Vec::new(), labels: Vec::new() };
    writer.function(frame, &pieces);
    let hint = |&(offset, is_taken): &(usize, bool)| BranchHint {
        branch_func_offset: (function.byte_len() + offset) as u32,
        branch_hint_value: is_taken.into(),
    };
    let mut hints = BranchHints::new();
    hints.function_hints(1, writer.hints.iter().map(hint));
    function.raw(writer.bytes);

    let mut types = TypeSection::new();
    types.ty().function([ValType::I64; 6], [ValType::I64]);
    types.ty().function([ValType::I64; PARAMETERS as usize], []);
    let memory = MemoryType {
        minimum: pages,
        maximum: Some(pages),
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let mut module = Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("", "routine", EntityType::Function(0)))
        .section(FunctionSection::new().function(1))
        .section(MemorySection::new().memory(memory))
        .section(ExportSection::new().export("moves", ExportKind::Func, 1).export(
            "memory",
            ExportKind::Memory,
            0,
        ))
        .section(&hints)
        .section(CodeSection::new().function(&function));
    Some(module.finish())
}

fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

impl<'a> Writer<'a> {
    fn function(&mut self, frame: &Frame, pieces: &'a [Piece]) {
        self.instructions(frame.first);
        let empty = BlockType::Empty;
        self.sink().block(empty).loop_(empty).block(empty).block(empty).block(empty);
        self.labels = vec![Label::Leave, Label::Other, Label::Other, Label::Failure, Label::Done];
        self.instructions(frame.before);
        self.charge(pieces);
        self.pieces(pieces, &[]);
        self.end();
        self.instructions(frame.on_success);
        self.sink().br(1);
        self.end();
        self.instructions(frame.on_failure);
        self.end();
        self.instructions(frame.after);
        self.condition(Test::Less.of(STATE, LIMIT));
        self.sink().br_if(0);
        self.end();
        self.end();
        self.instructions(frame.last);
        self.sink().end();
    }

    fn end(&mut self) {
        self.sink().end();
        self.labels.pop();
    }

    /// Takes the fuel for one round of these pieces, apart from their inner loops. It supposes that
    /// each branch goes both ways equally often, but takes at least an eighth of the longest round.
    fn charge(&mut self, pieces: &[Piece]) {
        const ALWAYS: usize = 1 << 10;
        let mut shares =
            BTreeMap::from_iter(pieces[0].entries().iter().map(|&entry| (entry, ALWAYS)));
        let (mut likely, mut longest) = (0, 0);
        for piece in pieces {
            let Piece::Block(block) = piece else { continue };
            let (instructions, exit) = &self.code.blocks[block.0];
            // What follows an inner loop has no share yet.
            let share = shares.get(block).map_or(ALWAYS / 4, |&share| share.min(ALWAYS));
            (likely, longest) =
                (likely + share * (1 + instructions.len()), longest + 1 + instructions.len());
            let halves = match *exit {
                Exit::Jump(next) => [next; 2],
                Exit::Branch(_, yes, no) => [yes, no],
                Exit::Done | Exit::Fail(_) => continue,
            };
            halves.into_iter().for_each(|next| *shares.entry(next).or_default() += share / 2);
        }
        let fuel = 2 + (likely / ALWAYS).max(longest / 8) as i64;
        self.sink().local_get(FUEL_NOW.0).i64_const(fuel).i64_sub().local_set(FUEL_NOW.0);
    }

    /// Each piece but the first follows the end of a construct, so that a branch can reach it.
    fn pieces(&mut self, pieces: &'a [Piece], entries: &[Block]) {
        for piece in pieces[1..].iter().rev() {
            self.sink().block(BlockType::Empty);
            self.labels.push(Label::Blocks(piece.entries()));
        }
        for &entry in entries.iter().filter(|entry| !pieces[0].entries().contains(entry)) {
            self.branch_if(Test::Equal.of(ENTRY, entry.0 as i64), entry);
        }
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                self.end();
            }
            match piece {
                Piece::Block(block) => self.block(*block),
                Piece::Loop(entries, body) => {
                    self.sink().loop_(BlockType::Empty);
                    self.labels.push(Label::Blocks(entries));
                    self.charge(body);
                    self.escape_if(Test::Less.of(FUEL_NOW, 0), Label::Leave);
                    self.pieces(body, entries);
                    self.end();
                }
            }
        }
    }

    fn depth_of(&self, label: Label) -> u32 {
        self.labels.iter().rev().position(|&other| other == label).expect("it is open") as u32
    }

    /// Prepares a branch to `block`, and returns its depth.
    fn aim_at(&mut self, block: Block) -> u32 {
        let mut labels = self.labels.iter().rev().zip(0..);
        let found = labels.find_map(|(label, depth)| match label {
            Label::Blocks(blocks) if blocks.contains(&block) => Some((depth, blocks.len())),
            _ => None,
        });
        let (depth, count) = found.expect("a jump goes forwards, or to a loop around it");
        if count > 1 {
            self.sink().i64_const(block.0 as i64).local_set(ENTRY.0);
        }
        depth
    }

    fn branch_if(&mut self, condition: Condition, block: Block) {
        self.condition(condition);
        let depth = self.aim_at(block);
        self.sink().br_if(depth);
    }

    fn block(&mut self, block: Block) {
        self.instructions(block);
        let depth = match self.code.blocks[block.0].1 {
            Exit::Jump(next) => self.aim_at(next),
            Exit::Branch(condition, yes, no) => {
                self.branch_if(condition, yes);
                self.aim_at(no)
            }
            Exit::Done => self.depth_of(Label::Done),
            Exit::Fail(reason) => {
                self.instruction(&Instruction::Store(
                    (REASON as i64).into(),
                    0,
                    8,
                    i64::from(reason).into(),
                ));
                self.depth_of(Label::Failure)
            }
        };
        self.sink().br(depth);
    }

    fn instructions(&mut self, block: Block) {
        self.code.blocks[block.0].0.iter().for_each(|instruction| self.instruction(instruction));
    }

    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn get(&mut self, operand: Operand) -> InstructionSink<'_> {
        let mut sink = self.sink();
        match operand {
            Operand::Constant(constant) => sink.i64_const(constant),
            Operand::Local(local) => sink.local_get(local.0),
        };
        sink
    }

    /// Branches to `label`, which is seldom.
    fn escape_if(&mut self, condition: Condition, label: Label) {
        self.condition(condition);
        self.hints.push((self.bytes.len(), false));
        let depth = self.depth_of(label);
        self.sink().br_if(depth);
    }

    fn condition(&mut self, Condition(test, a, b): Condition) {
        self.get(a);
        let mut sink = self.get(b);
        match test {
            Test::Equal => sink.i64_eq(),
            Test::NotEqual => sink.i64_ne(),
            Test::Less => sink.i64_lt_s(),
            Test::AtLeast => sink.i64_ge_s(),
            Test::Below => sink.i64_lt_u(),
            Test::NotBelow => sink.i64_ge_u(),
        };
    }

    fn calc(&mut self, calc: Calc, a: Operand, b: Operand) -> InstructionSink<'_> {
        let is_unary = matches!(calc, Calc::CountOnes | Calc::LeadingZeros | Calc::TrailingZeros);
        self.get(a);
        let mut sink = if is_unary { self.sink() } else { self.get(b) };
        match calc {
            Calc::Add => sink.i64_add(),
            Calc::Subtract => sink.i64_sub(),
            Calc::Multiply => sink.i64_mul(),
            Calc::Divide => sink.i64_div_s(),
            Calc::Remainder => sink.i64_rem_s(),
            Calc::And => sink.i64_and(),
            Calc::Or => sink.i64_or(),
            Calc::Xor => sink.i64_xor(),
            Calc::ShiftLeft => sink.i64_shl(),
            Calc::ShiftRight => sink.i64_shr_s(),
            Calc::ShiftRightUnsigned => sink.i64_shr_u(),
            Calc::CountOnes => sink.i64_popcnt(),
            Calc::LeadingZeros => sink.i64_clz(),
            Calc::TrailingZeros => sink.i64_ctz(),
        };
        sink
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Calc(to, calc, a, b) => _ = self.calc(calc, a, b).local_set(to.0),
            Instruction::Select(to, condition, yes, no) => {
                self.get(yes);
                self.get(no);
                self.condition(condition);
                self.sink().select().local_set(to.0);
            }
            Instruction::Load(to, address, offset, bytes) => {
                let mut sink = self.get(address);
                match bytes {
                    1 => sink.i32_wrap_i64().i64_load8_u(at(offset)),
                    2 => sink.i32_wrap_i64().i64_load16_u(at(offset)),
                    _ => sink.i32_wrap_i64().i64_load(at(offset)),
                }
                .local_set(to.0);
            }
            Instruction::Store(address, offset, bytes, value) => {
                self.get(address).i32_wrap_i64();
                let mut sink = self.get(value);
                match bytes {
                    1 => sink.i64_store8(at(offset)),
                    2 => sink.i64_store16(at(offset)),
                    _ => sink.i64_store(at(offset)),
                };
            }
            Instruction::Assign(ref pairs) => {
                pairs.iter().for_each(|&(_, from)| _ = self.get(from));
                pairs.iter().rev().for_each(|&(to, _)| _ = self.sink().local_set(to.0));
            }
            Instruction::Require(condition) => {
                self.escape_if(condition.or_opposite(false), Label::Failure)
            }
            Instruction::DoneIf(condition) => self.escape_if(condition, Label::Done),
            Instruction::LeaveIf(condition) => self.escape_if(condition, Label::Leave),
            Instruction::While(condition) => {
                self.sink().block(BlockType::Empty).loop_(BlockType::Empty);
                self.labels.extend([Label::Other; 2]);
                self.condition(condition.or_opposite(false));
                self.sink().br_if(1);
            }
            Instruction::EndLoop => {
                self.sink().br(0);
                self.end();
                self.end();
            }
            Instruction::Call(to, routine, arguments) => self.call(to, routine, arguments),
            Instruction::Copy(operands) => self.copy(operands),
            Instruction::If(condition) => {
                self.condition(condition);
                self.hints.push((self.bytes.len(), true));
                self.sink().if_(BlockType::Empty);
                self.labels.push(Label::Other);
            }
            Instruction::Else => _ = self.sink().else_(),
            Instruction::EndIf => {
                self.end();
            }
        }
    }

    fn call(&mut self, to: Local, routine: u32, arguments: [Operand; 4]) {
        self.sink().i64_const(routine.into()).local_get(TOP.0);
        arguments.into_iter().for_each(|argument| _ = self.get(argument));
        self.sink().call(0).local_set(to.0);
        self.instruction(&Instruction::Load(TOP, (VALUES_END as i64).into(), 0, 8));
    }

    /// Most copies are short, and `memory.copy` is a call out of the code.
    fn copy(&mut self, [to, from, bytes]: [Operand; 3]) {
        const STRIDE: i64 = 32;
        let known =
            if let Operand::Constant(bytes @ ..=STRIDE) = bytes { Some(bytes) } else { None };
        self.sink().i64_const(0).local_set(COPIED.0).loop_(BlockType::Empty);

        for offset in (0..known.unwrap_or(STRIDE) as u32).step_by(8) {
            self.calc(Calc::Add, to, COPIED.into()).i32_wrap_i64();
            self.calc(Calc::Add, from, COPIED.into()).i32_wrap_i64();
            self.sink().i64_load(at(offset)).i64_store(at(offset));
        }
        if known.is_none() {
            self.calc(Calc::Add, COPIED.into(), STRIDE.into()).local_set(COPIED.0);
            self.condition(Test::Less.of(COPIED, bytes));
            self.sink().br_if(0);
        }
        self.sink().end();
    }
}
