//! Conway's values, as rules compute with them. They last until the case ends.

use std::cell::RefCell;
use std::cmp::Ordering;

use dashu_int::ops::PowerOfTwo;
use perfectplay_search::{Calculus, Conway, Form, Forms, Fraction, Lease, Stop};

use super::{Heap, Value};
use crate::{Fallible, Fault};

/// The forms, and the memory that they hold. Comparing two values adds to both.
#[derive(Clone, Default)]
pub(super) struct CaseForms(RefCell<Option<Box<(Forms, Lease, usize)>>>);

impl Heap {
    fn calculate<T>(&self, work: impl FnOnce(&mut Calculus) -> Result<T, Stop>) -> Fallible<T> {
        let (mut held, fuel) = (self.forms.0.borrow_mut(), &self.meter.fuel);
        let (forms, lease, bytes) = &mut **held
            .get_or_insert_with(|| Box::new((Forms::default(), Lease::new(fuel.allowance()), 0)));
        let pay = &mut |more: usize| {
            *bytes += more;
            lease.cover(*bytes)
        };
        Ok(work(&mut Calculus::new(forms, fuel, pay))?)
    }

    fn read_forms<T>(&self, read: impl FnOnce(&Forms) -> Option<T>) -> Option<T> {
        read(&self.forms.0.borrow().as_ref()?.0)
    }

    pub(crate) fn new_conway(&self, value: &Conway) -> Fallible<Value> {
        self.calculate(|forms| forms.copy(&value.forms, value.form))
            .map(|form| Value::Conway(form.pack()))
    }

    pub(super) fn conway_number(&self, form: i64) -> Option<Fraction> {
        self.read_forms(|forms| forms.number(Form::unpack(form)).cloned())
    }

    pub(crate) fn exact_conway(&self, form: i64) -> Fallible<Fraction> {
        let no_number = || format!("the value {} is no number", self.shown(Value::Conway(form)));
        self.conway_number(form).ok_or_else(|| Fault::new(no_number()))
    }

    pub(super) fn conway_text(&self, form: i64, most_bytes: usize) -> Fallible<String> {
        let mut room = most_bytes;
        let text = self.read_forms(|forms| forms.text(Form::unpack(form), &mut room));
        self.meter.spend(8 * (most_bytes - room))?;
        text.ok_or_else(|| Fault::limit("the text of this value is too long"))
    }

    fn form_of(&self, value: Value) -> Fallible<Form> {
        if let Value::Conway(form) = value {
            return Ok(Form::unpack(form));
        }
        let number = self.exact(value)?.into_owned();
        if !number.denominator().is_power_of_two() {
            return Err(Fault::new(format!("no game has the value {}", self.shown(value)))
                .help("its denominator must be a power of two"));
        }
        self.calculate(|forms| forms.number(number))
    }

    /// Each is a value or a number.
    pub(crate) fn add_conway(&self, a: Value, b: Value) -> Fallible<Value> {
        let (a, b) = (self.form_of(a)?, self.form_of(b)?);
        self.calculate(|forms| forms.add(a, b)).map(|sum| Value::Conway(sum.pack()))
    }

    pub(crate) fn negate_conway(&self, value: Value) -> Fallible<Value> {
        let form = self.form_of(value)?;
        self.calculate(|forms| forms.negative(form)).map(|form| Value::Conway(form.pack()))
    }

    /// Nothing if the first player to move wins their difference.
    pub(super) fn order_conway(&self, a: Value, b: Value) -> Fallible<Option<Ordering>> {
        let (a, b) = (self.form_of(a)?, self.form_of(b)?);
        Ok(
            match self.calculate(|forms| Ok((forms.is_at_most(a, b)?, forms.is_at_most(b, a)?)))? {
                (true, true) => Some(Ordering::Equal),
                (true, false) => Some(Ordering::Less),
                (false, true) => Some(Ordering::Greater),
                (false, false) => None,
            },
        )
    }
}
