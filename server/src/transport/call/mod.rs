//! The life of one call: its slot, its deadline, and the watch that ends it.
//!
//! Messages are framed here rather than by tonic's codec, which allocates a message before the
//! service hears of it and keeps its largest buffer for the life of the stream. Here every buffer
//! is leased first.

mod deadline;
mod inbox;
mod life;
mod outbox;
mod slot;

pub(crate) use self::inbox::{Inbox, Message};
pub(crate) use self::life::{Call, OWN_REPLY_BYTES, report_end, shutting_down};
pub(crate) use self::outbox::REPLY_OVERHEAD;
