//! Compares what someone has answered with the truth.

mod bytes;
mod jury;
mod output;
mod partial;

pub(crate) use self::bytes::{Comparison, Spacing};
pub(crate) use self::jury::JuryFindings;
pub(crate) use self::output::{compare, compare_file};
pub(crate) use self::partial::compare_solved;
