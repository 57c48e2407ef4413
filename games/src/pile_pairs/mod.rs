//! Pile pairs (CodeChef REC19D). docs/algorithms.md explains the method.

mod analysis;
mod direct;
#[path = "../../../problem/src/position/pile_pairs.rs"]
mod position;
mod problem;
mod search;
mod solver;
mod tabulate;

pub use self::analysis::{Analysis, WinningMove};
pub use self::position::PilePairs;
pub(crate) use self::problem::PilePairsProblem;
pub use self::solver::{PilePairsSolver, PilesSize};
