//! Stops a compressed file from expanding without end.

use std::io::{self, Read};

/// Unlike `Take`, it fails past its limit, so that a cut file never passes for a whole one.
pub(super) struct Limited<R> {
    source: io::Take<R>,
    limit: u64,
    excess: fn(u64) -> io::Error,
}

impl<R: Read> Limited<R> {
    pub(super) fn new(source: R, limit: u64, excess: fn(u64) -> io::Error) -> Self {
        Self { source: source.take(limit.saturating_add(1)), limit, excess }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read(buffer)?;
        if self.source.limit() == 0 { Err((self.excess)(self.limit)) } else { Ok(read) }
    }
}

pub(super) fn past_the_flag(limit: u64) -> io::Error {
    let cause = format!("it expands past the limit of {limit} bytes (--max-zip-size)");
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}
