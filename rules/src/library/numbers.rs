//! The types of numbers, and the functions on them that need no import.

use dashu_int::ops::{Abs, BitTest, ExtendedGcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use perfectplay_search::{Fraction, MOST_BITS, fraction_steps};

use super::arithmetic::{by_zero, floor_division, on_numbers, words};
use super::builtin::{Builtin, function, optional, property};
use crate::fault::cut;
use crate::heap::{Heap, Value, float_of, too_long};
use crate::syntax::{BinaryOp, Type};
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("int", 0..=2, new_int).class(Type::Int).keywords(&["", "base"]),
    function("float", 0..=1, new_float).class(Type::Float),
    function("fractions.Fraction", 0..=2, new_fraction)
        .class(Type::Fraction)
        .keywords(&["numerator", "denominator"]),
    function("abs", 1..=1, |heap, a| match a[0] {
        Value::Int(integer) if integer > i64::MIN => Ok(Value::Int(integer.abs())),
        Value::Float(float) => Value::float(float.get().abs()),
        Value::Fraction(_) => heap.new_fraction(heap.exact(a[0])?.into_owned().abs()),
        other => heap.new_integer(heap.big(other)?.into_owned().abs()),
    }),
    function("divmod", 2..=2, |heap, a| {
        let pair = [
            calculate(heap, BinaryOp::Divide, a[0], a[1])?,
            calculate(heap, BinaryOp::Remainder, a[0], a[1])?,
        ];
        heap.new_tuple(&pair)
    }),
    function("pow", 2..=3, |heap, a| match optional(a, 2) {
        Value::None => calculate(heap, BinaryOp::Power, a[0], a[1]),
        _ => heap.new_integer(modular_power(
            heap,
            &*heap.big(a[0])?,
            &*heap.big(a[1])?,
            &*heap.big(a[2])?,
        )?),
    })
    .keywords(&["base", "exp", "mod"]),
    function("round", 1..=2, round).keywords(&["number", "ndigits"]),
    function("int.bit_length", 1..=1, |heap, a| match a[0] {
        Value::Int(integer) => Ok(Value::Int((64 - integer.unsigned_abs().leading_zeros()).into())),
        other => Ok(Value::Int(size(heap, other)?.bit_len() as i64)),
    }),
    function("int.bit_count", 1..=1, |heap, a| match a[0] {
        Value::Int(integer) => Ok(Value::Int(integer.unsigned_abs().count_ones().into())),
        other => Ok(Value::Int(size(heap, other)?.count_ones() as i64)),
    }),
    property("int.numerator", numerator),
    property("int.denominator", denominator),
    property("Fraction.numerator", numerator),
    property("Fraction.denominator", denominator),
];

fn size(heap: &Heap, integer: Value) -> Fallible<UBig> {
    let integer = heap.big(integer)?;
    heap.meter.spend(words(&integer))?;
    Ok((&*integer).unsigned_abs())
}

fn numerator(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    heap.new_integer(heap.exact(arguments[0])?.numerator().clone())
}

fn denominator(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    heap.new_integer(heap.exact(arguments[0])?.denominator().clone().into())
}

fn calculate(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    if let Some(other) = [a, b].into_iter().find(|value| !value.is_number()) {
        return Err(other.is_not("a number"));
    }
    on_numbers(heap, op, a, b)?.ok_or_else(|| a.is_not("an integer"))
}

/// A number, with the steps for one division of it counted.
pub(super) fn measured(heap: &Heap, number: Value) -> Fallible<Fraction> {
    let number = heap.exact(number)?;
    heap.meter.spend(fraction_steps(&number, &number))?;
    Ok(number.into_owned())
}

/// A string without the white space around it, and in small letters.
fn trimmed(heap: &mut Heap, text: Value) -> Fallible<String> {
    let len = heap.text(text)?.len();
    if len > 2 * MOST_BITS {
        return Err(too_long());
    }
    heap.meter.pay(16 * len)?;
    heap.meter.spend((len / 16).pow(2) / 32)?;
    Ok(String::from_iter(&*heap.text(text)?).trim().to_ascii_lowercase())
}

fn is_not(text: &str, what: &str) -> Fault {
    Fault::new(format!("{:?} is not {what}", cut(text, 40)))
}

/// The text without its underscores, if each stands between two digits.
fn without_underscores(text: &str, base: u32) -> Option<String> {
    let is_digit = |byte: Option<&u8>| byte.is_some_and(|&byte| char::from(byte).is_digit(base));
    let is_between = |at: usize| {
        at > 0 && is_digit(text.as_bytes().get(at - 1)) && is_digit(text.as_bytes().get(at + 1))
    };
    text.match_indices('_').all(|(at, _)| is_between(at)).then(|| text.replace('_', ""))
}

fn parse_integer(text: &str, base: u32) -> Option<IBig> {
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].into_iter().find(|known| known.0 == base);
    let digits = match prefix.and_then(|(_, prefix)| unsigned.strip_prefix(prefix)) {
        Some(digits) => digits.strip_prefix('_').unwrap_or(digits),
        None => unsigned,
    };
    let digits = without_underscores(digits, base)
        .filter(|digits| digits.chars().all(|c| c.is_digit(base)))?;
    IBig::from_str_radix(&format!("{sign}{digits}"), base).ok()
}

fn new_int(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let (text, base) = match *arguments {
        [] => return Ok(Value::Int(0)),
        [Value::Int(integer) | Value::Bool(integer)] => return Ok(Value::Int(integer)),
        [Value::Char(digit)] if let Some(digit) = digit.get().to_digit(10) => {
            return Ok(Value::Int(digit.into()));
        }
        [number] if number.is_number() => return heap.new_integer(measured(heap, number)?.trunc()),
        [Value::Conway(form)] => return heap.new_integer(heap.exact_conway(form)?.trunc()),
        [text] => (text, 10),
        [text, base, ..] => (text, base.integer()?),
    };
    let Ok(base @ 2..=36) = u32::try_from(base) else {
        return Err(Fault::new(format!("the base must be from 2 to 36, found {base}")));
    };
    let text = trimmed(heap, text)?;
    heap.new_integer(parse_integer(&text, base).ok_or_else(|| is_not(&text, "an integer"))?)
}

fn new_float(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let source = arguments.first().copied().unwrap_or(Value::Int(0));
    let source = match source {
        Value::Conway(form) => heap.new_fraction(heap.exact_conway(form)?)?,
        other => other,
    };
    if heap.as_text(source).is_none() {
        return Value::float(heap.float(source)?);
    }
    let text = trimmed(heap, source)?;
    Value::float(
        without_underscores(&text, 10)
            .and_then(|text| text.parse().ok())
            .ok_or_else(|| is_not(&text, "a number"))?,
    )
}

fn power_of_ten(heap: &Heap, exponent: i64) -> Fallible<Fraction> {
    let count = usize::try_from(exponent.unsigned_abs())
        .ok()
        .filter(|&count| count < MOST_BITS / 3)
        .ok_or_else(too_long)?;
    heap.meter.spend((count / 16).pow(2) / 8)?;
    let power = Fraction::from(UBig::from(10_u8).pow(count));
    Ok(if exponent < 0 { Fraction::ONE / power } else { power })
}

/// As in `3/4`, `0.75` or `75e-2`.
fn parse_fraction(heap: &Heap, text: &str) -> Fallible<Fraction> {
    let integer =
        |digits: &str| parse_integer(digits, 10).ok_or_else(|| is_not(text, "a fraction"));
    if let Some((above, below)) = text.split_once('/') {
        let below = Some(integer(below)?).filter(|below| !below.is_zero()).ok_or_else(by_zero)?;
        return Ok(Fraction::from_parts_signed(integer(above)?, below));
    }
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = integer(exponent)? - decimals.bytes().filter(u8::is_ascii_digit).count();
    Ok(integer(&format!("{whole}{decimals}"))?
        * power_of_ten(heap, exponent.try_into().map_err(|_| too_long())?)?)
}

fn new_fraction(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let number = match (arguments.first().copied().unwrap_or(Value::Int(0)), optional(arguments, 1))
    {
        (text @ (Value::Char(_) | Value::Text(_)), Value::None) => {
            let text = trimmed(heap, text)?;
            parse_fraction(heap, &text)?
        }
        (number, Value::None) => heap.exact(number)?.into_owned(),
        (float @ Value::Float(_), _) | (_, float @ Value::Float(_)) => {
            return Err(float.is_not("an integer"));
        }
        (_, below) if below.is_number() && !heap.is_true(below) => return Err(by_zero()),
        (above, below) => measured(heap, above)? / measured(heap, below)?,
    };
    heap.new_fraction(number)
}

/// The nearest integer. Of two that are as near, the even one.
pub(super) fn nearest_integer(number: &Fraction) -> IBig {
    let nearest = number.round();
    let is_tie = *number.denominator() == UBig::from(2_u8);
    if is_tie && nearest.bit(0) { nearest - number.numerator().signum() } else { nearest }
}

fn round(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let number = measured(heap, arguments[0])?;
    let Some(digits) = optional(arguments, 1).optional_integer()? else {
        return heap.new_integer(nearest_integer(&number));
    };
    let scale = power_of_ten(heap, digits)?;
    let rounded = Fraction::from(nearest_integer(&(number * &scale))) / scale;
    match arguments[0] {
        Value::Float(float) => Value::float(float_of(&rounded)?.copysign(float.get())),
        Value::Fraction(_) => heap.new_fraction(rounded),
        _ => heap.new_integer(rounded.trunc()),
    }
}

/// `pow` with three arguments. It goes bit by bit, so that it can pause.
fn modular_power(heap: &Heap, base: &IBig, exponent: &IBig, modulus: &IBig) -> Fallible<IBig> {
    if modulus.is_zero() {
        return Err(Fault::new("the modulus cannot be zero"));
    }
    heap.meter.spend(20 + (words(base) + words(modulus)) * words(modulus))?;
    let reduced = |integer: IBig| floor_division(&integer, modulus).1;
    let (mut factor, mut result) = (reduced(base.clone()), reduced(IBig::ONE));
    if *exponent < IBig::ZERO {
        let (common, inverse, _) = (&factor).gcd_ext(modulus);
        if !common.is_one() {
            return Err(Fault::new(format!(
                "{} has no inverse modulo {}",
                cut(&base.to_string(), 40),
                cut(&modulus.to_string(), 40)
            )));
        }
        factor = inverse;
    }
    let bits = exponent.unsigned_abs();
    for bit in (0..bits.bit_len()).rev() {
        heap.meter.spend(10 + words(modulus).pow(2))?;
        result = reduced(&result * &result);
        if bits.bit(bit) {
            result = reduced(result * &factor);
        }
    }
    Ok(result)
}
