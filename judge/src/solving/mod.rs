//! Solves input files with an [`Oracle`](crate::Oracle), and keeps each test's true output.

mod feed;
mod file_solver;
mod local;
mod truth;

pub(crate) use self::file_solver::Outline;
pub use self::file_solver::{FileSolver, Row, Step};
pub use self::local::LocalOracle;
pub(crate) use self::truth::{
    PartialTruth, RightAnswer, Truth, for_each_solved_test, for_each_truth,
};
