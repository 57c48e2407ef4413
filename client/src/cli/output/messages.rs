//! Complaints, warnings and logs, all on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

use super::progress;

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(crate) fn remark(line: impl Display) {
    progress::hide_while(|| drop(io::stderr().write_all(format!("{line}\n").as_bytes())));
}

pub(crate) fn complain(cause: impl Display) {
    remark(format_args!("error: {cause}"));
}

pub(crate) fn warn(cause: impl Display) {
    remark(format_args!("warning: {cause}"));
}

/// Sends logs to standard error, as `RUST_LOG` says or else from `level` up.
pub(crate) fn start_logging(level: LevelFilter, as_json: bool) {
    let filter = EnvFilter::builder().with_default_directive(level.into()).from_env_lossy();
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    let _ = if as_json {
        logs.json().try_init()
    } else {
        logs.with_ansi(io::stderr().is_terminal()).try_init()
    };
}
