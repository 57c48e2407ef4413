//! Any game that a rules file describes. The language itself is in `perfectplay-rules`.

mod analyze;
mod commentary;
mod file;
mod local;
mod problem;
mod refusal;
mod store;
mod table_values;
mod tabulate;
mod worker;

pub use perfectplay_rules::Data;

pub(crate) use self::commentary::COLUMNS;
pub use self::file::{Rules, RulesError};
pub(crate) use self::store::Store;
pub use self::worker::CaseWorker;
