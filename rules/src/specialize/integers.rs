//! Python's arithmetic on words, which are twice their integers. The code fails on an overflow.

use perfectplay_native::Calc::{
    Add, And, CountOnes, Divide, LeadingZeros, Multiply, Or, Remainder, ShiftLeft, ShiftRight,
    ShiftRightUnsigned, Subtract, Xor,
};
use perfectplay_native::{Bounds, Code, Condition, Operand, Test};

use super::kind::Kind;
use super::symbol::Symbol;
use super::translator::{Translated, Translator, cannot};
use crate::syntax::{BinaryOp, Relation};

impl Translator<'_> {
    /// Twice an integer, or a boolean as 0 or 1.
    pub(super) fn number(&mut self, symbol: &Symbol) -> Translated<Operand> {
        match self.kind(symbol) {
            Some(Kind::Int) => self.word(symbol),
            Some(Kind::Bool) => {
                self.word(symbol).map(|word| self.code.calc(ShiftRightUnsigned, word, 31))
            }
            _ => cannot(format!("{} as a number", self.described(symbol))),
        }
    }
}

pub(super) fn integer(word: Operand) -> Symbol {
    match word {
        Operand::Constant(word) => Symbol::integer(word >> 1),
        _ => Symbol::Word(Kind::Int, word),
    }
}

/// Nothing for an operation that the library must carry out.
pub(super) fn arithmetic(code: &mut Code, op: BinaryOp, a: Operand, b: Operand) -> Option<Operand> {
    Some(match op {
        BinaryOp::Add => add(code, a, b),
        BinaryOp::Subtract => subtract(code, a, b),
        BinaryOp::Multiply => multiply(code, a, b),
        BinaryOp::Divide => divide(code, a, b),
        BinaryOp::Remainder => remainder(code, a, b),
        BinaryOp::Power if b == 4.into() => multiply(code, a, a),
        BinaryOp::Power if a == 4.into() => shift_left(code, 2.into(), b),
        BinaryOp::Power | BinaryOp::TrueDivide => return None,
        BinaryOp::ShiftLeft => shift_left(code, a, b),
        BinaryOp::ShiftRight => {
            code.require(Test::Below.of(b, 128));
            let count = code.calc(ShiftRight, b, 1);
            let shifted = code.calc(ShiftRight, a, count);
            code.calc(And, shifted, !1)
        }
        BinaryOp::And => code.calc(And, a, b),
        BinaryOp::Or => code.calc(Or, a, b),
        BinaryOp::Xor => code.calc(Xor, a, b),
        BinaryOp::Min => code.select(Test::Less.of(b, a), b, a),
        BinaryOp::Max => code.select(Test::Less.of(a, b), b, a),
    })
}

pub(super) fn compare(relation: Relation, a: Operand, b: Operand) -> Condition {
    match relation {
        Relation::Equal | Relation::Is => Test::Equal.of(a, b),
        Relation::NotEqual | Relation::IsNot => Test::NotEqual.of(a, b),
        Relation::Less => Test::Less.of(a, b),
        Relation::AtMost => Test::AtLeast.of(b, a),
        Relation::Greater => Test::Less.of(b, a),
        Relation::AtLeast => Test::AtLeast.of(a, b),
    }
}

/// A sum has overflowed if its sign differs from those of both terms.
pub(super) fn add(code: &mut Code, a: Operand, b: Operand) -> Operand {
    let sum = code.calc(Add, a, b);
    let fits = match (a, b) {
        _ if code.fits(Add, a, b) => return sum,
        (other, Operand::Constant(term)) | (Operand::Constant(term), other) => {
            Test::Less.of(sum, other).or_opposite(term < 0)
        }
        _ => {
            let (first, second) = (code.calc(Xor, a, sum), code.calc(Xor, b, sum));
            Test::AtLeast.of(code.calc(And, first, second), 0)
        }
    };
    code.require(fits);
    sum
}

pub(super) fn subtract(code: &mut Code, a: Operand, b: Operand) -> Operand {
    if let Operand::Constant(b) = b
        && let Some(negated) = b.checked_neg()
    {
        return add(code, a, negated.into());
    }
    let difference = code.calc(Subtract, a, b);
    if code.fits(Subtract, a, b) {
        return difference;
    }
    let (first, second) = (code.calc(Xor, a, b), code.calc(Xor, a, difference));
    let signs = code.calc(And, first, second);
    code.require(Test::AtLeast.of(signs, 0));
    difference
}

fn multiply(code: &mut Code, a: Operand, b: Operand) -> Operand {
    let (a, b) = if let Operand::Constant(_) = a { (b, a) } else { (a, b) };
    let factor = code.calc(ShiftRight, b, 1);
    let product = code.calc(Multiply, a, factor);
    if code.fits(Multiply, a, factor) {
        return product;
    } else if let Operand::Constant(factor) = factor {
        let most = i64::MAX / factor.abs().max(1);
        let offset = code.calc(Add, a, most);
        code.require(Test::Below.of(offset, most.wrapping_mul(2)));
        return product;
    }
    let (first, second) = (code.calc(Add, a, 1 << 31), code.calc(Add, factor, 1 << 31));
    let are_small = Test::Below.of(code.calc(Or, first, second), 1 << 32);
    let checked = |code: &mut Code| {
        // An even divisor is not -1, so the division itself cannot overflow.
        let is_zero = Test::Equal.of(a, 0);
        let (divisor, expected) = (code.select(is_zero, 2, a), code.select(is_zero, 0, factor));
        let quotient = code.calc(Divide, product, divisor);
        code.require(Test::Equal.of(quotient, expected));
        product
    };
    code.either(are_small, |_| product, checked)
}

fn power_of_two(word: Operand) -> Option<i64> {
    match word {
        Operand::Constant(word @ 2..) if word & (word - 1) == 0 => Some(word),
        _ => None,
    }
}

/// A negative divisor is left to the interpreter.
fn divide(code: &mut Code, a: Operand, b: Operand) -> Operand {
    let quotient = match power_of_two(b) {
        Some(divisor) => code.calc(ShiftRight, a, i64::from(divisor.ilog2())),
        None => {
            code.require(Test::Less.of(0, b));
            let towards_zero = code.calc(Divide, a, b);
            let product = code.calc(Multiply, towards_zero, b);
            let rest = code.calc(Subtract, a, product);
            let correction = code.select(Test::Less.of(a, 0), -1, 0);
            let correction = code.select(Test::Equal.of(rest, 0), 0, correction);
            code.calc(Add, towards_zero, correction)
        }
    };
    code.calc(ShiftLeft, quotient, 1)
}

fn remainder(code: &mut Code, a: Operand, b: Operand) -> Operand {
    if let Some(divisor) = power_of_two(b) {
        return code.calc(And, a, divisor - 1);
    }
    code.require(Test::Less.of(0, b));
    let divided = |code: &mut Code| {
        let rest = code.calc(Remainder, a, b);
        let correction = code.select(Test::Less.of(rest, 0), b, 0);
        code.calc(Add, rest, correction)
    };
    // A division by a constant is quick, and any other is often not needed.
    let rest = if let Operand::Constant(_) = b {
        divided(code)
    } else {
        code.either(Test::Below.of(a, b), |_| a, divided)
    };
    code.within(rest, Bounds::new(0, code.bounds(b).high))
}

fn shift_left(code: &mut Code, a: Operand, b: Operand) -> Operand {
    let count = code.calc(ShiftRight, b, 1);
    let shifted = code.calc(ShiftLeft, a, count);
    if code.fits(ShiftLeft, a, count) {
        return shifted;
    } else if let Operand::Constant(word @ 1..) = a {
        code.require(Test::Below.of(b, 2 * i64::from(word.leading_zeros())));
    } else {
        code.require(Test::Below.of(b, 128));
        let back = code.calc(ShiftRight, shifted, count);
        code.require(Test::Equal.of(back, a));
    }
    shifted
}

pub(super) fn absolute(code: &mut Code, a: Operand) -> Operand {
    let negated = code.calc(Subtract, 0, a);
    let result = code.select(Test::Less.of(a, 0), negated, a);
    code.require(Test::AtLeast.of(result, 0));
    result
}

pub(super) fn bit_count(code: &mut Code, a: Operand) -> Operand {
    let size = absolute(code, a);
    let count = code.calc(CountOnes, size, 0);
    code.calc(ShiftLeft, count, 1)
}

pub(super) fn bit_length(code: &mut Code, a: Operand) -> Operand {
    let size = absolute(code, a);
    let odd = code.calc(Or, size, 1);
    let zeros = code.calc(LeadingZeros, odd, 0);
    let length = code.calc(Subtract, 63, zeros);
    code.calc(ShiftLeft, length, 1)
}
