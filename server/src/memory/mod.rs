//! The bound on memory: every buffer of a request or a reply is reserved before it exists.

mod budget;
mod request;

pub(crate) use self::budget::{Allowance, Budget, Lease};
pub(crate) use self::request::{MessageMemory, RequestMemory};
