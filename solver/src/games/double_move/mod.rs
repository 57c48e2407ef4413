//! Double Move (EGOI 2021). docs/algorithms.md explains the method and docs/proof.md proves it.

mod analysis;
mod direct;
mod forest;
mod position;
pub mod problem;
mod search;
mod solver;
pub(crate) mod text;

pub use self::analysis::{Analysis, Move, MoveKind, Played, Player, proved_best_move};
pub use self::position::{DoubleMove, PlanCounts};
pub use self::solver::{DoubleMoveSolver, PrefixSize};
