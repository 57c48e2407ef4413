//! Inputs to try a program on: drawn from small to large, and made smaller once one fails.

use crate::{Position, Refusal};

/// Inputs are drawn at levels below this one, from the smallest to the largest.
pub const LEVELS: u64 = 35;
/// Up to this level no size is left out, since most bugs show on small inputs.
pub const SMALL_LEVEL: u64 = 12;

/// One legal input, in the contest's exact format.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// What a program reads.
    pub text: Vec<u8>,
    /// Its cases.
    pub positions: Vec<Position>,
    /// The name of each thing that the problem bounds, with its greatest size here.
    pub sizes: Vec<(String, u64)>,
}

/// The inputs of one problem, for one seed.
pub trait Samples {
    /// A new input, unless none can be drawn at this level.
    fn draw(&mut self, level: u64) -> Result<Option<Sample>, Refusal>;

    /// Inputs that are smaller than `sample`, the boldest first. Every chain of them ends.
    fn smaller<'a>(&'a self, sample: &'a Sample) -> Box<dyn Iterator<Item = Sample> + 'a>;
}

/// A size that grows by one through the small levels, and then by a constant factor to `most`.
pub fn size_at(level: u64, most: u64) -> u64 {
    if level <= SMALL_LEVEL {
        return level.min(most);
    }
    if level == LEVELS - 1 {
        return most;
    }
    // `powf` differs between machines in its last digit, and a square root does not.
    let (mut size, mut root) = (SMALL_LEVEL as f64, most as f64 / SMALL_LEVEL as f64);
    let share = ((level - SMALL_LEVEL) << 8) / (LEVELS - 1 - SMALL_LEVEL);
    for bit in (0..8).rev() {
        root = root.sqrt();
        size *= if share >> bit & 1 == 1 { root } else { 1.0 };
    }
    (size as u64).max(level).min(most)
}
