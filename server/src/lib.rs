//! The gRPC service of perfectplay: transport, limits, worker pool and metrics.
//!
//! This crate is internal and may change in any release; use it through the `perfectplay` crate.

mod auth;
mod budget;
mod call;
mod config;
mod connections;
mod methods;
mod metrics;
mod monitor;
mod router;
mod server;
mod state;
mod work;

pub use config::{Config, Security, Tls};
pub use server::{InMemory, ServeError, Server};
