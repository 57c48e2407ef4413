//! Reads, measures and solves a position of whichever game, for callers that name none.

mod answer;
mod built_in_reader;
mod game;
mod problem;
mod reader;
mod samples;
mod shape;
mod solver;

pub use self::answer::append_answer;
pub use self::reader::Reader;
pub use self::solver::{SolveError, Solver};
