//! The folder that a program may write in. Nothing in it is trusted once the program has run.

use std::fs;
use std::io::{self, Read, Seek};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files::{scratch_error, scratch_file};

/// A file of the user's up to this size is copied for each run, so that the run may change it.
const COPIED_BYTES: u64 = 1 << 20;
/// Even an empty file takes room on a disk.
const ENTRY_BYTES: u64 = 4 << 10;

/// A new folder, which is removed on drop. Only its owner can enter it.
pub(crate) struct ScratchFolder(PathBuf);

impl ScratchFolder {
    pub(super) fn new_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("perfectplay-").permissions(fs::Permissions::from_mode(0o700));
        builder.tempdir_in(parent).map(|folder| Self(folder.keep())).map_err(scratch_error)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn write(&self, name: &str, mut content: impl Read) -> io::Result<()> {
        let path = self.0.join(name);
        let file = fs::create_dir_all(path.parent().unwrap_or(&self.0))
            .and_then(|()| fs::File::create(path));
        file.and_then(|mut file| io::copy(&mut content, &mut file)).map(drop).map_err(scratch_error)
    }

    /// The plain file of this name. A link could lead anywhere, and a pipe might never end.
    pub(crate) fn open(&self, name: &str) -> Option<fs::File> {
        let path = self.0.join(name);
        fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file)?;
        fs::File::open(path).ok()
    }

    /// Lets its owner read, run and remove all that is in it. In the sandbox `chmod` does nothing,
    /// so a linker cannot mark its output as a program.
    pub(crate) fn unlock(&self) {
        unlock(&self.0);
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

pub(super) fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        unlock(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

fn unlock(path: &Path) {
    if !path.is_symlink() {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o700));
        fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| unlock(&entry.path()));
    }
}

/// An unnamed file with this content, to be one run's standard input. The run is free to spoil it.
pub(crate) fn file_with(mut content: impl Read) -> io::Result<fs::File> {
    let mut file = scratch_file()?;
    io::copy(&mut content, &mut file).map_err(scratch_error)?;
    file.rewind().map(|()| file)
}

/// Makes `original` appear in `folder` as `name`, unless that name is taken. A file that `is_own`,
/// the program's and not the user's, is copied whatever its size.
pub(super) fn give(folder: &Path, original: &Path, name: &Path, is_own: bool) -> io::Result<()> {
    let path = folder.join(name);
    // Below a link, it would be written into the folder that the link leads to.
    let is_blocked = |above: &Path| {
        fs::symlink_metadata(folder.join(above)).is_ok_and(|entry| above == name || !entry.is_dir())
    };
    if name.ancestors().any(is_blocked) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    match fs::symlink_metadata(original) {
        Ok(file) if file.is_file() && (is_own || file.len() <= COPIED_BYTES) => {
            fs::copy(original, path).map(drop)
        }
        _ => symlink(original, path),
    }
}

/// The bytes in `folder`, or some number above `most`. What a program has hidden counts as too much.
pub(super) fn size_of(folder: &Path, most: u64) -> u64 {
    let mut size: u64 = 0;
    for entry in WalkDir::new(folder).min_depth(1) {
        size = size.saturating_add(match entry.and_then(|entry| entry.metadata()) {
            Ok(entry) => entry.len().max(ENTRY_BYTES),
            Err(error) => match error.io_error().map(io::Error::kind) {
                Some(io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename) => u64::MAX,
                _ => 0,
            },
        });
        if size > most {
            break;
        }
    }
    size
}
