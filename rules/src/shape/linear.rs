//! Linear combinations of a few quantities, each of which has a numbered slot.

use crate::library::gcd;

pub(super) const SLOTS: usize = 16;
/// The second integer of a state, which is the only one of a heap. The first has slot 0.
pub(super) const HEAP: usize = 1;
/// How many rounds of the current loop have passed.
pub(super) const ROUND: usize = 2;

/// No operation gives `i64::MIN`, so every number in it can be negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    pub(super) constant: i64,
    pub(super) factors: [i64; SLOTS],
}

impl Linear {
    pub(super) fn of_constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(super) fn of_slot(slot: usize) -> Self {
        let mut linear = Self::default();
        linear.factors[slot] = 1;
        linear
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        if self.factors == [0; SLOTS] { Some(self.constant) } else { None }
    }

    #[inline]
    pub(super) fn per_round(&self) -> i64 {
        self.factors[ROUND]
    }

    /// The slots that it depends on, with their factors.
    pub(super) fn terms(&self) -> impl Iterator<Item = (usize, i64)> {
        self.factors.into_iter().enumerate().filter(|&(_, factor)| factor != 0)
    }

    /// Its factors of the heap and of the round, and its constant, if it has no other term.
    pub(super) fn in_heap_and_round(&self) -> Option<[i64; 3]> {
        let has_no_other = self.terms().all(|(slot, _)| slot == HEAP || slot == ROUND);
        has_no_other.then_some([self.factors[HEAP], self.per_round(), self.constant])
    }

    pub(super) fn without(mut self, slot: usize) -> Self {
        self.factors[slot] = 0;
        self
    }

    /// `self + times * other`, unless a number overflows.
    pub(super) fn plus_times(mut self, times: i64, other: &Self) -> Option<Self> {
        let add = |own: i64, other: i64| {
            own.checked_add(other.checked_mul(times)?).filter(|&sum| sum != i64::MIN)
        };
        self.constant = add(self.constant, other.constant)?;
        for (slot, factor) in other.terms() {
            self.factors[slot] = add(self.factors[slot], factor)?;
        }
        Some(self)
    }

    pub(super) fn plus(self, constant: i64) -> Option<Self> {
        self.plus_times(1, &Self::of_constant(constant))
    }

    pub(super) fn times(&self, times: i64) -> Option<Self> {
        Self::default().plus_times(times, self)
    }

    /// The greatest common divisor of its factors.
    pub(super) fn common_factor(&self) -> i64 {
        self.terms().fold(0, |common, (_, factor)| gcd(common, factor.unsigned_abs())) as i64
    }

    /// `self // divisor`, for a positive divisor of every factor.
    pub(super) fn divided(&self, divisor: i64) -> Self {
        let factors = self.factors.map(|factor| if factor == 0 { 0 } else { factor / divisor });
        Self { constant: self.constant.div_euclid(divisor), factors }
    }

    /// Wrapping gives the exact result, since that is known to fit.
    #[inline]
    pub(super) fn evaluate(&self, slots: &[i64]) -> i64 {
        let products = slots.iter().zip(&self.factors).map(|(&a, &b)| a.wrapping_mul(b));
        products.fold(self.constant, i64::wrapping_add)
    }
}
