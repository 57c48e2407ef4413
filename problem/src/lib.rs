//! What the judge and the service know of any game: its positions, answers and analyses, the
//! [`Problem`] that is set on it, and the tools to read, draw and shrink inputs.
//!
//! This crate is internal and may change in any release. The types that the `perfectplay` crate
//! re-exports are the stable ones.

mod analysis;
mod answer;
mod bounds;
mod count;
mod drawing;
mod limits;
mod position;
mod problem;
mod referee;
mod refusal;
mod samples;
pub mod shrinking;
mod subtasks;
pub mod text;
pub mod value_table;

pub use analysis::{
    Action, Analysis, CaseSummary, Detail, MoveGroup, MoveKind, Player, PositionValue, Prospect,
    ValuedMove,
};
pub use answer::{Answer, Field, append_answer};
pub use bounds::{Bounds, ReadRange};
pub use count::{Count, ParseCountError};
pub use drawing::{DrawnFile, DrawnSet, LargerTests, MissedMutant, Rng, RunSolution, Strength};
pub use limits::{Ceiling, Limits, Method};
pub use perfectplay_rules::{Alternatives, Choice, Outputs, Tolerance};
pub use position::{Case, DoubleMove, GameId, PilePairs, Position};
pub use problem::{Analyze, LineBreaks, Problem, Reader, Rewritten};
pub use referee::{Objection, Referee};
pub use refusal::{Refusal, RefusalCode, SolveError};
pub use samples::{LEVELS, SMALL_LEVEL, Sample, Samples, size_at};
pub use subtasks::{Subtask, Subtasks};
