//! Where results, complaints and logs go.

use std::fmt::Display;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use perfectplay_judge::{File, Halt};
use perfectplay_solver::text::printable;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

use super::progress;

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn remark(line: impl Display) {
    progress::hide_while(|| drop(io::stderr().write_all(format!("{line}\n").as_bytes())));
}

pub(super) fn complain(cause: impl Display) {
    remark(format_args!("error: {cause}"));
}

pub(super) fn warn(cause: impl Display) {
    remark(format_args!("warning: {cause}"));
}

struct Terminal(io::Stdout);

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress::hide_while(|| self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Opens `-o FILE`, or standard output. It will not overwrite one of the command's own `sources`.
pub(super) fn open<'a>(
    path: Option<&Path>,
    mut sources: impl Iterator<Item = &'a File>,
) -> Result<Box<dyn Write>, Halt> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return Ok(if io::stdout().is_terminal() {
            Box::new(Terminal(io::stdout()))
        } else {
            Box::new(io::stdout())
        });
    };
    let (target, name) = (File::at(path), path.to_string_lossy());
    if path.is_file() && sources.any(|source| source.is_stored_in(&target)) {
        return Err(Halt::Usage(format!(
            "-o {}: that would overwrite a file that this command reads",
            printable(&name)
        )));
    }
    Ok(Box::new(
        fs::File::create(path)
            .map_err(|error| Halt::Usage(format!("-o {}: {error}", printable(&name))))?,
    ))
}

/// Sends logs to standard error, as `RUST_LOG` says or else from `level` up.
pub(super) fn start_logging(level: LevelFilter, as_json: bool) {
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
