//! One call: its slot, its deadline, its requests and its replies.
//!
//! Messages are framed here rather than by tonic's codec, which allocates a message before the
//! service hears of it and keeps its largest buffer for the life of the stream. Here every buffer
//! is reserved first.

mod deadline;
mod inbox;
mod life;
mod outbox;
mod slot;

pub(crate) use self::inbox::Inbox;
pub(crate) use self::life::{Call, shutting_down};
