//! What a game needs to draw its seeded tests.

use std::ops::RangeInclusive;

use oorandom::Rand64;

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

/// PCG, whose output its crate promises never to change.
pub struct Rng(Rand64);

impl Rng {
    /// The numbers that `seed` gives.
    pub fn new(seed: u64) -> Self {
        Self(Rand64::new(seed.into()))
    }

    /// Each number of the range is as likely as any other.
    pub fn draw(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0.rand_range(*range.start()..range.end() + 1)
    }

    /// One of `items`.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.draw(0..=items.len() as u64 - 1) as usize]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.draw(0..=last as u64) as usize);
        }
    }
}
