//! Pile pairs (CodeChef REC19D). docs/algorithms.md explains the method.

mod analysis;
mod commentary;
mod direct;
mod nimber;
mod problem;
mod search;
mod solver;
mod tabulate;

pub(crate) use self::problem::PilePairsProblem;
pub(crate) use self::solver::PilePairsSolver;
pub use self::solver::PilesSize;
