//! What a game needs to draw its seeded tests.

use std::fmt;
use std::ops::RangeInclusive;

use crate::Refusal;

/// The tests that a seed gives within the solver's reach.
pub struct DrawnSet<'a> {
    /// The tests, in order.
    pub files: Vec<DrawnFile>,
    /// What they leave untried.
    pub warnings: Vec<String>,
    /// The means to go on, if the work of solving has kept them below the bounds.
    pub larger: Option<Box<dyn LargerTests + 'a>>,
}

impl fmt::Debug for DrawnSet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawnSet").field("warnings", &self.warnings).finish_non_exhaustive()
    }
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
}

/// Runs a solution that is trusted, and returns its output for each input.
pub type RunSolution<'a> = &'a dyn Fn(&[Vec<u8>]) -> Result<Vec<String>, Refusal>;

/// Draws tests that only a fast solution can answer.
pub trait LargerTests {
    /// Whether single cases are beyond the solver, and not only files with many large ones.
    fn has_larger_cases(&self) -> bool;

    /// Tests up to the problem's bounds. Each call gives others.
    fn draw(&mut self, solution: RunSolution) -> Result<Vec<DrawnFile>, Refusal>;
}

/// How many small changes of the rules a set of tests tells from the rules themselves.
#[derive(Debug, Default)]
pub struct Strength {
    /// How many such mutants answer some test differently.
    pub caught: usize,
    /// The others, as far as any input is known to tell them apart.
    pub missed: Vec<MissedMutant>,
}

/// A change of the rules that no test catches.
#[derive(Debug)]
pub struct MissedMutant {
    /// What it has in the place of the original, and where.
    pub change: String,
    /// An input that catches it.
    pub input: Vec<u8>,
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

    /// A number up to `most`. Each count of binary digits is about as likely as any other.
    pub fn draw_by_digits(&mut self, most: u64) -> u64 {
        let dropped = self.draw(0..=u64::from(most.checked_ilog2().unwrap_or(0)));
        self.draw(0..=most >> dropped)
    }

    /// A place in a list of `len` items.
    pub fn index(&mut self, len: usize) -> usize {
        self.draw(0..=len as u64 - 1) as usize
    }

    /// Whether a chance of one in `odds` comes up.
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.index(odds) == 0
    }

    /// Draws of their own, which later draws of this one do not change.
    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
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
