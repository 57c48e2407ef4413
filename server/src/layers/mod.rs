//! The server's policies, one in each layer. `transport.rs` lists them in order.
//!
//! A refusal has its status in the response headers, so gRPC's own retry policy may try again.

mod admit;
mod auth;
mod messages;
mod protocol;
mod receive;
mod report;
mod supervise;

pub(crate) use self::admit::admit;
pub(crate) use self::auth::authenticate;
pub(crate) use self::messages::lease_messages;
pub(crate) use self::protocol::require_grpc;
pub(crate) use self::receive::receive;
pub(crate) use self::report::report;
pub(crate) use self::supervise::supervise;
