//! What a command needs while it runs: a runtime, a client, and a watch for Ctrl-C.

pub(crate) mod interrupt;
mod oracle;
mod runtime;
mod start;

pub(crate) use self::runtime::start_runtime;
pub(crate) use self::start::Session;
