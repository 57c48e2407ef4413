//! Runs other people's programs: in a sandbox, in a fresh folder, and under limits.
//!
//! Each run has a supervisor process between the grader and the program. That gives the run its
//! own resource usage and its own orphans, and ends it even if the grader is killed.

mod command;
mod compile;
mod conversation;
mod dialogue;
mod folder;
mod host;
mod launch;
mod line;
mod machine;
mod processes;
mod program;
mod protocol;
mod runner;
mod sandbox;
mod settings;
mod start;
mod stderr;
mod supervisor;
mod tools;
mod turns;
mod verdict;
mod watch;

pub(crate) use self::command::TypedCommand;
pub(crate) use self::conversation::Channel;
pub(crate) use self::folder::{ScratchFolder, file_with};
pub use self::host::Confinement;
pub(crate) use self::launch::FinishedRun;
pub(crate) use self::line::{FromProgram, Line};
pub use self::machine::check_threads;
pub(crate) use self::program::Executable;
pub(crate) use self::protocol::Ending;
pub use self::runner::Runner;
pub use self::settings::{NamedFiles, WantedSettings};
pub(crate) use self::settings::{RunLimits, RunSettings};
pub use self::supervisor::run_as_helper;
pub(crate) use self::tools::locate;
