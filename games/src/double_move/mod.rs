//! Double Move (EGOI 2021). docs/algorithms.md explains the method and docs/proof.md proves it.

mod analyze;
mod commentary;
mod direct;
mod forest;
mod hints;
mod problem;
mod search;
mod solver;

pub use self::analyze::{player_to_move, proved_best_move};
pub(crate) use self::problem::DoubleMoveProblem;
pub(crate) use self::solver::DoubleMoveSolver;
pub use self::solver::PrefixSize;
