//! The seeded tests of Double Move.

mod board;
mod groups;
mod mixed;
mod random;
mod targeted;

pub(super) use self::mixed::{any, equal_trees};
use perfectplay_problem::{DoubleMove, Rng};

use crate::built_in::DrawnTest;

pub(super) fn tests(rng: &mut Rng) -> Vec<DrawnTest<DoubleMove>> {
    let mut tests = Vec::new();
    random::add(&mut tests, rng);
    targeted::add(&mut tests, rng);
    tests
}
