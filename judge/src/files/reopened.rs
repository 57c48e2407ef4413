//! A file that is open only while it is being read, so that many zips need few descriptors.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::FileId;

/// What shows that a file is still the one that was listed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Version {
    identity: FileId,
    len: u64,
    modified: Option<SystemTime>,
}

impl Version {
    fn of(metadata: &fs::Metadata) -> Self {
        let modified = metadata.modified().ok();
        Self { identity: FileId::of(metadata), len: metadata.len(), modified }
    }
}

/// Each clone starts closed, and opens the file when it is first read.
#[derive(Debug)]
pub(super) struct Reopened {
    path: Arc<Path>,
    version: Version,
    file: Option<fs::File>,
    offset: u64,
}

impl Reopened {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let version = Version::of(&fs::metadata(path)?);
        Ok(Self { path: path.into(), version, file: None, offset: 0 })
    }

    pub(super) fn identity(&self) -> FileId {
        self.version.identity
    }

    fn open(&self) -> io::Result<fs::File> {
        let changed = || io::Error::other("the zip was changed while it was being read");
        match fs::File::open(&self.path) {
            Ok(file) if Version::of(&file.metadata()?) == self.version => Ok(file),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Err(changed()),
        }
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { path: Arc::clone(&self.path), file: None, ..*self }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.offset >= self.version.len {
            return Ok(0);
        }
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(self.open()?),
        };
        let read = file.read_at(buffer, self.offset)?;
        self.offset += read as u64;
        Ok(read)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(change) => self.version.len.checked_add_signed(change),
            SeekFrom::Current(change) => self.offset.checked_add_signed(change),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
