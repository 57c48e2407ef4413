//! The gRPC service of perfectplay: transport, limits, worker pool and metrics.
//!
//! This crate is internal and may change in any release; use it through the `perfectplay` crate.

mod config;
mod memory;
mod observe;
mod server;
mod state;
mod transport;
mod work;

pub use config::{Config, Security, TlsFiles};
pub use server::{InMemory, ServeError, Server};
