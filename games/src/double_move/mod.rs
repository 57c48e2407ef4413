//! Double Move (EGOI 2021). docs/algorithms.md explains the method and docs/proof.md proves it.

mod analysis;
mod analyze;
mod direct;
mod forest;
#[path = "../../../problem/src/position/double_move.rs"]
mod position;
mod problem;
mod search;
mod solver;

pub use self::analysis::{Analysis, Move, MoveKind, Played, Player};
pub use self::analyze::proved_best_move;
pub use self::position::{DoubleMove, PlanCounts};
pub(crate) use self::problem::DoubleMoveProblem;
pub use self::solver::{DoubleMoveSolver, PrefixSize};
