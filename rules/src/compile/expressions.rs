//! Compiles expressions. Each writes its result last, so the result may go to a variable that the
//! expression reads.

use super::builder::CodeBuilder;
use super::{NO_REGISTER, Op, Register};
use crate::fault::Fallible;
use crate::library::native;
use crate::syntax::{BinaryOp, Binding, Collection, Expr, ExprKind, Name};
use crate::{Data, Fault, Span};

impl CodeBuilder<'_> {
    /// A register that holds the value of `expr`. It may be a variable's own.
    pub(super) fn operand(&mut self, expr: &Expr) -> Fallible<Register> {
        let Some(variable) = self.plain_variable(expr) else { return self.in_a_row([expr]) };
        let register = self.register_of(variable);
        if !self.is_assigned(variable) {
            self.emit(Op::CheckAssigned { variable: register }, expr.span);
        }
        Ok(register)
    }

    /// Puts the values into new registers side by side, and returns the first.
    pub(super) fn in_a_row<'e>(
        &mut self,
        values: impl IntoIterator<Item = &'e Expr>,
    ) -> Fallible<Register> {
        let first = self.reserve(0);
        for value in values {
            let to = self.reserve(1);
            self.expression(value, to)?;
        }
        Ok(first)
    }

    pub(super) fn expression(&mut self, expr: &Expr, to: Register) -> Fallible<()> {
        self.with_temporaries(|this| this.compute(expr, to))
    }

    fn compute(&mut self, expr: &Expr, to: Register) -> Fallible<()> {
        let span = expr.span;
        let op = match &expr.kind {
            ExprKind::Constant(constant) => self.constant(constant.clone(), to),
            ExprKind::Name(_) if self.plain_variable(expr).is_some() => {
                Op::Move { to, from: self.operand(expr)? }
            }
            ExprKind::Name(name) => self.outer_name(name, to),
            ExprKind::Format(parts) => self.format(parts, to)?,
            ExprKind::Display(collection, items) => self.display(*collection, items, to, span)?,
            ExprKind::Starred(_) => {
                let fault = Fault::new("a star cannot stand here").at(span);
                return Err(fault.help("put it in a call, a list or a tuple, as in `(*items,)`"));
            }
            ExprKind::Named(parts) => {
                let from = self.in_a_row([&parts[1]])?;
                self.store(&parts[0], from).map(|()| Op::Move { to, from })?
            }
            ExprKind::Unary(op, inner) => Op::Unary { op: *op, to, from: self.operand(inner)? },
            ExprKind::Binary(first, steps) => return self.binary(first, steps, to, span),
            ExprKind::Not(_) | ExprKind::Compare(..) => {
                return self.either(expr, |this, value| {
                    this.emit(Op::Bool { to, value }, span);
                    Ok(())
                });
            }
            ExprKind::And(operands) => return self.first_decisive(false, operands, to, span),
            ExprKind::Or(operands) => return self.first_decisive(true, operands, to, span),
            ExprKind::Conditional(parts) => {
                let [condition, yes, no] = &**parts;
                return self.either(condition, |this, holds| {
                    this.expression(if holds { yes } else { no }, to)
                });
            }
            ExprKind::Index(parts) => {
                Op::Index { to, container: self.operand(&parts[0])?, key: self.operand(&parts[1])? }
            }
            ExprKind::Slice(parts) => self.slice(parts, to)?,
            ExprKind::Attribute(owner, member) => self.attribute(owner, member, to)?,
            ExprKind::Call(call) => self.call(call, to)?,
            ExprKind::Lambda(function) => self.function_value(function, to, span)?,
            ExprKind::Comprehension(fold, loops) => {
                return self.comprehension(*fold, loops, to, span);
            }
        };
        self.emit(op, span);
        Ok(())
    }

    fn constant(&mut self, constant: Data, to: Register) -> Op {
        match constant {
            Data::None => Op::None { to },
            Data::Bool(value) => Op::Bool { to, value },
            Data::Int(value) => Op::Int { to, value },
            _ => Op::Global { to, slot: self.add_constant(constant) },
        }
    }

    fn format(&mut self, parts: &[Expr], to: Register) -> Fallible<Op> {
        let is_constant = |part: &Expr| matches!(part.kind, ExprKind::Constant(_));
        let may_change =
            |part: &Expr| !is_constant(part) && !matches!(part.kind, ExprKind::Name(_));
        let (first, last_change) = (self.reserve(0), parts.iter().rposition(may_change));
        for (index, part) in parts.iter().enumerate() {
            let register = self.in_a_row([part])?;
            // A list is printed before a later part can change it.
            if last_change.is_some_and(|last| index < last) && !is_constant(part) {
                self.emit(Op::Format { to: register, first: register, count: 1 }, part.span);
            }
        }
        Ok(Op::Format { to, first, count: parts.len() as u32 })
    }

    pub(super) fn slice(&mut self, parts: &[Expr; 4], to: Register) -> Fallible<Op> {
        let is_left_out = |part: &Expr| matches!(part.kind, ExprKind::Constant(Data::None));
        let [sequence, start, stop, step] = parts;
        if !is_left_out(step) {
            return Ok(Op::Slice { to, first: self.in_a_row(parts)? });
        }
        let sequence = self.operand(sequence)?;
        let mut bound = |part| if is_left_out(part) { Ok(NO_REGISTER) } else { self.operand(part) };
        Ok(Op::Part { to, sequence, start: bound(start)?, stop: bound(stop)? })
    }

    /// Loads a name that does not live in a register of its own.
    fn outer_name(&self, name: &Name, to: Register) -> Op {
        match name.binding {
            Binding::Local(variable) => Op::LoadCell { to, cell: self.register_of(variable) },
            Binding::Global(slot) | Binding::Prelude(slot) => Op::Global { to, slot },
            Binding::Native(native) => Op::Native { to, native },
            _ => unreachable!("the resolver binds every name"),
        }
    }

    fn binary(
        &mut self,
        first: &Expr,
        steps: &[(BinaryOp, Expr)],
        to: Register,
        span: Span,
    ) -> Fallible<()> {
        let mut left = self.operand(first)?;
        let partial = self.reserve(usize::from(steps.len() > 1));
        for (index, &(op, ref right)) in steps.iter().enumerate() {
            let is_last = index + 1 == steps.len();
            let (to, span) =
                if is_last { (to, span) } else { (partial, first.span.to(right.span)) };
            self.with_temporaries(|this| {
                let op = match right.small_integer() {
                    Some(right) => Op::BinaryInt { op, to, left, right },
                    None => Op::Binary { op, to, left, right: this.operand(right)? },
                };
                this.emit(op, span);
                Ok(())
            })?;
            left = partial;
        }
        Ok(())
    }

    fn display(
        &mut self,
        collection: Collection,
        items: &[Expr],
        to: Register,
        span: Span,
    ) -> Fallible<Op> {
        if collection == Collection::Tuple
            && let Some(constant) = constant_tuple(items, Data::MOST_DEPTH)
        {
            return Ok(self.constant(constant, to));
        }
        if !items.iter().any(Expr::is_starred) {
            let first = self.in_a_row(items)?;
            return Ok(Op::Build { collection, to, first, count: items.len() as u32 });
        }
        let first = self.spread(items, span)?;
        Ok(match collection {
            Collection::Tuple => {
                Op::CallNative { native: const { native("tuple") }, to, first, count: 1 }
            }
            Collection::Set => {
                Op::CallNative { native: const { native("set") }, to, first, count: 1 }
            }
            Collection::Dict => {
                Op::CallNative { native: const { native("dict") }, to, first, count: 1 }
            }
            Collection::List => Op::Move { to, from: first },
        })
    }

    /// A new register with a list of `items`, some of which have a star.
    pub(super) fn spread(&mut self, items: &[Expr], span: Span) -> Fallible<Register> {
        let list = self.reserve(1);
        self.emit(
            Op::Build { collection: Collection::List, to: list, first: list, count: 0 },
            span,
        );
        for item in items {
            self.with_temporaries(|this| {
                let op = match &item.kind {
                    ExprKind::Starred(inner) => Op::Extend { list, from: this.operand(inner)? },
                    _ => Op::Collect { into: list, item: this.operand(item)? },
                };
                this.emit(op, item.span);
                Ok(())
            })?;
        }
        Ok(list)
    }
}

fn constant_tuple(items: &[Expr], most_depth: usize) -> Option<Data> {
    let inner_depth = most_depth.checked_sub(1)?;
    let constant = |item: &Expr| match &item.kind {
        ExprKind::Constant(constant) => Some(constant.clone()),
        ExprKind::Display(Collection::Tuple, inner) => constant_tuple(inner, inner_depth),
        _ => None,
    };
    items.iter().map(constant).collect::<Option<_>>().map(Data::Tuple)
}
