//! Any game that a rules file describes. The language itself is in `perfectplay-rules`.

mod analyze;
mod answer;
mod commentary;
mod file;
mod local;
mod problem;
mod refusal;
#[path = "../../../search/src/depth_first.rs"]
mod search;
mod session;
mod solver;
mod store;
#[path = "../../../search/src/sweep/mod.rs"]
mod sweep;
mod tabulate;
mod task;

pub use perfectplay_rules::{Allowance, Data, Lease, Source};

pub(crate) use self::commentary::COLUMNS;
pub use self::file::{Rules, RulesError};
pub use self::session::{CaseSource, Session};
pub use self::solver::RulesSolver;
pub(crate) use self::sweep::Period;
pub use self::task::{Progress, Task};
