//! One thing to read: a file on disk or in a zip, or standard input.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

use super::limited::{self, Limited};
use super::member::ZipMember;
use super::recording::{Original, Recorder, Recording};
use super::{FileId, is_gzip, text_of};

/// Something to read. It holds no descriptor until it is read. A name that ends in `.gz` is read
/// through gzip.
#[derive(Clone, Debug)]
pub struct File {
    pub(super) name: String,
    source: FileOrigin,
    /// The most that gzip may expand it to.
    pub(super) max_size: u64,
    recording: Option<Arc<Recording>>,
}

#[derive(Clone, Debug)]
pub(super) enum FileOrigin {
    Disk(PathBuf),
    Zip(ZipMember),
    Stdin,
    /// A link that must not be followed. Nothing is known of its target.
    Refused,
}

impl File {
    pub(super) fn new(name: String, source: FileOrigin) -> Self {
        Self { name, source, max_size: u64::MAX, recording: None }
    }

    /// The file at `path`, or standard input for `-`.
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self::new("<stdin>".to_owned(), FileOrigin::Stdin);
        }
        Self::new(text_of(path), FileOrigin::Disk(path.to_owned()))
    }

    /// Stands in for a link that leaves a submission. Reading it fails.
    pub(crate) fn refused_link(name: String) -> Self {
        Self::new(name, FileOrigin::Refused)
    }

    pub(crate) fn is_refused_link(&self) -> bool {
        matches!(self.source, FileOrigin::Refused)
    }

    /// For a file of a zip, the names in its path. For a link there, those of its target.
    pub(super) fn names_in_zip(&self) -> Option<&[String]> {
        match &self.source {
            FileOrigin::Zip(member) => Some(&member.names),
            _ => None,
        }
    }

    /// Makes it an error for gzip to expand the file past `max_size` bytes.
    pub(crate) fn limited_to(self, max_size: u64) -> Self {
        Self { max_size, ..self }
    }

    /// The path as the user would write it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it is on disk, unless it is in a zip or is standard input.
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            FileOrigin::Disk(path) => Some(path),
            _ => None,
        }
    }

    /// Its stored size; unknown for pipes and terminals, where reading may wait on a person.
    pub fn size(&self) -> Option<u64> {
        match &self.source {
            FileOrigin::Zip(member) => Some(member.size()),
            _ => self.metadata().filter(fs::Metadata::is_file).map(|metadata| metadata.len()),
        }
    }

    /// Opens the file for `read`.
    pub fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match &self.recording {
            Some(recording) => recording.read(self, read),
            None => self.read_original(read),
        }
    }

    /// Opens the file for `read` as it is stored, even if it is gzipped.
    pub(crate) fn read_raw<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match &self.source {
            FileOrigin::Disk(path) => Ok(read(&mut fs::File::open(path)?)),
            FileOrigin::Zip(member) => member.read(read),
            FileOrigin::Stdin => Ok(read(&mut io::stdin().lock())),
            FileOrigin::Refused => Err(refusal()),
        }
    }

    /// The same file, which it and its clones read only once.
    pub(crate) fn recorded_by(&self, recorder: &Recorder) -> Self {
        Self { recording: Some(Arc::new(recorder.start())), ..self.clone() }
    }

    /// Frees the copy that a [`Recorder`] has made, after which the file cannot be read.
    pub(crate) fn discard_copy(&self) {
        if let Some(recording) = &self.recording {
            recording.discard();
        }
    }

    fn metadata(&self) -> Option<fs::Metadata> {
        match &self.source {
            FileOrigin::Disk(path) => fs::metadata(path).ok(),
            FileOrigin::Zip(_) | FileOrigin::Refused => None,
            FileOrigin::Stdin => fs::metadata("/dev/stdin").ok(),
        }
    }

    /// Nothing for a file that does not exist.
    pub(crate) fn identity(&self) -> Option<FileId> {
        match &self.source {
            FileOrigin::Zip(member) => Some(member.identity()),
            _ => self.metadata().as_ref().map(FileId::of),
        }
    }

    /// Whether the two are one file under two names.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.identity().is_some_and(|ours| Some(ours) == other.identity())
    }

    /// Whether writing over `other` would destroy this file.
    pub fn is_stored_in(&self, other: &Self) -> bool {
        self.identity()
            .is_some_and(|ours| Some(FileId { member: None, ..ours }) == other.identity())
    }

    /// False for a link that leads nowhere.
    pub(crate) fn exists(&self) -> bool {
        self.path().is_none_or(Path::exists)
    }
}

impl Original for File {
    fn read_original<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        self.read_raw(|stored| {
            if is_gzip(self.name.as_bytes()) {
                let excess = limited::past_the_flag;
                read(&mut Limited::new(MultiGzDecoder::new(stored), self.max_size, excess))
            } else {
                read(stored)
            }
        })
    }
}

/// Why a link is refused. It reads the same whether or not the target exists.
pub(crate) fn refusal() -> io::Error {
    let cause =
        "it is a link that leads out of the submission; replace it with a file, or remove it";
    io::Error::new(io::ErrorKind::PermissionDenied, cause)
}
