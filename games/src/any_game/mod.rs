//! Reads, measures and solves a position of whichever game, for callers that name none.

#[path = "../../../problem/src/answer.rs"]
mod answer;
#[path = "../built_in/reader.rs"]
mod built_in_reader;
mod game;
mod problem;
mod reader;
#[path = "../built_in/samples.rs"]
mod samples;
mod shape;
#[path = "../solver.rs"]
mod solver;

pub use self::answer::append_answer;
pub use self::reader::Reader;
pub use self::solver::{SolveError, Solver};
