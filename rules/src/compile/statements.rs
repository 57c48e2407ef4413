//! Compiles statements and the targets of assignments.

use super::builder::CodeBuilder;
use super::{Op, Register};
use crate::fault::Fallible;
use crate::syntax::{
    BinaryOp, Binding, Collection, Expr, ExprKind, Name, Stmt, StmtKind, Variable,
};
use crate::{Fault, Span};

impl CodeBuilder<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Fallible<()> {
        block.iter().try_for_each(|next| self.with_temporaries(|this| this.statement(next)))
    }

    fn statement(&mut self, &Stmt { ref kind, span }: &Stmt) -> Fallible<()> {
        let is_of_function =
            matches!(kind, StmtKind::Return(_) | StmtKind::Yield(_) | StmtKind::YieldFrom(_));
        if is_of_function && self.function.is_none() && self.folding.is_none() {
            return Err(Fault::new("this is outside any function").at(span).help("indent it"));
        }
        match kind {
            StmtKind::Pass
            | StmtKind::Import(_)
            | StmtKind::Volatile(_)
            | StmtKind::Nonlocal(_) => {}
            StmtKind::Expr(Expr { kind: ExprKind::Constant(_), .. }) => {}
            StmtKind::Expr(value) => _ = self.operand(value)?,
            StmtKind::Assign(targets, value) => self.assignment(targets, value)?,
            StmtKind::Update(target, op, value) => self.update(target, *op, value, span)?,
            StmtKind::If(branches, otherwise) => self.branches(branches, otherwise)?,
            StmtKind::For(each) => self.for_loop(each)?,
            StmtKind::While(condition, body, otherwise) => {
                self.while_loop(condition, body, otherwise)?;
            }
            StmtKind::Break | StmtKind::Continue => {
                let outside = || Fault::new("this is outside any loop").at(span);
                let labels = self.innermost_loop.ok_or_else(outside)?;
                let target = if matches!(kind, StmtKind::Break) { labels.end } else { labels.next };
                self.emit(Op::Jump { target }, span);
            }
            StmtKind::Return(None) => self.emit(Op::End, span),
            StmtKind::Return(Some(value)) => {
                let from = self.operand(value)?;
                self.emit(Op::Return { from }, span);
            }
            StmtKind::Yield(value) => self.yield_value(value, span)?,
            StmtKind::YieldFrom(iterable) => self.yield_all(iterable, span)?,
            StmtKind::Assert(condition, message) => {
                let passed = self.new_label();
                self.jump_if(true, condition, passed)?;
                let message = message.as_ref().map(|message| self.operand(message)).transpose()?;
                self.emit(Op::FailAssertion { message }, span);
                self.place(passed);
            }
        }
        Ok(())
    }

    fn branches(&mut self, branches: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt]) -> Fallible<()> {
        let end = self.new_label();
        for (index, (condition, body)) in branches.iter().enumerate() {
            let next = self.new_label();
            self.jump_if(false, condition, next)?;
            self.conditionally(|this| this.block(body))?;
            if index + 1 < branches.len() || !otherwise.is_empty() {
                self.emit(Op::Jump { target: end }, condition.span);
            }
            self.place(next);
        }
        self.conditionally(|this| this.block(otherwise))?;
        self.place(end);
        Ok(())
    }

    /// The variable, if `target` is one that lives in its register and not in a cell.
    pub(super) fn plain_variable(&self, target: &Expr) -> Option<Variable> {
        match target.kind {
            ExprKind::Name(Name { binding: Binding::Local(variable), .. }) => {
                Some(variable).filter(|&variable| !self.is_captured(variable))
            }
            _ => None,
        }
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Fallible<()> {
        if let [target] = targets {
            if let Some(variable) = self.plain_variable(target) {
                self.expression(value, self.register_of(variable))?;
                self.note_assigned(variable);
                return Ok(());
            }
            // `a, b = b, a` needs no tuple.
            if let (ExprKind::Display(_, targets), ExprKind::Display(Collection::Tuple, values)) =
                (&target.kind, &value.kind)
                && targets.len() == values.len()
                && !targets.iter().chain(values).any(Expr::is_starred)
            {
                let first = self.in_a_row(values)?;
                return (first..)
                    .zip(targets)
                    .try_for_each(|(from, target)| self.store(target, from));
            }
        }
        let from = self.in_a_row([value])?;
        let (last, earlier) = targets.split_last().expect("an assignment has a target");
        // Unpacking replaces a generator with a list, which the later targets must not get.
        let copy = self.reserve(earlier.len().min(1));
        for target in earlier {
            self.emit(Op::Move { to: copy, from }, target.span);
            self.store(target, copy)?;
        }
        self.store(last, from)
    }

    pub(super) fn store(&mut self, target: &Expr, from: Register) -> Fallible<()> {
        self.with_temporaries(|this| {
            let op = match &target.kind {
                ExprKind::Name(name) => this.store_in_name(name, from),
                ExprKind::Index(parts) => {
                    let (container, key) = (this.operand(&parts[0])?, this.operand(&parts[1])?);
                    Op::SetIndex { container, key, from }
                }
                ExprKind::Slice(parts) => {
                    let (first, to) = (this.in_a_row(&parts[..])?, this.reserve(1));
                    this.emit(Op::Move { to, from }, target.span);
                    Op::SetSlice { first }
                }
                ExprKind::Starred(inner) => return this.store(inner, from),
                ExprKind::Display(_, targets) => return this.unpack(targets, from, target.span),
                _ => unreachable!("the parser checks targets"),
            };
            this.emit(op, target.span);
            Ok(())
        })
    }

    fn store_in_name(&mut self, name: &Name, from: Register) -> Op {
        match name.binding {
            Binding::Local(variable) if self.is_captured(variable) => {
                Op::StoreCell { cell: self.register_of(variable), from }
            }
            Binding::Local(variable) => {
                self.note_assigned(variable);
                Op::Move { to: self.register_of(variable), from }
            }
            Binding::Global(slot) | Binding::Prelude(slot) => Op::SetGlobal { slot, from },
            _ => {
                unreachable!("assigning a name declares it")
            }
        }
    }

    fn unpack(&mut self, targets: &[Expr], from: Register, span: Span) -> Fallible<()> {
        let too_many = |_| Fault::limit("there are too many targets").at(span);
        let count = u16::try_from(targets.len()).map_err(too_many)?;
        let star = targets.iter().position(Expr::is_starred).map(|place| place as u16);
        let first = self.reserve(targets.len());
        self.emit(Op::Unpack { from, first, count, star }, span);
        (first..).zip(targets).try_for_each(|(from, target)| self.store(target, from))
    }

    fn update(&mut self, target: &Expr, op: BinaryOp, value: &Expr, span: Span) -> Fallible<()> {
        if let ExprKind::Index(parts) = &target.kind {
            let (container, key) = (self.operand(&parts[0])?, self.operand(&parts[1])?);
            let item = self.reserve(1);
            self.emit(Op::Index { to: item, container, key }, target.span);
            self.update_register(item, op, value, span)?;
            self.emit(Op::SetIndex { container, key, from: item }, target.span);
            return Ok(());
        }
        let current = self.operand(target)?;
        self.update_register(current, op, value, span)?;
        if self.plain_variable(target).is_some() { Ok(()) } else { self.store(target, current) }
    }

    fn update_register(
        &mut self,
        to: Register,
        op: BinaryOp,
        value: &Expr,
        span: Span,
    ) -> Fallible<()> {
        let op = match value.small_integer() {
            // Of the operations with an integer, only `*=` can change a list in place.
            Some(right) if op != BinaryOp::Multiply => Op::BinaryInt { op, to, left: to, right },
            _ => Op::Update { op, to, left: to, right: self.operand(value)? },
        };
        self.emit(op, span);
        Ok(())
    }
}
