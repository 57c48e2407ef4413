//! Numbers that are no integers of 64 bits: how they are held, converted and compared.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use perfectplay_search::{Fraction, MOST_BITS, bits_of, fraction_bytes, fraction_steps};

use super::{Heap, Object, Value};
use crate::{Fallible, Fault};

pub(crate) fn too_long() -> Fault {
    Fault::limit("an integer may have at most 262,144 bits")
}

/// Two words lie in the object itself.
pub(super) fn big_bytes(integer: &IBig) -> usize {
    match integer.as_sign_words().1.len() {
        ..=2 => 0,
        words => 32 + 10 * words,
    }
}

/// The nearest float.
pub(crate) fn float_of(number: &Fraction) -> Fallible<f64> {
    Some(number.to_f64().value()).filter(|float| float.is_finite()).ok_or_else(|| {
        Fault::new("the number is too large for a float")
            .help("divide with `//`, or use `Fraction`")
    })
}

impl Heap {
    pub(crate) fn new_integer(&mut self, integer: IBig) -> Fallible<Value> {
        if let Ok(small) = i64::try_from(&integer) {
            return Ok(Value::Int(small));
        } else if integer.bit_len() > MOST_BITS {
            return Err(too_long());
        }
        self.meter.pay(big_bytes(&integer))?;
        self.new_object(Object::Big(integer)).map(Value::Big)
    }

    pub(crate) fn new_fraction(&mut self, number: Fraction) -> Fallible<Value> {
        if bits_of(&number) > MOST_BITS {
            return Err(too_long());
        }
        self.meter.pay(fraction_bytes(&number))?;
        self.new_object(Object::Fraction(Box::new(number))).map(Value::Fraction)
    }

    /// An integer of any size.
    pub(crate) fn big(&self, value: Value) -> Fallible<Cow<'_, IBig>> {
        match value {
            Value::Big(handle) if let Object::Big(integer) = self.object(handle) => {
                Ok(Cow::Borrowed(integer))
            }
            _ => Ok(Cow::Owned(value.integer()?.into())),
        }
    }

    /// The value of any finite number.
    pub(crate) fn exact(&self, value: Value) -> Fallible<Cow<'_, Fraction>> {
        match value {
            Value::Fraction(handle) if let Object::Fraction(number) = self.object(handle) => {
                Ok(Cow::Borrowed(number))
            }
            Value::Float(float) => {
                self.meter.count(30);
                Fraction::try_from(float.get())
                    .map(Cow::Owned)
                    .map_err(|_| Fault::new("infinity has no exact value"))
            }
            _ if value.is_number() => {
                let integer = self.big(value)?;
                self.meter.spend(big_bytes(&integer) / 32)?;
                Ok(Cow::Owned(integer.into_owned().into()))
            }
            _ => Err(value.is_not("a number")),
        }
    }

    pub(crate) fn float(&self, value: Value) -> Fallible<f64> {
        match value {
            Value::Float(float) => Ok(float.get()),
            Value::Int(integer) | Value::Bool(integer) => Ok(integer as f64),
            _ => {
                let number = self.exact(value)?;
                self.meter.spend(fraction_bytes(&number))?;
                float_of(&number)
            }
        }
    }

    /// `operation(a, b)`, with its steps counted and its size checked.
    pub(crate) fn combine(
        &self,
        a: &Fraction,
        operation: fn(&Fraction, &Fraction) -> Fraction,
        b: &Fraction,
    ) -> Fallible<Fraction> {
        self.meter.spend(fraction_steps(a, b))?;
        Some(operation(a, b)).filter(|result| bits_of(result) <= MOST_BITS).ok_or_else(too_long)
    }

    pub(super) fn is_zero(&self, value: Value) -> bool {
        match value {
            Value::Conway(form) => self.conway_number(form).is_some_and(|number| number.is_zero()),
            _ => self.exact(value).is_ok_and(|number| number.is_zero()),
        }
    }

    /// Exactly, as Python compares them.
    pub(super) fn order_numbers(&self, a: Value, b: Value) -> Fallible<Ordering> {
        let rough = |value| match value {
            Value::Float(float) => Some(float.get()),
            _ => value
                .as_integer()
                .filter(|small| small.unsigned_abs() < 1 << 53)
                .map(|small| small as f64),
        };
        Ok(match (rough(a), rough(b)) {
            (Some(a), Some(b)) => a.partial_cmp(&b).expect("no value is a NaN"),
            (Some(a), _) if a.is_infinite() => a.total_cmp(&0.0),
            (_, Some(b)) if b.is_infinite() => 0_f64.total_cmp(&b),
            _ if let (Ok(a), Ok(b)) = (self.whole(a), self.whole(b)) => {
                self.meter.spend(big_bytes(&a).min(big_bytes(&b)) / 32)?;
                a.cmp(&b)
            }
            _ => {
                let (a, b) = (self.exact(a)?, self.exact(b)?);
                self.meter.spend(fraction_steps(&a, &b))?;
                a.cmp(&b)
            }
        })
    }

    /// As [`Heap::big`], with no message to build for the others.
    fn whole(&self, value: Value) -> Result<Cow<'_, IBig>, ()> {
        if let Value::Float(_) | Value::Fraction(_) = value {
            Err(())
        } else {
            self.big(value).map_err(drop)
        }
    }
}
