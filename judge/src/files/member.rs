//! Reads one file of a zip in place.

use std::io::{self, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::FileId;
use super::limited::Limited;
use super::reopened::Reopened;

/// One file of a zip.
#[derive(Clone, Debug)]
pub(super) struct ZipMember {
    pub(super) archive: Arc<ZipArchive<Reopened>>,
    pub(super) zip: FileId,
    pub(super) index: usize,
    /// The names in its path.
    pub(super) names: Arc<[String]>,
    pub(super) size: u64,
    pub(super) mode: Option<u32>,
}

impl ZipMember {
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn identity(&self) -> FileId {
        FileId { member: Some(self.index), ..self.zip }
    }

    /// Holds the content to the size that the zip claims, since the limit was applied to that.
    pub(super) fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let damaged = |_| {
            let cause = "the zip is damaged: this file is larger than it says";
            io::Error::new(io::ErrorKind::InvalidData, cause)
        };
        let mut archive = ZipArchive::clone(&self.archive);
        Ok(read(&mut Limited::new(archive.by_index(self.index)?, self.size, damaged)))
    }

    pub(super) fn is_link(&self) -> bool {
        self.mode.is_some_and(|mode| mode & 0o170_000 == 0o120_000)
    }
}
