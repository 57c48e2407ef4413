//! Translates the operators, for values of any kind.

use perfectplay_native::Calc::{Or, Xor};
use perfectplay_native::{Condition, Routine, Tag, Test, Word};

use super::integers::{arithmetic, compare, integer, subtract};
use super::kind::Kind;
use super::library::Operation;
use super::symbol::{Row, Symbol};
use super::translator::{Translated, Translator, cannot};
use crate::compile::Register;
use crate::heap::Value;
use crate::syntax::{BinaryOp, Relation, UnaryOp};

/// So many numbers or characters are compared with an item one by one.
const MOST_COMPARED: usize = 8;

impl Translator<'_> {
    /// The kind that a value probably has, if it meets `other` in an operation.
    fn likely_beside(&self, other: &Symbol) -> Kind {
        match self.kind(other) {
            Some(Kind::Any | Kind::Bool | Kind::None) | None => Kind::Int,
            Some(Kind::Char) => Kind::Text,
            Some(kind) => kind,
        }
    }

    pub(super) fn typed_pair(
        &mut self,
        left: Register,
        right: Register,
    ) -> Translated<[Symbol; 2]> {
        let other = self.get(right);
        let a = self.typed(left, self.likely_beside(&other))?;
        Ok([a.clone(), self.typed(right, self.likely_beside(&a))?])
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Symbol) -> Translated<Symbol> {
        if let Some(known) = self.computed(Operation::Unary(op), std::slice::from_ref(operand))? {
            return Ok(known);
        }
        let number = self.number(operand)?;
        Ok(integer(match op {
            UnaryOp::Plus => number,
            UnaryOp::Minus => subtract(&mut self.code, 0.into(), number),
            UnaryOp::Invert => self.code.calc(Xor, number, !1),
        }))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, both: [Symbol; 2]) -> Translated<Symbol> {
        use BinaryOp::{Add, And, Max, Min, Multiply, Remainder, Subtract, TrueDivide};
        if let Some(known) = self.computed(Operation::Binary(op), &both)? {
            return Ok(known);
        }
        let [a, b] = &both;
        let kinds = self.kind(a).zip(self.kind(b)).unwrap_or((Kind::Any, Kind::Any));
        let are = |test: fn(Kind) -> bool| test(kinds.0) && test(kinds.1);
        match (op, kinds) {
            (TrueDivide, _) => cannot("`/`, which gives a float"),
            (Min | Max, kinds) if kinds != (Kind::Int, Kind::Int) => {
                let relation = if op == Min { Relation::Less } else { Relation::Greater };
                let is_second = self.holds(relation, [b.clone(), a.clone()])?;
                let (second, first) = (self.word(b)?, self.word(a)?);
                Ok(Symbol::Word(kinds.0.or(kinds.1), self.code.select(is_second, second, first)))
            }
            _ if are(Kind::is_number) => {
                let (first, second) = (self.number(a)?, self.number(b)?);
                match arithmetic(&mut self.code, op, first, second) {
                    Some(result)
                        if kinds == (Kind::Bool, Kind::Bool)
                            && matches!(op, And | BinaryOp::Or | BinaryOp::Xor) =>
                    {
                        Ok(self.boolean(Test::NotEqual.of(result, 0)))
                    }
                    Some(result) => Ok(integer(result)),
                    None => self.call_library(Operation::Binary(op), &both),
                }
            }
            (Add, _) if are(Kind::is_text) || are(Kind::is_list) || are(|it| it == Kind::Tuple) => {
                self.concatenate(&both)
            }
            (Multiply, (sequence, times)) if sequence.is_sequence() && times.is_number() => {
                let run = self.call_routine(Routine::Repeat, &[a, b])?;
                Ok(self.like(sequence, run))
            }
            (Multiply, (times, sequence)) if sequence.is_sequence() && times.is_number() => {
                self.binary(op, [b.clone(), a.clone()])
            }
            (Remainder, (Kind::Text, _)) => self.call_library(Operation::Binary(op), &both),
            (And | BinaryOp::Or | BinaryOp::Xor | Subtract, _) if are(Kind::is_set) => {
                let run = self.call_routine(set_routine(op), &[a, b])?;
                Ok(self.like(kinds.0, run))
            }
            _ => cannot(format!(
                "`{}` on {} and {}",
                <&str>::from(op),
                self.described(a),
                self.described(b)
            )),
        }
    }

    /// As `+=`. The right side is no generator.
    pub(super) fn update(&mut self, op: BinaryOp, [a, b]: [Symbol; 2]) -> Translated<Symbol> {
        match self.kind(&a) {
            Some(Kind::List) if op == BinaryOp::Add => self.extend(&a, &b)?,
            Some(Kind::List | Kind::Set) => {
                let result = self.binary(op, [a.clone(), b])?;
                self.replace_content(&a, &result)?;
            }
            Some(Kind::FixedList | Kind::FixedSet | Kind::Dict) => {
                return cannot("a change of this value");
            }
            _ => return self.binary(op, [a, b]),
        }
        Ok(a)
    }

    pub(super) fn truth(&mut self, symbol: &Symbol) -> Translated<Condition> {
        Ok(match (symbol, self.kind(symbol)) {
            (Symbol::Known(value), _) => Condition::of_bool(self.heap.is_true(*value)),
            (Symbol::Row(Row::Function(_), _) | Symbol::Object(_), _)
            | (_, Some(Kind::Move | Kind::Char)) => Condition::of_bool(true),
            (Symbol::Word(Kind::Bool, word), _) => Test::NotEqual.of(*word, Word::of_bool(false).0),
            (Symbol::Word(Kind::Int, word), _) => Test::NotEqual.of(*word, 0),
            _ => Test::NotEqual.of(self.len(symbol)?, 0),
        })
    }

    /// Whether the values of these two registers are in `relation`.
    pub(super) fn registers_hold(
        &mut self,
        relation: Relation,
        left: Register,
        right: Register,
    ) -> Translated<Condition> {
        let both = [self.get(left), self.get(right)];
        // Such a comparison needs no kinds, and its other side often has several.
        let is_identity = matches!(relation, Relation::Is | Relation::IsNot)
            || both.contains(&Symbol::Known(Value::None));
        let both = if is_identity { both } else { self.typed_pair(left, right)? };
        self.holds(relation, both)
    }

    pub(super) fn holds(&mut self, relation: Relation, both: [Symbol; 2]) -> Translated<Condition> {
        use Relation::{AtLeast, AtMost, Equal, Is, IsNot, NotEqual};
        if let Some(known) = self.computed(Operation::Holds(relation), &both)? {
            return self.truth(&known);
        }
        let [a, b] = &both;
        let kinds = self.kind(a).zip(self.kind(b)).unwrap_or((Kind::Any, Kind::Any));
        let are = |test: fn(Kind) -> bool| test(kinds.0) && test(kinds.1);
        let is_none = both.contains(&Symbol::Known(Value::None));
        let is_empty = |symbol: &Symbol| matches!(symbol, Symbol::Known(value) if self.heap.len(*value) == Some(0));
        Ok(match relation {
            Is | IsNot => self.is_same(&both)?.or_opposite(relation == Is),
            Equal | NotEqual if is_none => self.is_same(&both)?.or_opposite(relation == Equal),
            _ if are(Kind::is_number) => compare(relation, self.number(a)?, self.number(b)?),
            _ if are(|it| it == Kind::Char) => compare(relation, self.word(a)?, self.word(b)?),
            Equal | NotEqual if is_empty(b) && kinds.0 == kinds.1 && kinds.0.is_sequence() => {
                compare(relation, self.len(a)?, 0.into())
            }
            Equal | NotEqual => {
                compare(relation, self.call_routine(Routine::Equal, &[a, b])?, 2.into())
            }
            AtMost | AtLeast if are(Kind::is_set) => {
                let rest = self.call_routine(
                    Routine::Difference,
                    &if relation == AtMost { [a, b] } else { [b, a] },
                )?;
                Test::Equal.of(self.scaled_len(rest, 0), 0)
            }
            _ => compare(relation, self.call_routine(Routine::Order, &[a, b])?, 0.into()),
        })
    }

    /// Python's `is`, where one side is a value whose word is its identity, or a function.
    fn is_same(&mut self, [a, b]: &[Symbol; 2]) -> Translated<Condition> {
        let has_identity = |kind| matches!(kind, Kind::None | Kind::Bool | Kind::List | Kind::Set);
        let is_function = |symbol: &Symbol| {
            matches!(symbol, Symbol::Known(Value::Function(_) | Value::Native(_)))
        };
        let (a, b) = if self.is(a, has_identity) || is_function(a) { (a, b) } else { (b, a) };
        match b {
            Symbol::Word(Kind::Any, word) if is_function(a) => {
                self.code.require(Test::NotEqual.of(*word, Word::FOREIGN.0));
                Ok(Condition::of_bool(false))
            }
            _ if !self.is(a, has_identity) && !is_function(a) => {
                cannot(format!("`is` on {}", self.described(a)))
            }
            _ if self.is(b, |kind| kind == Kind::Any || Some(kind) == self.kind(a)) => {
                Ok(Test::Equal.of(self.word(a)?, self.word(b)?))
            }
            _ => Ok(Condition::of_bool(false)),
        }
    }

    /// The container is no generator.
    pub(super) fn contains(&mut self, container: &Symbol, item: Register) -> Translated<Condition> {
        let both = [container.clone(), self.get(item)];
        if let Some(known) = self.computed(Operation::Contains, &both)? {
            return self.truth(&known);
        }
        if let Some([start, stop, step]) = self.range_parts(container) {
            let item = self.typed(item, Kind::Int)?;
            if step != Symbol::integer(1) {
                return cannot("`in` on a range with a step");
            }
            let (item, start, stop) =
                (self.number(&item)?, self.number(&start)?, self.number(&stop)?);
            let (is_past_start, is_inside) =
                (Test::AtLeast.of(item, start), Test::Less.of(item, stop));
            let inside = self.code.select(is_inside, 1, 0);
            return Ok(Test::NotEqual.of(self.code.select(is_past_start, inside, 0), 0));
        }
        let members = self.few_items(container, MOST_COMPARED)?.unwrap_or_default();
        let kind =
            members.iter().map(|member| self.kind(member).unwrap_or(Kind::Any)).reduce(Kind::or);
        if let Some(kind @ (Kind::Int | Kind::Char)) = kind
            && let item = self.typed(item, kind)?
            && self.kind(&item) == Some(kind)
        {
            let (item, mut found) = (self.word(&item)?, 0.into());
            for member in members {
                let is_equal = Test::Equal.of(item, self.word(&member)?);
                let bit = self.code.select(is_equal, 1, 0);
                found = self.code.calc(Or, found, bit);
            }
            return Ok(Test::NotEqual.of(found, 0));
        }
        if !self.is(container, |kind| {
            kind.is_sequence() || kind.is_set() || kind.tag() == Some(Tag::Dict)
        }) {
            return cannot(format!("`in` on {}", self.described(container)));
        }
        let item = self.get(item);
        // A board is short, but a known sequence may be long, and is then better searched up to the item.
        let is_board = matches!(container, Symbol::Word(kind, _) if kind.is_sequence());
        let found = match self.kind(&item) {
            Some(Kind::Int | Kind::Char) if is_board => self.count(container, &item)?,
            _ => self.call_routine(Routine::Contains, &[container, &item])?,
        };
        Ok(Test::NotEqual.of(found, 0))
    }
}

fn set_routine(op: BinaryOp) -> Routine {
    match op {
        BinaryOp::And => Routine::Intersection,
        BinaryOp::Or => Routine::Union,
        BinaryOp::Xor => Routine::SymmetricDifference,
        _ => Routine::Difference,
    }
}
