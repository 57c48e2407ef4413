//! Arithmetic on symbols. What is not linear, such as `min(a, b)`, gets a slot of its own.
//!
//! Every slot has a range. A result is refused unless its range fits 64 bits, so no overflow in the
//! rules can hide behind a formula.

use perfectplay_search::Point;

use super::guard::Guard;
use super::linear::{Linear, ROUND, SLOTS};

/// The value of a slot that follows from earlier slots, and not from the round.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Derived {
    Product(Linear, Linear),
    /// The divisor is positive.
    Quotient(Linear, i64),
    Remainder(Linear, i64),
    Min(Linear, Linear),
    /// It is 0 for a negative number.
    SquareRoot(Linear),
    /// The first if the guard holds, otherwise the second.
    Choice(Guard, Linear, Linear),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) low: i64,
    pub(super) high: i64,
}

#[derive(Debug)]
pub(super) struct Formulas {
    ranges: Vec<Interval>,
    /// For the slots after [`ROUND`].
    derived: Vec<Derived>,
}

impl Formulas {
    pub(super) fn new(largest: Point) -> Self {
        let ranges = [largest[0], largest[1], 0].map(|high| Interval { low: 0, high });
        Self { ranges: ranges.into(), derived: Vec::new() }
    }

    pub(super) fn set_most_rounds(&mut self, rounds: i64) {
        self.ranges[ROUND].high = rounds - 1;
    }

    pub(super) fn slot_count(&self) -> usize {
        self.ranges.len()
    }

    pub(super) fn keep_slots(&mut self, count: usize) {
        self.ranges.truncate(count);
        self.derived.truncate(count - ROUND - 1);
    }

    /// Its memory, in formulas.
    pub(super) fn size(&self) -> usize {
        let of_guard = |derived: &Derived| match derived {
            Derived::Choice(guard, ..) => guard.size(),
            _ => 0,
        };
        self.derived.iter().map(|derived| 3 + of_guard(derived)).sum()
    }

    /// The slots in the first round. `N` is at least their count.
    #[inline]
    pub(super) fn evaluate<const N: usize>(&self, state: Point) -> [i64; N] {
        let mut slots = [0; N];
        slots[..2].copy_from_slice(&state);
        for (slot, derived) in (ROUND + 1..).zip(&self.derived) {
            let of = |formula: &Linear| formula.evaluate(&slots);
            slots[slot] = match derived {
                Derived::Product(a, b) => of(a) * of(b),
                Derived::Quotient(a, divisor) => of(a).div_euclid(*divisor),
                Derived::Remainder(a, divisor) => of(a).rem_euclid(*divisor),
                Derived::Min(a, b) => of(a).min(of(b)),
                Derived::SquareRoot(a) => of(a).max(0).isqrt(),
                Derived::Choice(guard, a, b) => of(if guard.holds(&slots) { a } else { b }),
            };
        }
        slots
    }

    /// Nothing if it, or its negation, may not fit 64 bits.
    pub(super) fn range(&self, formula: &Linear) -> Option<Interval> {
        let [mut low, mut high] = [i128::from(formula.constant); 2];
        for (slot, factor) in formula.terms() {
            let Interval { low: a, high: b } = self.ranges[slot];
            let [a, b] = [a, b].map(|end| i128::from(end) * i128::from(factor));
            (low, high) = (low.checked_add(a.min(b))?, high.checked_add(a.max(b))?);
        }
        let fitting =
            |end: i128| i64::try_from(end).ok().filter(|end| end.unsigned_abs() < i64::MAX as u64);
        Some(Interval { low: fitting(low)?, high: fitting(high)? })
    }

    pub(super) fn fitting(&self, formula: Linear) -> Option<Linear> {
        self.range(&formula).map(|_| formula)
    }

    /// A formula for `derived`, unless that depends on the round or no slot is free.
    pub(super) fn derive(&mut self, derived: Derived) -> Option<Linear> {
        if let Some(index) = self.derived.iter().position(|known| *known == derived) {
            return Some(Linear::of_slot(ROUND + 1 + index));
        }
        let range = self.range_of_derived(&derived).filter(|_| self.slot_count() < SLOTS)?;
        self.derived.push(derived);
        self.ranges.push(range);
        self.fitting(Linear::of_slot(self.slot_count() - 1))
    }

    fn range_of_derived(&self, derived: &Derived) -> Option<Interval> {
        let of = |formula: &Linear| self.range(formula).filter(|_| formula.per_round() == 0);
        let (low, high) = match derived {
            Derived::Product(a, b) => {
                let [a, b] = [of(a)?, of(b)?];
                let size = (-a.low).max(a.high).checked_mul((-b.low).max(b.high))?;
                (if a.low >= 0 && b.low >= 0 { 0 } else { -size }, size)
            }
            Derived::Quotient(a, divisor) => {
                (of(a)?.low.div_euclid(*divisor), of(a)?.high.div_euclid(*divisor))
            }
            Derived::Remainder(a, divisor) => of(a).map(|_| (0, divisor - 1))?,
            Derived::Min(a, b) => (of(a)?.low.min(of(b)?.low), of(a)?.high.min(of(b)?.high)),
            Derived::SquareRoot(a) => (0, of(a)?.high.max(0).isqrt()),
            Derived::Choice(guard, a, b) => {
                guard.inequalities().try_for_each(|formula| of(formula).map(drop))?;
                (of(a)?.low.min(of(b)?.low), of(a)?.high.max(of(b)?.high))
            }
        };
        Some(Interval { low, high })
    }

    /// The condition `formula >= 0`, in terms of the state itself where that is possible.
    pub(super) fn at_least_zero(&self, formula: Linear) -> Option<Guard> {
        let Interval { low, high } = self.range(&formula)?;
        if low >= 0 || high < 0 {
            return Some(Guard::of_bool(low >= 0));
        }
        let formula = formula.divided(formula.common_factor());
        Some(self.without_last_slot(&formula).unwrap_or_else(|| Guard::of_inequality(formula)))
    }

    /// The same condition with its newest derived slot written out, if that stays linear.
    fn without_last_slot(&self, formula: &Linear) -> Option<Guard> {
        let (slot, sign) = formula.terms().last().filter(|&(_, factor)| factor.abs() == 1)?;
        let derived = &self.derived[slot.checked_sub(ROUND + 1)?];
        let rest = formula.without(slot);
        // The condition is `slot >= least` if the sign is positive, and otherwise its opposite.
        let least = if sign > 0 { rest.times(-1)? } else { rest.plus(1)? };
        let reaches = |value: &Linear, times: i64, least: &Linear| {
            self.at_least_zero(value.plus_times(-times, least)?)
        };
        let is_reached = match derived {
            Derived::Quotient(value, divisor) => reaches(value, *divisor, &least)?,
            Derived::SquareRoot(value) => {
                reaches(value, least.as_constant().filter(|&root| root > 0)?, &least)?
            }
            Derived::Min(a, b) if least.as_constant().is_some() || sign > 0 => {
                // Writing out two derived slots at each level could take exponential time.
                let is_plain = |side: &Linear| side.terms().all(|(slot, _)| slot < ROUND);
                if !(is_plain(a) || is_plain(b)) || least.terms().any(|(slot, _)| slot > ROUND) {
                    return None;
                }
                reaches(a, 1, &least)?.and(&reaches(b, 1, &least)?)?
            }
            _ => return None,
        };
        if sign > 0 { Some(is_reached) } else { is_reached.not() }
    }
}
