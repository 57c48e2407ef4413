//! Exact fractions: how large they may be, and what they cost.

use dashu_int::ops::BitTest;
pub use dashu_ratio::RBig as Fraction;

use crate::{Fuel, Stop};

/// The most bits of an integer, a numerator or a denominator. One operation cannot pause, and at
/// this size the slowest takes some tens of milliseconds.
pub const MOST_BITS: usize = 1 << 18;

/// The bits of the longer of its two integers.
pub fn bits_of(number: &Fraction) -> usize {
    number.numerator().bit_len().max(number.denominator().bit_len())
}

fn words(number: &Fraction) -> [usize; 2] {
    [number.numerator().as_sign_words().1.len(), number.denominator().as_words().len()]
}

/// The memory that it holds, itself included.
pub fn fraction_bytes(number: &Fraction) -> usize {
    let allocated = |words: usize| if words > 2 { 32 + 10 * words } else { 0 };
    size_of::<Fraction>() + words(number).map(allocated).iter().sum::<usize>()
}

/// A bound on the steps to add, multiply, divide or compare the two.
pub fn fraction_steps(a: &Fraction, b: &Fraction) -> usize {
    let ([a, below_a], [b, below_b]) = (words(a), words(b));
    30 + (a + below_a + b + below_b) * (below_a + below_b + a.min(b)) / 4
}

/// `operation(a, b)`, with its steps counted and its size checked.
pub(crate) fn compute<'a>(
    fuel: &Fuel,
    a: &'a Fraction,
    operation: impl FnOnce(&'a Fraction, &'a Fraction) -> Fraction,
    b: &'a Fraction,
) -> Result<Fraction, Stop> {
    fuel.spend(fraction_steps(a, b))?;
    let result = operation(a, b);
    if bits_of(&result) > MOST_BITS { Err(Stop::LongFraction) } else { Ok(result) }
}
