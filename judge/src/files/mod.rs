//! Files on disk and in zips, behind one type.

mod archive;
mod folder;
mod limited;
mod listing;
mod recording;
mod reopened;
mod replace;
mod slice;
mod spool;

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

use self::archive::Member;
pub(crate) use self::folder::context_of;
use self::limited::Limited;
pub(crate) use self::listing::{Entry, Listing, is_container, list, list_beside, list_shallow};
pub(crate) use self::recording::Recorder;
use self::recording::Recording;
pub(crate) use self::replace::Draft;
pub use self::replace::{check_writable, replace_file};
pub(crate) use self::spool::{Kept, Spool, scratch_error, scratch_file};

/// Something to read. It holds no descriptor until it is read. A name that ends in `.gz` is read
/// through gzip.
#[derive(Clone, Debug)]
pub struct File {
    name: String,
    source: Source,
    /// The most that gzip may expand it to.
    max_size: u64,
    recording: Option<Arc<Recording>>,
}

#[derive(Clone, Debug)]
enum Source {
    Disk(PathBuf),
    Zip(Member),
    Stdin,
    Memory(Arc<[u8]>),
}

/// What all names of one file have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    device: u64,
    inode: u64,
    /// Its place in the zip that the other fields identify.
    member: Option<usize>,
}

impl Identity {
    pub(crate) fn of(metadata: &fs::Metadata) -> Self {
        Self { device: metadata.dev(), inode: metadata.ino(), member: None }
    }
}

impl File {
    fn new(name: String, source: Source) -> Self {
        Self { name, source, max_size: u64::MAX, recording: None }
    }

    /// The file at `path`, or standard input for `-`.
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self::new("<stdin>".to_owned(), Source::Stdin);
        }
        Self::new(text_of(path), Source::Disk(path.to_owned()))
    }

    /// A file that is not on disk yet.
    pub(crate) fn in_memory(name: String, content: &[u8]) -> Self {
        Self::new(name, Source::Memory(content.into()))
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
            Source::Disk(path) => Some(path),
            _ => None,
        }
    }

    /// Its stored size; unknown for pipes and terminals, where reading may wait on a person.
    pub fn size(&self) -> Option<u64> {
        match &self.source {
            Source::Zip(member) => Some(member.size()),
            Source::Memory(content) => Some(content.len() as u64),
            _ => self.metadata().filter(fs::Metadata::is_file).map(|metadata| metadata.len()),
        }
    }

    /// Opens the file for `read`.
    pub fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match &self.recording {
            Some(recording) => recording.read(self, read),
            None => self.read_source(read),
        }
    }

    /// Frees the copy that a [`Recorder`] has made, after which the file cannot be read.
    pub(crate) fn discard_copy(&self) {
        if let Some(recording) = &self.recording {
            recording.discard();
        }
    }

    fn read_source<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let unpack = |stored: &mut dyn Read| {
            if is_gzip(self.name.as_bytes()) {
                let excess = limited::past_the_flag;
                read(&mut Limited::new(MultiGzDecoder::new(stored), self.max_size, excess))
            } else {
                read(stored)
            }
        };
        match &self.source {
            Source::Disk(path) => Ok(unpack(&mut fs::File::open(path)?)),
            Source::Zip(member) => member.read(unpack),
            Source::Stdin => Ok(unpack(&mut io::stdin().lock())),
            Source::Memory(content) => Ok(unpack(&mut &content[..])),
        }
    }

    fn metadata(&self) -> Option<fs::Metadata> {
        match &self.source {
            Source::Disk(path) => fs::metadata(path).ok(),
            Source::Zip(_) | Source::Memory(_) => None,
            Source::Stdin => fs::metadata("/dev/stdin").ok(),
        }
    }

    /// Nothing for a file that does not exist.
    pub(crate) fn identity(&self) -> Option<Identity> {
        match &self.source {
            Source::Zip(member) => Some(member.identity()),
            _ => self.metadata().as_ref().map(Identity::of),
        }
    }

    /// Whether the two are one file under two names.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.identity().is_some_and(|ours| Some(ours) == other.identity())
    }

    /// Whether writing over `other` would destroy this file.
    pub fn is_stored_in(&self, other: &Self) -> bool {
        self.identity()
            .is_some_and(|ours| Some(Identity { member: None, ..ours }) == other.identity())
    }

    /// False for a link that leads nowhere.
    pub(crate) fn exists(&self) -> bool {
        self.path().is_none_or(Path::exists)
    }
}

/// A name as text. Bytes that are not UTF-8 are escaped, so that different names stay different.
pub(crate) fn text_of(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(crate) fn is_gzip(name: &[u8]) -> bool {
    name.last_chunk::<3>().is_some_and(|end| end.eq_ignore_ascii_case(b".gz"))
}
