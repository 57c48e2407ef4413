//! Verdicts and their grounds.

mod finding;
mod kinds;

pub use self::finding::Finding;
pub(crate) use self::finding::{Award, Usage};
pub use self::kinds::{Blame, Verdict};
