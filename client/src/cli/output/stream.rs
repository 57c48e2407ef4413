//! Writes results as they come, without destroying an old file until there is something to say.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use perfectplay_problem::text::printable;

use super::progress;

pub(super) fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", printable(&path.to_string_lossy())))
}

pub(super) fn write_to_stdout(bytes: &[u8]) -> io::Result<()> {
    let write = || io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    if io::stdout().is_terminal() { progress::hide_while(write) } else { write() }
}

pub(crate) enum Stream {
    Stdout,
    /// What is written is held back, and is lost unless the stream is opened.
    Unopened {
        path: PathBuf,
        held: Vec<u8>,
    },
    Open {
        path: PathBuf,
        file: fs::File,
    },
}

impl Stream {
    /// Starts to replace the old file, if that has not begun.
    #[inline]
    pub(crate) fn open(&mut self) -> io::Result<()> {
        if let Self::Unopened { path, held } = self {
            let file = fs::File::create(&path).map_err(|error| naming(path, error))?;
            let held = std::mem::take(held);
            *self = Self::Open { path: path.clone(), file };
            self.write_all(&held)?;
        }
        Ok(())
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => write_to_stdout(bytes)?,
            Self::Unopened { held, .. } => held.extend_from_slice(bytes),
            Self::Open { path, file } => {
                file.write_all(bytes).map_err(|error| naming(path, error))?
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
