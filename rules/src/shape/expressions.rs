//! Runs expressions on symbols.
//!
//! Both sides of `and`, `or` and a conditional may be run for states that would skip one. That can
//! only report a fault too many, which makes the solver search.

use std::rc::Rc;

use super::formulas::Derived;
use super::guard::Guard;
use super::linear::{Linear, ROUND};
use super::tracer::{Setback, Symbol, Traced, Tracer, UNSUPPORTED};
use crate::Data;
use crate::heap::Value;
use crate::library::{self, gcd, on_integers};
use crate::syntax::{
    BinaryOp, Binding, Collection, CompareOp, Expr, ExprKind, Name, Relation, UnaryOp,
};

/// The most items of a sequence that is unpacked, or that is no value of the interpreter.
const MOST_ITEMS: usize = 64;

impl<'a> Tracer<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr) -> Traced<Symbol<'a>> {
        self.nested(|this| this.compute(expr))
    }

    pub(super) fn expressions(&mut self, all: &'a [Expr]) -> Traced<Vec<Symbol<'a>>> {
        all.iter().map(|expr| self.expression(expr)).collect()
    }

    fn compute(&mut self, expr: &'a Expr) -> Traced<Symbol<'a>> {
        Ok(match &expr.kind {
            ExprKind::Constant(Data::Text(text)) if text.as_str().len() > MOST_ITEMS => {
                return Err(UNSUPPORTED);
            }
            ExprKind::Constant(data) => Symbol::of(self.heap.import(data).or(Err(UNSUPPORTED))?),
            ExprKind::Name(name) => self.variable(name)?,
            ExprKind::Display(Collection::Tuple | Collection::List, items) => {
                let items = self.expressions(items)?;
                self.sequence(items)?
            }
            ExprKind::Display(Collection::Set, items) => self.set_of_constants(items)?,
            ExprKind::Unary(op, inner) => {
                let inner = self.expression(inner)?.integer()?;
                let result = match op {
                    UnaryOp::Plus => Some(inner),
                    UnaryOp::Minus => inner.times(-1),
                    UnaryOp::Invert => inner.times(-1).and_then(|negated| negated.plus(-1)),
                };
                Symbol::Int(self.fitting(result)?)
            }
            ExprKind::Binary(first, steps) => {
                let mut left = self.expression(first)?.integer()?;
                for (op, right) in steps {
                    let right = self.expression(right)?.integer()?;
                    left = self.binary(*op, left, right)?;
                }
                Symbol::Int(left)
            }
            ExprKind::Not(_) | ExprKind::Compare(..) => Symbol::Bool(self.truth(expr)?),
            // These give one of their operands, and so a boolean only if all are.
            ExprKind::And(operands) | ExprKind::Or(operands) if operands.iter().all(is_boolean) => {
                Symbol::Bool(self.truth(expr)?)
            }
            ExprKind::Conditional(parts) => {
                let [condition, yes, no] = &**parts;
                match self.truth(condition)? {
                    holds if holds.is_always() => self.expression(yes)?,
                    holds if holds.is_never() => self.expression(no)?,
                    holds => {
                        let (yes, no) = (self.expression(yes)?, self.expression(no)?);
                        self.choice(&holds, &yes, &no)?
                    }
                }
            }
            ExprKind::Index(parts) => {
                let (items, index) = (self.expression(&parts[0])?, self.expression(&parts[1])?);
                self.item(&items, index.constant()?)?
            }
            ExprKind::Slice(parts) => self.slice(&parts[..])?,
            ExprKind::Call(call) => self.call_for_value(call)?,
            ExprKind::Lambda(function) => {
                let mut parameters = function.positional.iter().chain(&function.keyword_only);
                if parameters.any(|parameter| parameter.default.is_some()) {
                    return Err(UNSUPPORTED);
                }
                Symbol::Function(function, None)
            }
            _ => return Err(UNSUPPORTED),
        })
    }

    fn variable(&mut self, name: &Name) -> Traced<Symbol<'a>> {
        match name.binding {
            Binding::Local(variable) => {
                self.flow.variables.get(&variable).cloned().ok_or(UNSUPPORTED)
            }
            Binding::Global(slot) => self.global(slot),
            _ => Err(UNSUPPORTED),
        }
    }

    pub(super) fn global(&self, slot: u32) -> Traced<Symbol<'a>> {
        match (self.module.globals[slot as usize], self.module.functions.get(slot)) {
            (Value::Unset, _) => Err(UNSUPPORTED),
            (value, Some(function)) => Ok(Symbol::Function(function, Some(value))),
            (value, None) => Ok(self.symbol_of(value)),
        }
    }

    fn set_of_constants(&mut self, items: &'a [Expr]) -> Traced<Symbol<'a>> {
        let integers =
            items.iter().map(|item| self.expression(item)?.constant()).collect::<Traced<_>>()?;
        self.known_collection(Collection::Set, integers)
    }

    /// Nothing may lie deeper than a pair in a list, so that no symbol grows without bound.
    pub(super) fn sequence(&mut self, items: Vec<Symbol<'a>>) -> Traced<Symbol<'a>> {
        let is_flat = |item: &Symbol| matches!(item, Symbol::Int(_) | Symbol::Known(_));
        let is_state = |item: &Symbol| match item {
            Symbol::Tuple(inner) => inner.iter().all(is_flat),
            _ => is_flat(item),
        };
        let fits = |item: &Symbol| is_state(item) || matches!(item, Symbol::Sum(_));
        if items.iter().all(fits) { Ok(Symbol::Tuple(items.into())) } else { Err(UNSUPPORTED) }
    }

    /// The items of a short tuple or list.
    pub(super) fn short_sequence(&mut self, sequence: &Symbol<'a>) -> Traced<Rc<[Symbol<'a>]>> {
        match sequence {
            Symbol::Tuple(items) => Ok(Rc::clone(items)),
            Symbol::Known(value) => {
                let items = self.heap.as_items(*value).filter(|items| items.len() <= MOST_ITEMS);
                Ok(items.ok_or(UNSUPPORTED)?.iter().map(|&item| Symbol::of(item)).collect())
            }
            _ => Err(UNSUPPORTED),
        }
    }

    /// The items of a short tuple, list or set.
    fn members(&mut self, collection: &Symbol<'a>) -> Traced<Rc<[Symbol<'a>]>> {
        match *collection {
            Symbol::Known(set @ Value::Set(_)) if self.heap.len(set) <= Some(MOST_ITEMS) => {
                Ok(self.heap.items(set).or(Err(UNSUPPORTED))?.into_iter().map(Symbol::of).collect())
            }
            _ => self.short_sequence(collection),
        }
    }

    fn item(&mut self, sequence: &Symbol<'a>, index: i64) -> Traced<Symbol<'a>> {
        match sequence {
            Symbol::Known(value) => match library::index(self.heap, *value, Value::Int(index)) {
                Ok(Value::Unset) | Err(_) => Err(UNSUPPORTED),
                Ok(item) => Ok(Symbol::of(item)),
            },
            Symbol::Tuple(items) => {
                let place = if index < 0 { index + items.len() as i64 } else { index };
                usize::try_from(place)
                    .ok()
                    .and_then(|place| items.get(place))
                    .cloned()
                    .ok_or(UNSUPPORTED)
            }
            _ => Err(UNSUPPORTED),
        }
    }

    /// The value that is `yes` where `guard` holds, and `no` elsewhere.
    pub(super) fn choice(
        &mut self,
        guard: &Guard,
        yes: &Symbol<'a>,
        no: &Symbol<'a>,
    ) -> Traced<Symbol<'a>> {
        match (yes, no) {
            _ if yes.is_same(no) => Ok(yes.clone()),
            (Symbol::Int(yes), Symbol::Int(no)) => {
                self.derive(Derived::Choice(guard.clone(), *yes, *no)).map(Symbol::Int)
            }
            (Symbol::Tuple(yes), Symbol::Tuple(no)) if yes.len() == no.len() => {
                let items = yes.iter().zip(no.iter()).map(|(yes, no)| self.choice(guard, yes, no));
                items.collect::<Traced<_>>().map(Symbol::Tuple)
            }
            (Symbol::Bool(yes), Symbol::Bool(no)) => {
                let fails = self.opposite(guard)?;
                let either = self.both(guard, yes)?.or(self.both(&fails, no)?);
                either.map(Symbol::Bool).ok_or(UNSUPPORTED)
            }
            _ => Err(UNSUPPORTED),
        }
    }

    /// The states for which `expr` counts as true.
    pub(super) fn truth(&mut self, expr: &'a Expr) -> Traced<Guard> {
        self.nested(|this| match &expr.kind {
            ExprKind::Not(inner) => this.truth(inner).and_then(|inner| this.opposite(&inner)),
            ExprKind::And(operands) => {
                let mut all = Guard::of_bool(true);
                for operand in operands {
                    if !all.is_never() {
                        all = this.truth(operand).and_then(|holds| this.both(&all, &holds))?;
                    }
                }
                Ok(all)
            }
            ExprKind::Or(operands) => {
                let mut any = Guard::NEVER;
                for operand in operands {
                    if !any.is_always() {
                        any = any.or(this.truth(operand)?).ok_or(UNSUPPORTED)?;
                    }
                }
                Ok(any)
            }
            ExprKind::Compare(first, links) => {
                let (mut all, mut left) = (Guard::of_bool(true), this.expression(first)?);
                for (op, right) in links {
                    let right = this.expression(right)?;
                    let holds = this.comparison(*op, left.integer()?, &right)?;
                    (all, left) = (this.both(&all, &holds)?, right);
                }
                Ok(all)
            }
            _ => match this.compute(expr)? {
                Symbol::Bool(holds) => Ok(holds),
                other => this.relation(Relation::NotEqual, other.integer()?, Linear::default()),
            },
        })
    }

    fn comparison(&mut self, op: CompareOp, left: Linear, right: &Symbol<'a>) -> Traced<Guard> {
        let is_in = match (op, left.as_constant(), right) {
            (CompareOp::Relation(relation), ..) => {
                return self.relation(relation, left, right.integer()?);
            }
            (_, Some(item), &Symbol::Known(items @ (Value::Set(_) | Value::Dict(_)))) => {
                let is_in = library::contains(self.heap, items, Value::Int(item));
                Guard::of_bool(is_in.or(Err(UNSUPPORTED))?)
            }
            _ => {
                let mut any = Guard::NEVER;
                for item in self.members(right)?.iter() {
                    let is_equal = self.relation(Relation::Equal, left, item.integer()?)?;
                    any = any.or(is_equal).ok_or(UNSUPPORTED)?;
                }
                any
            }
        };
        if op == CompareOp::In { Ok(is_in) } else { self.opposite(&is_in) }
    }

    pub(super) fn relation(&mut self, relation: Relation, a: Linear, b: Linear) -> Traced<Guard> {
        match relation {
            Relation::AtMost => self.at_most(&a, &b),
            Relation::AtLeast => self.at_most(&b, &a),
            Relation::Less => self.at_most(&a.plus(1).ok_or(UNSUPPORTED)?, &b),
            Relation::Greater => self.relation(Relation::Less, b, a),
            Relation::Equal => {
                let (at_most, at_least) = (self.at_most(&a, &b)?, self.at_most(&b, &a)?);
                self.both(&at_most, &at_least)
            }
            Relation::NotEqual => {
                let less = self.relation(Relation::Less, a, b)?;
                less.or(self.relation(Relation::Less, b, a)?).ok_or(UNSUPPORTED)
            }
            Relation::Is | Relation::IsNot => Err(UNSUPPORTED),
        }
    }

    pub(super) fn fitting(&self, formula: Option<Linear>) -> Traced<Linear> {
        formula.and_then(|formula| self.formulas.fitting(formula)).ok_or(UNSUPPORTED)
    }

    pub(super) fn derive(&mut self, derived: Derived) -> Traced<Linear> {
        self.spend(self.formulas.slot_count())?;
        self.formulas.derive(derived).ok_or(UNSUPPORTED)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: Linear, b: Linear) -> Traced<Linear> {
        let power_of_two = |bits: i64| Linear::of_constant(1 << bits);
        match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => self.fitting(on_integers(op, a, b).map(Linear::of_constant)),
            (BinaryOp::Add, ..) => self.fitting(a.plus_times(1, &b)),
            (BinaryOp::Subtract, ..) => self.fitting(a.plus_times(-1, &b)),
            (BinaryOp::Multiply, Some(times), _) => self.fitting(b.times(times)),
            (BinaryOp::Multiply, _, Some(times)) => self.fitting(a.times(times)),
            (BinaryOp::Multiply, ..) => self.derive(Derived::Product(a, b)),
            (BinaryOp::Power, _, Some(2)) => self.derive(Derived::Product(a, a)),
            (BinaryOp::Divide | BinaryOp::Remainder, _, Some(divisor @ 1..)) => {
                self.division(op, a, divisor)
            }
            (BinaryOp::ShiftLeft, _, Some(bits @ 0..63)) => {
                self.binary(BinaryOp::Multiply, a, power_of_two(bits))
            }
            (BinaryOp::ShiftRight, _, Some(bits @ 0..63)) => {
                self.binary(BinaryOp::Divide, a, power_of_two(bits))
            }
            (BinaryOp::And, _, Some(mask))
                if (0..i64::MAX).contains(&mask) && mask & (mask + 1) == 0 =>
            {
                self.division(BinaryOp::Remainder, a, mask + 1)
            }
            (BinaryOp::Min, ..) => self.minimum(a, b),
            (BinaryOp::Max, ..) => {
                let least = self.minimum(self.fitting(a.times(-1))?, self.fitting(b.times(-1))?)?;
                self.fitting(least.times(-1))
            }
            _ => Err(UNSUPPORTED),
        }
    }

    fn division(&mut self, op: BinaryOp, a: Linear, divisor: i64) -> Traced<Linear> {
        if a.per_round() % divisor != 0 {
            let common = gcd(a.per_round().unsigned_abs(), divisor as u64);
            return Err(Setback::NeedsStride(divisor / common as i64));
        }
        let (fixed, is_even) = (a.without(ROUND), a.common_factor() % divisor == 0);
        match op {
            BinaryOp::Divide if is_even => Ok(a.divided(divisor)),
            BinaryOp::Divide => {
                let quotient = self.derive(Derived::Quotient(fixed, divisor))?;
                self.fitting(quotient.plus_times(a.per_round() / divisor, &Linear::of_slot(ROUND)))
            }
            _ if is_even => Ok(Linear::of_constant(a.constant.rem_euclid(divisor))),
            _ => self.derive(Derived::Remainder(fixed, divisor)),
        }
    }

    fn minimum(&mut self, a: Linear, b: Linear) -> Traced<Linear> {
        for (least, other) in [(a, b), (b, a)] {
            let is_beaten = self.relation(Relation::Less, other, least)?;
            if self.narrowed(&is_beaten)?.is_never() {
                return Ok(least);
            }
        }
        if a.per_round() == 0 && b.per_round() == 0 {
            return self.derive(Derived::Min(a, b));
        }
        Err(Setback::NeedsSign(Box::new(self.fitting(a.plus_times(-1, &b))?)))
    }
}

fn is_boolean(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Not(_) | ExprKind::Compare(..))
}
