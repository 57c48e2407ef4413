//! Compiles loops, comprehensions and `yield`. A loop has its test at the bottom, so that a round
//! takes one jump.

use super::builder::{Builder, Folding, LoopLabels};
use super::{Op, Register};
use crate::Span;
use crate::fault::Fallible;
use crate::library::Native;
use crate::syntax::{BinaryOp, Binding, Collection, Expr, ExprKind, Fold, For, Name, Stmt};

impl Builder<'_> {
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
        let (first, span) = (self.start_loop(&each.iterable)?, each.iterable.span);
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
        let empty = |collection| Op::Build { collection, to: result, first: result, count: 0 };
        let start = match fold {
            Fold::Collect(Collection::Tuple) => empty(Collection::List),
            Fold::Collect(collection) => empty(collection),
            Fold::Sum => Op::Int { to: result, value: 0 },
            Fold::Any | Fold::All => Op::Bool { to: result, value: fold == Fold::All },
            Fold::Generate => unreachable!("the resolver has made it a function"),
        };
        self.emit(start, span);
        loops.for_each_bound(&mut |name| self.add_loop_variable(name));
        let outer = self.folding.replace(Folding { fold, result, end });
        self.for_loop(loops)?;
        self.folding = outer;
        self.place(end);
        let finish = match fold {
            Fold::Collect(Collection::Tuple) => {
                Op::CallNative { native: Native::Tuple, to, first: result, count: 1 }
            }
            _ => Op::Move { to, from: result },
        };
        self.emit(finish, span);
        Ok(())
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
    let is_range = matches!(
        call.callee.kind,
        ExprKind::Name(Name { binding: Binding::Native(Native::Range), .. })
    );
    (is_range && call.is_plain() && (1..=3).contains(&call.positional.len()))
        .then_some(&call.positional)
}
