//! What a game needs to draw its seeded tests.

use std::ops::RangeInclusive;

use crate::Position;

/// The tests that a seed gives.
#[derive(Debug)]
pub struct DrawnSet {
    /// The tests, in order.
    pub files: Vec<DrawnFile>,
    /// What they leave untried.
    pub warnings: Vec<String>,
}

/// The input of one test.
#[derive(Debug)]
pub struct DrawnFile {
    /// Its folder under `data`.
    pub folder: String,
    /// A word for what it tries, which goes into its name.
    pub kind: &'static str,
    /// Its content.
    pub text: Vec<u8>,
    /// Its cases.
    pub positions: Vec<Position>,
}

/// The draws of a test generator.
pub struct Rng(fastrand::Rng);

impl Rng {
    /// The numbers that `seed` gives.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Each number of the range is as likely as any other.
    pub fn draw(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0.u64(range)
    }

    /// One of `items`.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.0.shuffle(items);
    }
}
