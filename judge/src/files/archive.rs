//! Reads zips in place.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

use super::{Entry, File, Listing, Slice, Source, is_clutter};

const LONGEST_LINK: u64 = 4_096;
const LINK_HOPS: usize = 16;

/// One file of a zip.
#[derive(Clone, Debug)]
pub(super) struct Member {
    archive: Arc<ZipArchive<Slice>>,
    zip_path: Arc<Path>,
    index: usize,
    size: u64,
    mode: Option<u32>,
}

/// Holds a member to the size that the zip's directory claims, since the limit was applied to that.
struct AsDeclared<R>(io::Take<R>);

impl<R: Read> Read for AsDeclared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        if self.0.limit() == 0 {
            return Err(io::Error::other("the zip is damaged: this file is larger than it says"));
        }
        Ok(read)
    }
}

impl Member {
    pub(super) fn zip_path(&self) -> &Path {
        &self.zip_path
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.archive, &other.archive) && self.index == other.index
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let mut archive = ZipArchive::clone(&self.archive);
        let content = archive.by_index(self.index)?;
        Ok(read(&mut AsDeclared(content.take(self.size.saturating_add(1)))))
    }

    fn link_target(&self) -> Option<String> {
        const LINK: u32 = 0o120_000;
        self.mode.filter(|mode| mode & 0o170_000 == LINK)?;
        Some(
            self.read(|content| io::read_to_string(content.take(LONGEST_LINK)))
                .flatten()
                .unwrap_or_default(),
        )
    }
}

pub(super) fn list(path: &Path, max_size: u64) -> Listing {
    let name = path.to_string_lossy();
    let members = match members(path, max_size) {
        Ok(members) => members,
        Err(error) => {
            return Listing { entries: Vec::new(), errors: vec![(name.into_owned(), error)] };
        }
    };
    let wanted = members.keys().filter(|names| !names.iter().any(|name| is_clutter(name)));
    let entries = wanted.filter_map(|names| {
        let file = File {
            name: format!("{name}/{}", names.join("/")),
            source: Source::Zip(follow(&members, names)?),
        };
        let (name, folders) = names.split_last()?;
        Some(Entry { folders: folders.to_vec(), name: name.clone(), file })
    });
    Listing { entries: entries.collect(), errors: Vec::new() }
}

fn members(path: &Path, max_size: u64) -> io::Result<HashMap<Vec<String>, Member>> {
    let file = fs::File::open(path)?;
    let whole = 0..file.metadata()?.len();
    let archive = Arc::new(ZipArchive::new(Slice::new(Arc::new(file), whole))?);
    let zip_path = Arc::<Path>::from(path);
    let (mut members, mut total) = (HashMap::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        total = total.saturating_add(entry.size());
        if total > max_size {
            let cause =
                format!("the zip expands past the limit of {max_size} bytes (--max-zip-size)");
            return Err(io::Error::other(cause));
        }
        // macOS writes UTF-8 names without saying so.
        let name = str::from_utf8(entry.name_raw())
            .map_or_else(|_| entry.name().map(Into::into), |name| Ok(name.to_owned()))?;
        if !name.ends_with(['/', '\\']) {
            let member = Member {
                archive: Arc::clone(&archive),
                zip_path: Arc::clone(&zip_path),
                index,
                size: entry.size(),
                mode: entry.unix_mode(),
            };
            members.insert(resolve(&[], &name), member);
        }
    }
    Ok(members)
}

/// The names in `path` as seen from `folder`. Windows PowerShell separates them with backslashes.
fn resolve(folder: &[String], path: &str) -> Vec<String> {
    let mut names = folder.to_vec();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name.to_owned()),
        }
    }
    names
}

/// The file that `names` leads to. Links lead only to files of the same zip.
fn follow(members: &HashMap<Vec<String>, Member>, names: &[String]) -> Option<Member> {
    let mut names = names.to_vec();
    for _ in 0..LINK_HOPS {
        let member = members.get(&names)?;
        let Some(target) = member.link_target() else { return Some(member.clone()) };
        names = resolve(names.split_last()?.1, &target);
    }
    None
}
