//! Writes files so that a reader, or a run that is cut off, sees the old one or the new one whole.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzEncoder;
use tempfile::TempPath;

use super::is_gzip;

/// The finished content of a file, under a hidden name beside it. It is removed on drop.
pub(crate) struct Draft {
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    fn new(target: &Path, mut content: impl Read) -> io::Result<Self> {
        let target = behind_links(target);
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder_of(&target))?;
        if let Ok(old) = fs::metadata(&target) {
            // Some file systems have no owners or modes, and only root may give a file away.
            let _ = fchown(&file, None, Some(old.gid()));
            let _ = fchown(&file, Some(old.uid()), None);
            let _ = file.as_file().set_permissions(old.permissions());
        }
        io::copy(&mut content, &mut file)?;
        Ok(Self { path: file.into_temp_path(), target })
    }

    /// The draft of a test's file, in a folder that may be new, and gzipped if its name says so.
    pub(crate) fn of_test_file(target: &Path, content: impl Read) -> io::Result<Self> {
        fs::create_dir_all(folder_of(&behind_links(target)))?;
        if is_gzip(target.as_os_str().as_encoded_bytes()) {
            Self::new(target, GzEncoder::new(content, Compression::default()))
        } else {
            Self::new(target, content)
        }
    }

    /// Removes the old file, if there is one.
    pub(crate) fn remove_old(&self) -> io::Result<()> {
        match fs::remove_file(&self.target) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    /// Fails with `AlreadyExists` if there is an old file, unless `may_replace`.
    pub(crate) fn save(self, may_replace: bool) -> io::Result<()> {
        let Self { path, target } = self;
        let saved = if may_replace { path.persist(target) } else { path.persist_noclobber(target) };
        saved.map_err(|failure| failure.error)
    }
}

/// Makes `content` the content of the file at `path`.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return fs::write(path, content);
    }
    match Draft::new(path, content).and_then(|draft| draft.save(true)) {
        // In a sandbox or container, the file may be writable and its folder not.
        Err(error) if path.exists() && cannot_rename(&error) => fs::write(path, content),
        result => result,
    }
}

/// Fails if [`replace_file`] would, without changing anything.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if path.is_file() || path.is_dir() {
        fs::OpenOptions::new().write(true).open(path)?;
    } else if !is_stream(path) {
        tempfile::tempfile_in(folder_of(&behind_links(path)))?;
    }
    Ok(())
}

/// Whether `path` is a pipe, a device or an open descriptor, which cannot be replaced.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|file| !file.is_file())
}

fn cannot_rename(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Renaming onto a link would replace it. Its target may not exist yet, so `canonicalize` fails.
fn behind_links(path: &Path) -> PathBuf {
    const HOPS: usize = 16;
    let hop = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), hop).take(HOPS).last().unwrap_or_default()
}
