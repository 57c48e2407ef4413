//! One call: its slot, its deadline, its requests and its replies.
//!
//! Messages are framed here rather than by tonic's codec, which allocates a message before the
//! service hears of it and keeps its largest buffer for the life of the stream. Here every buffer
//! is reserved first.

mod deadline;
mod inbox;
mod life;
mod outbox;
mod progress;
mod received;
mod slot;
mod stall;

pub(super) use self::inbox::Inbox;
pub(super) use self::life::{Call, caller_left, shutting_down};
pub(super) use self::outbox::framed;
pub(super) use self::received::{Received, linger};
pub(super) use self::slot::{Slot, Slots};
