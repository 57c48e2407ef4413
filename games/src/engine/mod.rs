//! The parts that any game's solver can use: tables, a search, idle cores and cancellation.

#[path = "../../../search/src/limits/cancel.rs"]
mod cancel;
#[path = "../built_in/context.rs"]
mod context;
#[path = "../built_in/cores.rs"]
mod cores;
#[path = "../pile_pairs/nimber.rs"]
mod nimber;
#[path = "../../../search/src/memo.rs"]
mod search;
#[path = "../../../search/src/cache.rs"]
mod table;

pub use self::cancel::{Cancel, Cancelled};
pub(crate) use self::context::Context;
pub use self::context::Method;
pub use self::cores::{CoreBudget, CorePermit};
pub use self::nimber::Nimber;
pub(crate) use self::search::{Search, SearchState};
pub use self::table::TableStats;
pub(crate) use self::table::{CANCEL_POLL, Table};
