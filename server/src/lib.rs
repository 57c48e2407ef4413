//! The gRPC service of perfectplay: transport, limits, worker pool and metrics.
//!
//! This crate is internal and may change in any release; use it through the `perfectplay` crate.

mod acceptor;
mod call;
mod config;
mod connection;
mod layers;
mod memory;
mod metrics;
mod monitor;
mod server;
mod service;
pub mod socket;
mod state;
mod transport;
mod work;

pub use acceptor::explain_handshake;
pub use config::{AcceptsToken, Config, CurrentTls, Security};
pub use server::Server;
