//! The bound on memory: every buffer of a request or a reply is reserved before it exists.

mod allowance;
mod budget;
mod owner;
mod reply;
mod request;

pub(crate) use self::budget::{Grant, Quota};
pub(crate) use self::owner::{Caller, Owner};
pub(crate) use self::reply::{REPLY_OVERHEAD, Reply, ReplyMemory, ReplyRoom, SMALL_REPLY_BYTES};
pub(crate) use self::request::{Message, RequestMemory};
