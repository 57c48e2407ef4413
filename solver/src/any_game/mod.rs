//! Reads, measures and solves a position of whichever game, for callers that name none.

#[allow(missing_docs)]
pub mod contest;
mod reader;
mod shape;
mod solver;

pub use self::reader::Reader;
pub use self::shape::Shape;
pub use self::solver::{SolveError, Solver, TableUsage};
