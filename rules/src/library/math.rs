//! The module `math`, as far as it is written in Rust.

use std::f64::consts::{LN_2, LOG10_2};

use dashu_int::ops::{BitTest, Gcd, SquareRoot};
use dashu_int::{IBig, UBig};
use perfectplay_search::Fraction;

use super::arithmetic::{gcd, words};
use super::builtin::{ANY, Builtin, function};
use super::numbers::measured;
use crate::heap::{Heap, Value, float_of};
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("math.gcd", 0..=ANY, |heap, a| {
        a.iter().try_fold(Value::Int(0), |common, &next| common_divisor(heap, common, next))
    }),
    function("math.isqrt", 1..=1, |heap, a| {
        let integer = heap.big(a[0])?.into_owned();
        heap.meter.spend(10 + words(&integer).pow(2) / 4)?;
        heap.new_integer(
            UBig::try_from(integer)
                .map_err(|_| Fault::new("the number is negative"))?
                .sqrt()
                .into(),
        )
    }),
    function("math.floor", 1..=1, |heap, a| heap.new_integer(measured(heap, a[0])?.floor())),
    function("math.ceil", 1..=1, |heap, a| heap.new_integer(measured(heap, a[0])?.ceil())),
    function("math.sqrt", 1..=1, |heap, a| real(heap, a[0], f64::sqrt)),
    function("math.exp", 1..=1, |heap, a| real(heap, a[0], f64::exp)),
    function("math.sin", 1..=1, |heap, a| real(heap, a[0], f64::sin)),
    function("math.cos", 1..=1, |heap, a| real(heap, a[0], f64::cos)),
    function("math.tan", 1..=1, |heap, a| real(heap, a[0], f64::tan)),
    function("math.asin", 1..=1, |heap, a| real(heap, a[0], f64::asin)),
    function("math.acos", 1..=1, |heap, a| real(heap, a[0], f64::acos)),
    function("math.atan", 1..=1, |heap, a| real(heap, a[0], f64::atan)),
    function("math.atan2", 2..=2, |heap, a| {
        Value::float(heap.float(a[0])?.atan2(heap.float(a[1])?))
    }),
    function("math.hypot", 2..=2, |heap, a| {
        Value::float(heap.float(a[0])?.hypot(heap.float(a[1])?))
    }),
    function("math.copysign", 2..=2, |heap, a| {
        Value::float(heap.float(a[0])?.copysign(heap.float(a[1])?))
    }),
    function("_log", 1..=1, |heap, a| logarithm(heap, a[0], f64::ln, LN_2)),
    function("math.log2", 1..=1, |heap, a| logarithm(heap, a[0], f64::log2, 1.0)),
    function("math.log10", 1..=1, |heap, a| logarithm(heap, a[0], f64::log10, LOG10_2)),
];

fn common_divisor(heap: &mut Heap, a: Value, b: Value) -> Fallible<Value> {
    if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) {
        heap.meter.spend(20)?;
        return heap.new_integer(gcd(a.unsigned_abs(), b.unsigned_abs()).into());
    }
    let (a, b) = (&*heap.big(a)?, &*heap.big(b)?);
    heap.meter.spend(20 + (1 + words(a)) * (1 + words(b)))?;
    heap.new_integer(a.gcd(b).into())
}

fn real(heap: &Heap, number: Value, function: fn(f64) -> f64) -> Fallible<Value> {
    heap.meter.count(10);
    let float = heap.float(number)?;
    match function(float) {
        result if result.is_finite() || result == float => Value::float(result),
        _ => Err(Fault::new(format!("the function has no finite value at {}", heap.shown(number)))),
    }
}

/// `of_two` is the function's value at 2, which serves for integers beyond all floats.
fn logarithm(heap: &Heap, number: Value, function: fn(f64) -> f64, of_two: f64) -> Fallible<Value> {
    match number {
        Value::Big(_) if heap.float(number).is_err() => {
            let integer = heap.big(number)?.into_owned();
            let bits = integer.bit_len();
            let mantissa = float_of(&Fraction::from_parts_signed(integer, IBig::ONE << bits))?;
            Value::float(function(mantissa) + of_two * bits as f64)
        }
        _ => real(heap, number, function),
    }
}
