//! Python's integer arithmetic in 64 bits. A result that does not fit is an error.

use crate::heap::Value;
use crate::syntax::{BinaryOp, UnaryOp};
use crate::{Fallible, Fault};

pub(super) fn overflow() -> Fault {
    Fault::new("overflow: the result does not fit 64 bits")
}

/// Nothing if there is no result; [`integer_fault`] then says why.
#[inline(always)]
pub(crate) fn on_integers(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::Divide => {
            let quotient = a.checked_div(b)?;
            Some(quotient - i64::from((a ^ b) < 0 && quotient * b != a))
        }
        BinaryOp::Remainder => {
            let rest = if b == -1 { 0 } else { a.checked_rem(b)? };
            Some(if rest != 0 && (rest ^ b) < 0 { rest + b } else { rest })
        }
        BinaryOp::Power => power(a, b),
        BinaryOp::ShiftLeft => match b {
            0..64 => Some(a << b).filter(|shifted| shifted >> b == a),
            _ => Some(0).filter(|_| a == 0 && b > 0),
        },
        BinaryOp::ShiftRight if b < 0 => None,
        BinaryOp::ShiftRight => Some(a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Min => Some(a.min(b)),
        BinaryOp::Max => Some(a.max(b)),
    }
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    // Past 64, only 0, 1 and -1 have a power that fits, and only the parity matters to them.
    let exponent = if exponent > 64 { 64 + exponent % 2 } else { exponent };
    base.checked_pow(exponent.try_into().ok()?)
}

pub(super) fn checked(op: BinaryOp, a: i64, b: i64) -> Fallible<i64> {
    on_integers(op, a, b).ok_or_else(|| integer_fault(op, a, b))
}

fn integer_fault(op: BinaryOp, a: i64, b: i64) -> Fault {
    match op {
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => Fault::new("division by zero"),
        BinaryOp::Power if b < 0 => {
            Fault::new(format!("the exponent {b} would give a float")).help("divide with `//`")
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if b < 0 => {
            Fault::new(format!("a shift by {b}, which is negative"))
        }
        _ => Fault::new(format!("overflow: {a} {} {b} does not fit 64 bits", <&str>::from(op))),
    }
}

pub(crate) fn unary(op: UnaryOp, operand: Value) -> Fallible<Value> {
    let integer = operand.integer()?;
    Ok(Value::Int(match op {
        UnaryOp::Minus => integer.checked_neg().ok_or_else(overflow)?,
        UnaryOp::Plus => integer,
        UnaryOp::Invert => !integer,
    }))
}

pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub(super) fn lcm(a: u64, b: u64) -> Option<u64> {
    if a == 0 || b == 0 { Some(0) } else { (a / gcd(a, b)).checked_mul(b) }
}

/// `pow` with three arguments.
pub(super) fn modular_power(base: i64, exponent: i64, modulus: i64) -> Fallible<i64> {
    if modulus == 0 {
        return Err(Fault::new("the modulus cannot be zero"));
    }
    let size = i128::from(modulus).abs();
    let (mut factor, mut result) = (i128::from(base).rem_euclid(size), 1 % size);
    if exponent < 0 {
        let none = || Fault::new(format!("{base} has no inverse modulo {modulus}"));
        factor = inverse(factor, size).ok_or_else(none)?;
    }
    let mut bits = exponent.unsigned_abs();
    while bits > 0 {
        if bits & 1 == 1 {
            result = result * factor % size;
        }
        (factor, bits) = (factor * factor % size, bits >> 1);
    }
    Ok(if modulus < 0 && result != 0 { result - size } else { result } as i64)
}

fn inverse(number: i128, modulus: i128) -> Option<i128> {
    let (mut a, mut b, mut x, mut y) = (number, modulus, 1, 0);
    while b != 0 {
        (a, b, x, y) = (b, a % b, y, x - a / b * y);
    }
    (a == 1).then_some(x.rem_euclid(modulus))
}

/// `int` of a string.
pub(super) fn parse_integer(text: &str, base: i64) -> Fallible<i64> {
    let Ok(base @ 2..=36) = u32::try_from(base) else {
        return Err(Fault::new(format!("the base must be from 2 to 36, found {base}")));
    };
    let lower = text.trim().to_ascii_lowercase();
    let (sign, unsigned) = lower.split_at(usize::from(lower.starts_with(['+', '-'])));
    let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].into_iter().find(|known| known.0 == base);
    let digits = match prefix.and_then(|(_, prefix)| unsigned.strip_prefix(prefix)) {
        Some(digits) => digits.strip_prefix('_').unwrap_or(digits),
        None => unsigned,
    };
    if digits.split('_').any(|group| group.is_empty() || !group.chars().all(|c| c.is_digit(base))) {
        return Err(Fault::new(format!("{:?} is not an integer", crate::fault::cut(text, 40))));
    }
    i64::from_str_radix(&format!("{sign}{}", digits.replace('_', "")), base).map_err(|_| overflow())
}
