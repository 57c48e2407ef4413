//! Exact searches of two-player games, and the tables that workers share.

mod cache;
#[path = "limits/cancel.rs"]
mod cancel;
mod memo;
mod repeats;

pub use cache::{CANCEL_POLL, Cache, TableStats};
pub use cancel::{Cancel, Cancelled};
pub use memo::{Memo, MemoState};
pub use repeats::for_each_repeating_end;
