//! What a game needs to read a file.

use crate::text::{CaseCount, Records};
use crate::{Limits, Method};

/// A file that is being read.
pub(crate) struct Input<R> {
    pub(crate) records: Records<R>,
    /// For formats that start with the number of cases.
    pub(crate) count: CaseCount,
    /// A value past these is refused where it stands, before more is read.
    pub(crate) limits: Limits,
    pub(crate) method: Method,
}

/// How every file of a game starts.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    /// How many numbers each of the first lines has: 1 or 2.
    pub(crate) numbers: &'static [usize],
    /// The same in words.
    pub(crate) description: &'static str,
}
