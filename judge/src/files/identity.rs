//! Tells when two names lead to one file.

use std::fs;
use std::os::unix::fs::MetadataExt;

/// What all names of one file have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId {
    pub(super) device: u64,
    pub(super) inode: u64,
    /// Its place in the zip that the other fields identify.
    pub(super) member: Option<usize>,
}

impl FileId {
    pub(crate) fn of(metadata: &fs::Metadata) -> Self {
        Self { device: metadata.dev(), inode: metadata.ino(), member: None }
    }
}
