//! Why a sweep ends early.

use crate::{Point, Stop};

/// Why a state gets no value.
pub(super) enum NoValue {
    /// The game may fail in it, or it has too many moves.
    Unsuitable,
    /// A move leads here, and this has no value.
    Unknown(Point),
    NoMemory(Stop),
}

impl From<Stop> for NoValue {
    fn from(fault: Stop) -> Self {
        Self::NoMemory(fault)
    }
}
