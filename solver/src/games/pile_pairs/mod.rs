//! Pile pairs (CodeChef REC19D). docs/algorithms.md explains the method.

mod analysis;
mod direct;
mod position;
pub mod problem;
mod search;
mod solver;
pub(crate) mod text;

pub use self::analysis::{Analysis, WinningMove};
pub use self::position::PilePairs;
pub use self::solver::{PilePairsSolver, PilesSize};
