//! Verdicts, their grounds, and the scores that they add up to.

mod finding;
mod kinds;
mod score;

pub use self::finding::Finding;
pub(crate) use self::finding::Usage;
pub use self::kinds::{Blame, Verdict};
pub(crate) use self::score::{Score, Standing};
