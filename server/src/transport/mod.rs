//! From sockets to calls: connections, routing, the framing of messages, and the four methods.

mod acceptor;
mod auth;
mod call;
mod connection;
mod http2;
mod keepalive;
mod meter;
mod methods;
pub(crate) mod monitor;
mod paced;
mod router;
mod standard;

pub(crate) use self::acceptor::Acceptor;
pub(crate) use self::auth::AcceptedTokens;
pub(crate) use self::router::Router;
