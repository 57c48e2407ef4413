//! Copies a file as it is first read, so that later readers see the same bytes: a pipe cannot be
//! read twice, and a file may change.

use std::io::{self, Read};
use std::sync::Arc;

use parking_lot::Mutex;

use super::spool::{Kept, Spool};

/// Records files that are read one after another.
#[derive(Default)]
pub(crate) struct Recorder(Arc<Mutex<Spool>>);

impl Recorder {
    pub(super) fn start(&self) -> Recording {
        Recording { spool: Arc::clone(&self.0), copy: Mutex::new(None) }
    }
}

/// What a recording is made from.
pub(super) trait Original {
    fn read_original<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T>;
}

#[derive(Debug)]
pub(super) struct Recording {
    spool: Arc<Mutex<Spool>>,
    /// As much as the first reader took, or the error that it met.
    copy: Mutex<Option<io::Result<Kept>>>,
}

fn duplicate(error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), error.to_string())
}

impl Recording {
    pub(super) fn read<T>(
        &self,
        file: &impl Original,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> io::Result<T> {
        let mut copy = self.copy.lock();
        match &*copy {
            Some(Ok(kept)) => return Ok(read(&mut kept.reader())),
            Some(Err(error)) => return Err(duplicate(error)),
            None => {}
        }
        let (mut spool, mut error) = (self.spool.lock(), None);
        let result = file.read_original(|source| {
            read(&mut Tee { source, spool: &mut spool, error: &mut error })
        });
        let kept = spool.finish();
        *copy = Some(match (&result, error) {
            (Err(error), _) => Err(duplicate(error)),
            (Ok(_), Some(error)) => Err(error),
            (Ok(_), None) => kept,
        });
        result
    }

    pub(super) fn discard(&self) {
        *self.copy.lock() = Some(Err(io::Error::other("its copy is no longer kept")));
    }
}

struct Tee<'a> {
    source: &'a mut dyn Read,
    spool: &'a mut Spool,
    error: &'a mut Option<io::Error>,
}

impl Read for Tee<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.source.read(buffer);
        match &result {
            Ok(len) => self.spool.append(|copy| copy.extend_from_slice(&buffer[..*len])),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => *self.error = Some(duplicate(error)),
        }
        result
    }
}
