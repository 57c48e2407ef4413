//! The games of perfectplay: their rules, text formats and solvers.
//!
//! This crate is internal and may change in any release. The types that the `perfectplay` crate
//! re-exports are the stable ones.
//!
//! ```
//! use perfectplay_games::{Cancel, DoubleMove, Method, Solver};
//!
//! let position = DoubleMove::new(3, vec![[1, 3]])?;
//! let answer = Solver::default().solve(position.into(), Method::Direct, &Cancel::default())?;
//! assert_eq!(answer.to_string(), "8 8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_game;
#[path = "../../problem/src/count.rs"]
mod count;
pub mod double_move;
mod engine;
#[path = "../../problem/src/field.rs"]
mod field;
mod games;
#[path = "../../problem/src/limits.rs"]
mod limits;
pub mod pile_pairs;
pub mod problem;
#[path = "../../problem/src/refusal.rs"]
mod refusal;
#[path = "../../search/src/repeats.rs"]
mod repeats;
pub mod rules;
mod solve;
#[path = "../../problem/src/text/mod.rs"]
pub mod text;
#[path = "../../problem/src/value_table/mod.rs"]
pub mod value_table;

pub use any_game::{Reader, SolveError, Solver, append_answer};
pub use count::{Count, ParseCountError};
pub use double_move::DoubleMove;
pub use engine::{Cancel, Cancelled, CoreBudget, CorePermit, Method, Nimber, TableStats};
pub use field::Field;
pub use games::{Analysis, Answer, Contest, Game, Position, PositionRef, Shape};
pub use limits::Limits;
pub use pile_pairs::PilePairs;
pub use refusal::{Refusal, RefusalCode};
pub use rules::Rules;
pub use solve::{Solve, TableUsage};
