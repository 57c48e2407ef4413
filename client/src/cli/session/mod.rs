//! What a command needs while it runs: a runtime, a client, and a watch for Ctrl-C.

mod feed;
pub(crate) mod interrupt;
mod oracle;
mod runtime;
mod single_thread;

pub(crate) use self::oracle::Session;
pub(crate) use self::runtime::start_runtime;
pub(crate) use self::single_thread::SingleThread;
