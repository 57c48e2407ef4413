//! Compiles loops, comprehensions and `yield`. A loop has its test at the bottom, so that a round
//! takes one jump.

use super::builder::{CodeBuilder, Folding, LoopLabels};
use super::{NO_REGISTER, Op, Register};
use crate::Span;
use crate::fault::Fallible;
use crate::library::native;
use crate::syntax::{
    BinaryOp, Binding, Collection, Expr, ExprKind, Fold, For, Name, Stmt, StmtKind,
};

impl CodeBuilder<'_> {
    pub(super) fn while_loop(
        &mut self,
        condition: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Fallible<()> {
        let (start, labels) = self.open_loop(condition.span);
        self.conditionally(|this| this.loop_body(body, labels))?;
        self.jump_if(true, condition, start)?;
        self.close_loop(otherwise, labels)
    }

    pub(super) fn for_loop(&mut self, each: &For) -> Fallible<()> {
        let first = self.start_loop(&each.iterable)?;
        self.started_loop(each, first)
    }

    fn started_loop(&mut self, each: &For, first: Register) -> Fallible<()> {
        let span = each.iterable.span;
        let variable = self.plain_variable(&each.target);
        let to = match variable {
            Some(variable) => self.register_of(variable),
            None => self.reserve(1),
        };
        let (start, labels) = self.open_loop(span);
        self.conditionally(|this| {
            match variable {
                Some(variable) => this.note_assigned(variable),
                None => this.store(&each.target, to)?,
            }
            this.loop_body(&each.body, labels)
        })?;
        self.emit(Op::Next { first, to, target: start }, span);
        self.close_loop(&each.otherwise, labels)
    }

    pub(super) fn yield_all(&mut self, iterable: &Expr, span: Span) -> Fallible<()> {
        let (first, item) = (self.start_loop(iterable)?, self.reserve(1));
        // A generator that is made on the spot has no other user.
        if !self.shared.is_in_prelude && !matches!(iterable.kind, ExprKind::Call(_)) {
            self.emit(Op::Delegate { first }, span);
        }
        let (start, labels) = self.open_loop(span);
        self.emit(Op::Yield { from: item }, span);
        self.place(labels.next);
        self.emit(Op::Next { first, to: item, target: start }, iterable.span);
        Ok(())
    }

    /// Returns the first of the loop's registers.
    fn start_loop(&mut self, iterable: &Expr) -> Fallible<Register> {
        let (first, span) = (self.reserve(3), iterable.span);
        let Some(arguments) = range_arguments(iterable) else {
            self.expression(iterable, first)?;
            self.emit(Op::StartLoop { first }, span);
            return Ok(first);
        };
        if arguments.len() == 1 {
            self.emit(Op::Int { to: first, value: 0 }, span);
        }
        for (to, argument) in (first + u32::from(arguments.len() == 1)..).zip(arguments) {
            self.expression(argument, to)?;
        }
        if arguments.len() < 3 {
            self.emit(Op::Int { to: first + 2, value: 1 }, span);
        }
        self.emit(Op::StartRange { first }, span);
        Ok(first)
    }

    /// Jumps to the loop's test, and returns the label of the body that follows.
    fn open_loop(&mut self, span: Span) -> (u32, LoopLabels) {
        let (start, next, end) = (self.new_label(), self.new_label(), self.new_label());
        self.emit(Op::Jump { target: next }, span);
        self.place(start);
        (start, LoopLabels { next, end })
    }

    fn loop_body(&mut self, body: &[Stmt], labels: LoopLabels) -> Fallible<()> {
        let outer = self.innermost_loop.replace(labels);
        self.block(body)?;
        self.innermost_loop = outer;
        self.place(labels.next);
        Ok(())
    }

    fn close_loop(&mut self, otherwise: &[Stmt], labels: LoopLabels) -> Fallible<()> {
        self.conditionally(|this| this.block(otherwise))?;
        self.place(labels.end);
        Ok(())
    }

    pub(super) fn comprehension(
        &mut self,
        fold: Fold,
        loops: &For,
        to: Register,
        span: Span,
    ) -> Fallible<()> {
        let (result, end) = (self.reserve(1), self.new_label());
        let done = self.new_label();
        let started = match self.elementwise(loops) {
            Some((op, is_item_first, other)) if fold == Fold::Collect(Collection::Tuple) => {
                let first = self.reserve(3);
                let part = match &loops.iterable.kind {
                    ExprKind::Slice(parts) => self.slice(parts, first)?,
                    _ => Op::Move { to: first, from: self.operand(&loops.iterable)? },
                };
                let other = self.operand(other)?;
                let (items, start, is_put_off) = match part {
                    Op::Part { sequence, start, stop: NO_REGISTER, .. } => (sequence, start, true),
                    _ => (first, NO_REGISTER, false),
                };
                if !is_put_off {
                    self.emit(part, loops.iterable.span);
                }
                self.emit(
                    Op::MapIntegers { op, is_item_first, to, items, start, other, target: done },
                    span,
                );
                if is_put_off {
                    self.emit(part, loops.iterable.span);
                }
                self.emit(Op::StartLoop { first }, loops.iterable.span);
                Some(first)
            }
            _ => None,
        };
        let start = match fold {
            Fold::Collect(Collection::Tuple) => Op::StartTuple { to: result },
            Fold::Collect(collection) => {
                Op::Build { collection, to: result, first: result, count: 0 }
            }
            Fold::Sum => Op::Int { to: result, value: 0 },
            Fold::Any | Fold::All => Op::Bool { to: result, value: fold == Fold::All },
            Fold::Generate => unreachable!("the resolver has made it a function"),
        };
        self.emit(start, span);
        loops.for_each_bound(&mut |name| self.add_loop_variable(name));
        let outer = self.folding.replace(Folding { fold, result, end });
        match started {
            Some(first) => self.started_loop(loops, first)?,
            None => self.for_loop(loops)?,
        }
        self.folding = outer;
        self.place(end);
        let finish = match fold {
            Fold::Collect(Collection::Tuple) => Op::FinishTuple { to, list: result },
            _ => Op::Move { to, from: result },
        };
        self.emit(finish, span);
        self.place(done);
        Ok(())
    }

    /// If a comprehension only combines each item with one fixed value: the operator, whether the
    /// item is on its left, and that value.
    fn elementwise<'e>(&self, loops: &'e For) -> Option<(BinaryOp, bool, &'e Expr)> {
        let [Stmt { kind: StmtKind::Yield(element), .. }] = &loops.body[..] else { return None };
        let ExprKind::Binary(left, steps) = &element.kind else { return None };
        let ([(op, right)], item) = (&steps[..], self.plain_variable(&loops.target)?) else {
            return None;
        };
        let is_item = |side: &Expr| self.plain_variable(side) == Some(item);
        let is_fixed = |side: &Expr| match self.plain_variable(side) {
            Some(variable) => variable != item && self.is_assigned(variable),
            None => side.small_integer().is_some(),
        };
        match range_arguments(&loops.iterable) {
            None if is_item(left) && is_fixed(right) => Some((*op, true, right)),
            None if is_item(right) && is_fixed(left) => Some((*op, false, left)),
            _ => None,
        }
    }

    pub(super) fn yield_value(&mut self, value: &Expr, span: Span) -> Fallible<()> {
        let op = match self.folding {
            None => Op::Yield { from: self.operand(value)? },
            Some(Folding { fold: Fold::Sum, result, .. }) => Op::Binary {
                op: BinaryOp::Add,
                to: result,
                left: result,
                right: self.operand(value)?,
            },
            Some(Folding { fold: fold @ (Fold::Any | Fold::All), result, end }) => {
                let undecided = self.new_label();
                self.jump_if(fold == Fold::All, value, undecided)?;
                self.emit(Op::Bool { to: result, value: fold == Fold::Any }, span);
                self.emit(Op::Jump { target: end }, span);
                self.place(undecided);
                return Ok(());
            }
            Some(Folding { result, .. }) => {
                Op::Collect { into: result, item: self.operand(value)? }
            }
        };
        self.emit(op, span);
        Ok(())
    }
}

/// The arguments, if `iterable` is a plain call of `range`.
fn range_arguments(iterable: &Expr) -> Option<&[Expr]> {
    let ExprKind::Call(call) = &iterable.kind else { return None };
    let is_range = matches!(call.callee.kind, ExprKind::Name(Name { binding, .. }) if binding == Binding::Native(const { native("range") }));
    (is_range && call.is_plain() && (1..=3).contains(&call.positional.len()))
        .then_some(&call.positional)
}
