//! Lets many readers share one scratch file.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

/// A part of an open file, with a cursor of its own: any number of threads share one descriptor.
#[derive(Clone, Debug)]
pub(crate) struct Slice {
    file: Arc<File>,
    range: Range<u64>,
    offset: u64,
}

impl Slice {
    pub(crate) fn new(file: Arc<File>, range: Range<u64>) -> Self {
        Self { file, range, offset: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len().saturating_sub(self.offset).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let read = self.file.read_at(&mut buffer[..wanted], self.range.start + self.offset)?;
        self.offset += read as u64;
        Ok(read)
    }
}
