//! Rules files, Double Move and pile pairs: each is a [`Problem`](perfectplay_problem::Problem) for
//! the judge, and has a part of the [`Solver`].
//!
//! This crate is internal and may change in any release. The types that the `perfectplay` crate
//! re-exports are the stable ones.

mod built_in;
mod catalogue;
mod commentary;
mod cores;
pub mod double_move;
pub mod pile_pairs;
pub mod rules;
mod size;
mod solver;
mod usage;

pub use catalogue::{built_in_problem, commentary, empty_row, reader};
pub use commentary::Commentary;
use cores::IdleCores;
pub use cores::{CoreBudget, CorePermit};
pub use rules::Rules;
pub use size::Size;
pub use solver::Solver;
pub use usage::TableUsage;
