//! The seeded tests of Double Move.

mod board;
mod groups;
mod mixed;
mod random;
mod targeted;

pub(super) use self::mixed::{any, equal_trees};
use crate::DoubleMove;
use crate::problem::{DrawnTest, Rng};

/// A seed keeps the tests that it has given, so new ones are drawn after all others.
pub(super) fn tests(rng: &mut Rng) -> Vec<DrawnTest<DoubleMove>> {
    let mut tests = Vec::new();
    random::add(&mut tests, rng);
    targeted::add(&mut tests, rng);
    tests
}
