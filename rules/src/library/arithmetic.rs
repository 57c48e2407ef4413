//! Python's binary operators on each type of number.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem};
use perfectplay_search::{Fraction, MOST_BITS, bits_of, fraction_steps};

use crate::heap::{Heap, Value, float_of, too_long};
use crate::syntax::BinaryOp;
use crate::{Fallible, Fault};

pub(super) fn overflow() -> Fault {
    Fault::new("the bounds of a range must fit 64 bits")
}

/// Nothing unless the result is an integer of 64 bits.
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
        BinaryOp::TrueDivide => None,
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
    on_integers(op, a, b).ok_or_else(overflow)
}

pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub(super) fn by_zero() -> Fault {
    Fault::new("division by zero")
}

pub(super) fn words(integer: &IBig) -> usize {
    integer.as_sign_words().1.len()
}

/// Both are numbers. Nothing if the operator is only for integers, and one is none.
pub(super) fn on_numbers(
    heap: &mut Heap,
    op: BinaryOp,
    a: Value,
    b: Value,
) -> Fallible<Option<Value>> {
    use BinaryOp::{And, Divide, Or, Power, Remainder, ShiftLeft, ShiftRight, TrueDivide, Xor};
    if let Some(small) = a.as_integer().zip(b.as_integer()).and_then(|(a, b)| on_integers(op, a, b))
    {
        return Ok(Some(Value::Int(small)));
    } else if matches!(op, Divide | Remainder | TrueDivide) && !heap.is_true(b) {
        return Err(by_zero());
    }
    let has = |wanted: fn(&Value) -> bool| wanted(&a) || wanted(&b);
    let (has_float, has_fraction) = (
        has(|value| matches!(value, Value::Float(_))),
        has(|value| matches!(value, Value::Fraction(_))),
    );
    Ok(Some(match op {
        And | Or | Xor | ShiftLeft | ShiftRight if has_float || has_fraction => return Ok(None),
        _ if has_float => on_floats(op, heap.float(a)?, heap.float(b)?)?,
        Power => raise(heap, a, b)?,
        TrueDivide if !has_fraction => Value::float(quotient(heap, a, b)?)?,
        _ if has_fraction => on_fractions(heap, op, a, b)?,
        _ => on_big(heap, op, a, b)?,
    }))
}

/// The float nearest to the quotient of two integers.
fn quotient(heap: &Heap, a: Value, b: Value) -> Fallible<f64> {
    let small =
        |value: Value| value.as_integer().filter(|integer| integer.unsigned_abs() < 1 << 53);
    if let (Some(a), Some(b)) = (small(a), small(b)) {
        return Ok(a as f64 / b as f64);
    }
    let (a, b) = (heap.exact(a)?, heap.exact(b)?);
    heap.meter.spend(fraction_steps(&a, &b))?;
    // Zero keeps its sign.
    Ok(float_of(&(&*a / &*b))?.copysign(if a.sign() == b.sign() { 1.0 } else { -1.0 }))
}

fn on_big(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    let (a, b) = (&*heap.big(a)?, &*heap.big(b)?);
    let is_long = matches!(op, BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder);
    heap.meter
        .spend(10 + (words(a) + words(b) + if is_long { words(a) * words(b) } else { 0 }) / 4)?;
    let bits = || match usize::try_from(b) {
        Ok(bits) => Ok(bits.min(MOST_BITS + 1)),
        Err(_) if *b > IBig::ZERO => Ok(MOST_BITS + 1),
        Err(_) => Err(Fault::new("a shift by a negative number")),
    };
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => floor_division(a, b).0,
        BinaryOp::Remainder => floor_division(a, b).1,
        BinaryOp::ShiftLeft => a << bits()?,
        BinaryOp::ShiftRight => a >> bits()?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ => unreachable!("the caller has taken the others"),
    };
    heap.new_integer(result)
}

/// The quotient is rounded down, so the remainder has the divisor's sign.
pub(super) fn floor_division(a: &IBig, b: &IBig) -> (IBig, IBig) {
    match a.div_rem(b) {
        (quotient, rest) if !rest.is_zero() && rest.sign() != b.sign() => {
            (quotient - IBig::ONE, rest + b)
        }
        both => both,
    }
}

fn on_fractions(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    let (a, b) = (&*heap.exact(a)?, &*heap.exact(b)?);
    heap.meter.spend(fraction_steps(a, b))?;
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::TrueDivide => a / b,
        BinaryOp::Divide => return heap.new_integer((a / b).floor()),
        _ => a - b * (a / b).floor(),
    };
    heap.new_fraction(result)
}

/// `base ** exponent`, of which neither is a float.
fn raise(heap: &mut Heap, base: Value, exponent: Value) -> Fallible<Value> {
    let (number, power) = (heap.exact(base)?.into_owned(), heap.exact(exponent)?.into_owned());
    let is_negative = power < Fraction::ZERO;
    let is_fraction =
        matches!(base, Value::Fraction(_)) || is_negative && matches!(exponent, Value::Fraction(_));
    if !power.is_int() || is_negative && !is_fraction {
        return on_floats(BinaryOp::Power, heap.float(base)?, heap.float(exponent)?);
    } else if is_negative && number.is_zero() {
        return Err(by_zero());
    }
    let count = power.into_parts().0.into_parts().1;
    // Only the parity of a huge exponent matters to 0, 1 and -1. Any other base is refused with it.
    let count = usize::try_from(&count)
        .ok()
        .filter(|&count| count <= MOST_BITS)
        .unwrap_or(MOST_BITS + 2 + usize::from(count.bit(0)));
    let least_bits = bits_of(&number).saturating_sub(1) * count;
    if least_bits > MOST_BITS {
        return Err(too_long());
    }
    heap.meter.spend(30 + (least_bits / 64).pow(2) / 16)?;
    let result =
        Fraction::from_parts(number.numerator().pow(count), number.denominator().pow(count));
    let result = if is_negative { Fraction::ONE / result } else { result };
    if is_fraction { heap.new_fraction(result) } else { heap.new_integer(result.into_parts().0) }
}

pub(super) fn on_floats(op: BinaryOp, a: f64, b: f64) -> Fallible<Value> {
    if b == 0.0 && matches!(op, BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::TrueDivide) {
        return Err(by_zero());
    }
    // `%` is exact, but has the sign of `a`.
    let is_off = || a % b != 0.0 && (a % b < 0.0) != (b < 0.0);
    Value::float(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::TrueDivide => a / b,
        BinaryOp::Remainder => (a % b + if is_off() { b } else { 0.0 }).copysign(b),
        BinaryOp::Divide => {
            let whole = (a - a % b) / b - f64::from(is_off());
            (whole.floor() + f64::from(whole - whole.floor() > 0.5)).copysign(a / b)
        }
        _ => match a.powf(b) {
            _ if a == 0.0 && b < 0.0 => return Err(by_zero()),
            power if power.is_infinite() && a.is_finite() && b.is_finite() => {
                return Err(Fault::new("the power is too large for a float"));
            }
            power if power.is_nan() => {
                return Err(Fault::new("this power of a negative number is not real"));
            }
            power => power,
        },
    })
}
