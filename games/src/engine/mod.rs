//! The parts that any game's solver can use: tables, a search, idle cores and cancellation.

mod cancel;
mod context;
mod cores;
mod nimber;
mod search;
mod table;

pub use self::cancel::{Cancel, Cancelled};
pub(crate) use self::context::Context;
pub use self::context::Method;
pub use self::cores::{CoreBudget, CorePermit};
pub use self::nimber::Nimber;
pub(crate) use self::search::{Search, SearchState};
pub use self::table::TableStats;
pub(crate) use self::table::{CANCEL_POLL, Table};
