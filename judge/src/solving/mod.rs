//! Solves input files with an [`Oracle`](crate::Oracle), and keeps each test's true output.

mod feed;
mod file_solver;
mod local;
mod recorded;
mod refereed;
mod truth;

pub use self::file_solver::{FileSolver, Row, Step};
pub(crate) use self::file_solver::{Outline, subtasks_of};
pub use self::local::LocalOracle;
pub(crate) use self::recorded::{RecordedTests, for_each_solved_test};
pub(crate) use self::refereed::Refereed;
pub(crate) use self::truth::{PartialTruth, RightAnswer, Truth, for_each_truth};
