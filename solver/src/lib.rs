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

mod cancel;
mod count;
mod crew;
pub mod double_move;
mod game;
mod limits;
pub mod pile_pairs;
mod refusal;
mod search;
mod shape;
mod solver;
mod table;
pub mod text;

pub use cancel::{Cancel, Cancelled};
pub use count::{Count, ParseCountError};
pub use crew::{Crew, Shift};
pub use double_move::DoubleMove;
pub use game::{Analysis, Answer, Field, Game, Method, Position};
pub use limits::Limits;
pub use pile_pairs::PilePairs;
pub use refusal::{Refusal, RefusalCode};
pub use shape::Shape;
pub use solver::{SolveError, Solver, Usage};
pub use table::TableStats;
