//! Files on disk and in zips, behind one type.

mod archive;
mod folder;
mod slice;

use std::cmp::Ordering;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use self::archive::Member;
pub(crate) use self::folder::{context_of, list_neighbours, list_twin};
pub(crate) use self::slice::Slice;

/// Something to read. It holds no descriptor of its own until it is read.
#[derive(Clone, Debug)]
pub struct File {
    name: String,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Disk(PathBuf),
    Zip(Member),
    Stdin,
}

impl File {
    /// The file at `path`, or standard input for `-`.
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self { name: "<stdin>".to_owned(), source: Source::Stdin };
        }
        Self { name: path.to_string_lossy().into_owned(), source: Source::Disk(path.to_owned()) }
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

    /// Its size; unknown for pipes and terminals, where reading may wait on a person.
    pub fn size(&self) -> Option<u64> {
        match &self.source {
            Source::Zip(member) => Some(member.size()),
            _ => self.metadata().filter(fs::Metadata::is_file).map(|metadata| metadata.len()),
        }
    }

    /// Opens the file for `read`.
    pub fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match &self.source {
            Source::Disk(path) => Ok(read(&mut fs::File::open(path)?)),
            Source::Zip(member) => member.read(read),
            Source::Stdin => Ok(read(&mut io::stdin().lock())),
        }
    }

    fn metadata(&self) -> Option<fs::Metadata> {
        match &self.source {
            Source::Disk(path) => fs::metadata(path).ok(),
            Source::Zip(_) => None,
            Source::Stdin => fs::metadata("/dev/stdin").ok(),
        }
    }

    /// Whether the two are one file under two names.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let identity =
            |file: &Self| file.metadata().map(|metadata| (metadata.dev(), metadata.ino()));
        match (&self.source, &other.source) {
            (Source::Zip(ours), Source::Zip(theirs)) => ours.is_same_as(theirs),
            _ => identity(self).is_some_and(|ours| Some(ours) == identity(other)),
        }
    }

    /// Whether writing over `other` would destroy this file.
    pub fn is_stored_in(&self, other: &Self) -> bool {
        match &self.source {
            Source::Zip(member) => Self::at(member.zip_path()).is_same_as(other),
            _ => self.is_same_as(other),
        }
    }

    /// False for a link that leads nowhere.
    pub(crate) fn exists(&self) -> bool {
        self.path().is_none_or(Path::exists)
    }
}

/// A file of a folder or zip.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The folders that lead to it, from the top of the disk or of the zip.
    pub(crate) folders: Vec<String>,
    pub(crate) name: String,
    pub(crate) file: File,
}

impl Entry {
    fn natural_order(&self, other: &Self) -> Ordering {
        let [ours, theirs] =
            [self, other].map(|entry| entry.folders.iter().chain(iter::once(&entry.name)));
        let order = |(a, b): (&String, &String)| natord::compare(a, b).then_with(|| a.cmp(b));
        let difference = ours.zip(theirs).map(order).find(|order| order.is_ne());
        difference.unwrap_or_else(|| self.file.name.cmp(&other.file.name))
    }
}

/// The files under one path, in natural order, and the parts that could not be listed.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) entries: Vec<Entry>,
    pub(crate) errors: Vec<(String, io::Error)>,
}

/// Whether `path` holds other files.
pub(crate) fn is_container(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Lists a folder, or a zip that expands to at most `max_zip_size` bytes.
pub(crate) fn list(path: &Path, max_zip_size: u64) -> Listing {
    let mut listing = if path.is_dir() {
        folder::list(path, usize::MAX)
    } else {
        archive::list(path, max_zip_size)
    };
    listing.entries.sort_by(Entry::natural_order);
    listing
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}
