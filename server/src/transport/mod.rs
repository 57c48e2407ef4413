//! From sockets to calls: connections, routing, the framing of messages, and the four methods.

mod auth;
mod call;
mod connections;
mod methods;
pub(crate) mod monitor;
mod router;

pub(crate) use self::auth::AcceptedTokens;
pub(crate) use self::call::{Call, Message};
pub(crate) use self::connections::{Socket, incoming};
pub(crate) use self::router::Router;
