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
mod secret;
mod server;
mod service;
pub mod socket;
mod state;
pub mod tls;
mod transport;
mod work;

pub use config::{Config, Security, TlsFiles};
pub use secret::{Secret, Source};
pub use server::{InMemory, ServeError, Server};
