//! The files under a folder or in a zip.

use std::cmp::Ordering;
use std::hash::Hash;
use std::path::Path;
use std::{io, iter};

use super::{File, archive, context_of, folder};

/// A file of a folder or zip.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The folders that lead to it, from the top of the disk or of the zip.
    pub(crate) folders: Vec<String>,
    /// How many of those are the path that was listed.
    pub(crate) root_depth: usize,
    pub(crate) name: String,
    pub(crate) file: File,
}

impl Entry {
    fn natural_order(&self, other: &Self) -> Ordering {
        let [ours, theirs] =
            [self, other].map(|entry| entry.folders.iter().chain(iter::once(&entry.name)));
        let order = |(a, b): (&String, &String)| natord::compare(a, b).then_with(|| a.cmp(b));
        let differing = ours.zip(theirs).find(|(a, b)| a != b);
        differing.map_or_else(|| self.file.name.cmp(&other.file.name), order)
    }

    /// An entry for tests that need no disk.
    #[cfg(test)]
    pub(crate) fn imagined(path: &str) -> Self {
        let mut folders: Vec<String> = path.split('/').map(str::to_owned).collect();
        let name = folders.pop().unwrap();
        Self { folders, root_depth: 0, name, file: File::at(Path::new(path)) }
    }
}

/// The files under one path, in natural order.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) entries: Vec<Entry>,
    /// Names that lead to no readable file, and why.
    pub(crate) passed_over: Vec<(Entry, &'static str)>,
    /// The parts that could not be listed.
    pub(crate) errors: Vec<(String, io::Error)>,
}

impl Listing {
    pub(crate) fn append(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.passed_over.extend(other.passed_over);
        self.errors.extend(other.errors);
    }

    fn finished(mut self, max_size: u64) -> Self {
        for entry in &mut self.entries {
            entry.file.max_size = max_size;
        }
        self.entries.sort_by(Entry::natural_order);
        self.passed_over.sort_by(|a, b| a.0.natural_order(&b.0));
        self
    }
}

/// Whether `path` holds other files. A `.kpp` file is a Kattis package in a zip.
pub(crate) fn is_container(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_dir() || extension.eq_ignore_ascii_case("zip") || extension.eq_ignore_ascii_case("kpp")
}

/// Lists a folder or a zip. A zip, or a gzipped file, may expand to at most `max_size` bytes.
///
/// A folder that several links lead to is listed once for each `meaning` that the paths to it have.
/// That is told from the names in a path, and how many of them `path` itself has.
pub(crate) fn list<M: Hash + Eq>(
    path: &Path,
    max_size: u64,
    meaning: fn(&[String], usize) -> M,
) -> Listing {
    let listing = if path.is_dir() {
        folder::list_deep(path, meaning)
    } else {
        archive::list(path, max_size)
    };
    listing.finished(max_size)
}

/// The files of `folder` itself.
pub(crate) fn list_shallow(folder: &Path, max_size: u64) -> Listing {
    folder::list_shallow(folder, context_of(folder)).finished(max_size)
}

/// The files of the folder called `name` that lies beside `folder`, if there is one.
pub(crate) fn list_beside(folder: &Path, name: &str, max_size: u64) -> Listing {
    let path = match folder.file_name() {
        Some(_) => folder.with_file_name(name),
        None => folder.join("..").join(name),
    };
    if !path.is_dir() {
        return Listing::default();
    }
    let mut context = context_of(folder);
    context.pop();
    context.push(name.to_owned());
    folder::list_shallow(&path, context).finished(max_size)
}

pub(super) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}
