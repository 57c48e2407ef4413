//! What the tests and the benchmark share: seeded inputs, real server processes, a stock client.

#![expect(missing_docs, reason = "only this workspace's tests use it")]

#[cfg(feature = "service")]
pub mod classics;
pub mod inputs;
pub mod modular;
pub mod planted;
pub mod prefixes;
#[cfg(feature = "service")]
pub mod process;
#[cfg(feature = "service")]
pub mod relay;
#[cfg(feature = "service")]
pub mod rules;
#[cfg(feature = "service")]
pub mod server;
#[cfg(feature = "service")]
pub mod stock;
