//! The direct method: a table of Grundy values, built a line of moves at a time.

mod frontier;
mod grundy;
mod line;

pub(super) use self::grundy::GrundyTable;
