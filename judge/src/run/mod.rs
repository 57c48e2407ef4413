//! Runs submitted programs under limits. This is no sandbox: they have the user's rights.
//!
//! Each run has a supervisor process between the grader and the program. That gives the run its
//! own resource usage and its own orphans, and ends it even if the grader is killed.

mod compile;
mod complaints;
mod folder_state;
mod launch;
mod machine;
mod meter;
mod named_files;
mod process_tree;
mod program;
mod protocol;
mod runner;
mod stderr;
mod supervisor;
mod watch;

pub(crate) use self::compile::CompileLimits;
pub use self::machine::check_threads;
pub use self::named_files::NamedFiles;
pub(crate) use self::program::Program;
pub use self::protocol::{RunSettings, SUPERVISE};
pub use self::runner::Runner;
pub use self::supervisor::supervise;
