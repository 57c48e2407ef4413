//! Any game that a rules file describes. The language itself is in `perfectplay-rules`.

#[path = "../../../problem/src/analysis/valued.rs"]
mod analysis;
mod analyze;
mod answer;
#[path = "../../../problem/src/position/case.rs"]
mod case;
mod file;
mod local;
mod problem;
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

pub use self::analysis::{Analysis, Value, ValuedMove};
pub use self::case::Case;
pub use self::file::{Rules, RulesError};
pub use self::problem::{Bounds, Layout, Rewritten, RulesRow};
pub(crate) use self::problem::{Cases, details, evidence, explain, move_rows};
pub use self::session::{CaseSource, Session};
pub use self::solver::{RulesSolver, UnknownSize};
pub(crate) use self::sweep::Period;
pub use self::task::{Progress, Task};
