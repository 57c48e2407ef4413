//! The state of one function while it is compiled: its registers, labels and instructions.

use std::collections::{HashMap, HashSet};

use super::{Code, JumpTarget, Op, Program, Register, Signature};
use crate::fault::Fallible;
use crate::syntax::{Binding, Fold, Function, Name, Variable};
use crate::{Data, Span};

/// What all functions of a file add to.
pub(super) struct FileOutput {
    pub(super) program: Program,
    pub(super) is_captured: Vec<bool>,
    pub(super) is_in_prelude: bool,
}

/// Where `continue` and `break` go.
#[derive(Clone, Copy)]
pub(super) struct LoopLabels {
    pub(super) next: JumpTarget,
    pub(super) end: JumpTarget,
}

/// The comprehension that takes what is yielded.
#[derive(Clone, Copy)]
pub(super) struct Folding {
    pub(super) fold: Fold,
    pub(super) result: Register,
    pub(super) end: JumpTarget,
}

pub(super) struct CodeBuilder<'a> {
    pub(super) shared: &'a mut FileOutput,
    /// Nothing at the top level.
    pub(super) function: Option<&'a Function>,
    pub(super) innermost_loop: Option<LoopLabels>,
    pub(super) folding: Option<Folding>,
    ops: Vec<Op>,
    spans: Vec<Span>,
    /// Jumps hold an index into this until the function is finished.
    labels: Vec<JumpTarget>,
    registers: HashMap<Variable, Register>,
    next_register: Register,
    most_registers: Register,
    /// The variables that have a value on every path to here, and the order in which they got it.
    assigned: HashSet<Variable>,
    assignments: Vec<Variable>,
}

impl<'a> CodeBuilder<'a> {
    pub(super) fn new(shared: &'a mut FileOutput, function: Option<&'a Function>) -> Self {
        Self {
            shared,
            function,
            innermost_loop: None,
            folding: None,
            ops: Vec::new(),
            spans: Vec::new(),
            labels: Vec::new(),
            registers: HashMap::new(),
            next_register: 0,
            most_registers: 0,
            assigned: HashSet::new(),
            assignments: Vec::new(),
        }
    }

    /// Compiles the function, and returns its index in the program.
    pub(super) fn compile_function(
        shared: &'a mut FileOutput,
        function: &'a Function,
    ) -> Fallible<u32> {
        let mut builder = Self::new(shared, Some(function));
        let named = function.positional.iter().chain(&function.keyword_only);
        for name in
            named.map(|parameter| &parameter.name).chain(&function.rest).chain(&function.named)
        {
            builder.add_variable(variable_of(name));
            builder.note_assigned(variable_of(name));
        }
        for &variable in &function.captures {
            let register = builder.reserve(1);
            builder.registers.insert(variable, register);
        }
        for &variable in &function.locals {
            builder.add_variable(variable);
        }
        builder.block(&function.body)?;
        Ok(builder.finish())
    }

    pub(super) fn finish(mut self) -> u32 {
        self.emit(Op::End, self.spans.last().copied().unwrap_or_default());
        for target in self.ops.iter_mut().filter_map(Op::target_mut) {
            *target = self.labels[*target as usize];
        }
        self.shared.program.functions.push(Code {
            signature: self
                .function
                .map(|function| signature_of(function, self.shared.is_in_prelude))
                .unwrap_or_default(),
            ops: self.ops.into(),
            spans: if self.shared.is_in_prelude { None } else { Some(self.spans.into()) },
            registers: self.most_registers as usize,
        });
        self.shared.program.functions.len() as u32 - 1
    }

    pub(super) fn emit(&mut self, op: Op, span: Span) {
        self.ops.push(op);
        self.spans.push(if self.shared.is_in_prelude { Span::default() } else { span });
    }

    pub(super) fn new_label(&mut self) -> JumpTarget {
        self.labels.push(0);
        self.labels.len() as JumpTarget - 1
    }

    /// Makes `label` lead to the next instruction.
    pub(super) fn place(&mut self, label: JumpTarget) {
        self.labels[label as usize] = self.ops.len() as JumpTarget;
    }

    /// The first of `count` free registers.
    pub(super) fn reserve(&mut self, count: usize) -> Register {
        let first = self.next_register;
        self.next_register += count as Register;
        self.most_registers = self.most_registers.max(self.next_register);
        first
    }

    /// Frees the registers that `compile` reserves.
    pub(super) fn with_temporaries(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let first_free = self.next_register;
        compile(self)?;
        self.next_register = first_free;
        Ok(())
    }

    /// Compiles code that may not run, so that its assignments do not count afterwards.
    pub(super) fn conditionally(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let before = self.assignments.len();
        compile(self)?;
        for variable in self.assignments.drain(before..) {
            self.assigned.remove(&variable);
        }
        Ok(())
    }

    fn add_variable(&mut self, variable: Variable) {
        let register = self.reserve(1);
        self.registers.insert(variable, register);
        if self.is_captured(variable) {
            self.emit(Op::MakeCell { variable: register }, Span::default());
        }
    }

    /// Gives a comprehension's variable a register, which may hold an old temporary value.
    pub(super) fn add_loop_variable(&mut self, name: &Name) {
        if !self.registers.contains_key(&variable_of(name)) {
            self.emit(Op::Clear { variable: self.next_register }, name.span);
            self.add_variable(variable_of(name));
        }
    }

    pub(super) fn register_of(&self, variable: Variable) -> Register {
        self.registers[&variable]
    }

    pub(super) fn is_captured(&self, variable: Variable) -> bool {
        self.shared.is_captured[variable.0 as usize]
    }

    pub(super) fn is_assigned(&self, variable: Variable) -> bool {
        self.assigned.contains(&variable)
    }

    pub(super) fn note_assigned(&mut self, variable: Variable) {
        if self.assigned.insert(variable) {
            self.assignments.push(variable);
        }
    }

    /// The global slot of a new constant.
    pub(super) fn add_constant(&mut self, constant: Data) -> u32 {
        let program = &mut self.shared.program;
        program.constants.push(constant);
        (program.globals.len() + program.constants.len() - 1) as u32
    }
}

fn variable_of(name: &Name) -> Variable {
    match name.binding {
        Binding::Local(variable) => variable,
        _ => unreachable!("parameters and the targets of comprehensions are local"),
    }
}

fn signature_of(function: &Function, is_in_prelude: bool) -> Signature {
    let (named, mut places) = (function.positional.iter().chain(&function.keyword_only), 0..);
    Signature {
        // A method of the prelude has its type before its name.
        name: function
            .name
            .split_once("__")
            .filter(|_| is_in_prelude)
            .map_or(&*function.name, |names| names.1)
            .into(),
        parameters: named.clone().map(|parameter| parameter.name.text.clone()).collect(),
        defaults: named.map(|named| named.default.as_ref().and_then(|_| places.next())).collect(),
        positional: function.positional.len(),
        has_rest: function.rest.is_some(),
        has_named: function.named.is_some(),
        captures: function.captures.len(),
        is_generator: function.is_generator,
    }
}
