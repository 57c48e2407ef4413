//! The games of perfectplay: their rules, text formats and solvers.
//!
//! This crate is internal and may change in any release. The types that the `perfectplay` crate
//! re-exports are the stable ones.
//!
//! ```
//! use perfectplay_solver::{Cancel, DoubleMove, Method, Solver};
//!
//! let position = DoubleMove::new(3, vec![[1, 3]])?;
//! let answer = Solver::default().solve(position.into(), Method::Direct, &Cancel::default())?;
//! assert_eq!(answer.to_string(), "8 8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_game;
mod count;
mod engine;
mod field;
mod games;
mod limits;
pub mod problem;
mod refusal;
mod repeats;
mod solve;
pub mod text;
pub mod value_table;

pub use any_game::{Reader, SolveError, Solver, append_answer};
pub use count::{Count, ParseCountError};
pub use engine::{Cancel, Cancelled, CoreBudget, CorePermit, Method, Nimber, TableStats};
pub use field::Field;
pub use games::double_move::{self, DoubleMove};
pub use games::pile_pairs::{self, PilePairs};
pub use games::rules::{self, Rules};
pub use games::{Analysis, Answer, Contest, Game, Position, PositionRef, Shape};
pub use limits::Limits;
pub use refusal::{Refusal, RefusalCode};
pub use solve::{Solve, TableUsage};
