//! Lists folders, following links.

use std::collections::{HashSet, VecDeque};
use std::hash::Hash;
use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use super::names::is_clutter;
use super::{File, FileId, Listed, Listing, text_of};

/// The names in a folder's full path: given `.` or `group1`, a layout depends on what is above.
pub(crate) fn context_of(folder: &Path) -> Vec<String> {
    let folder = or_current(folder);
    let goes_up = folder.components().any(|part| part == Component::ParentDir);
    let full = if goes_up { folder.canonicalize() } else { path::absolute(folder) };
    let parts = full.as_deref().unwrap_or(folder).components();
    parts.filter(|part| matches!(part, Component::Normal(_))).map(text_of).collect()
}

/// The empty path stands for the current folder, without `./` in front of every name.
pub(crate) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

struct WalkedFolder {
    path: PathBuf,
    names: Vec<String>,
    is_link: bool,
}

pub(super) fn list_shallow(path: &Path, names: Vec<String>) -> Listing {
    let (mut listing, root_depth) = (Listing::default(), names.len());
    let folder = WalkedFolder { path: path.to_owned(), names, is_link: false };
    add_files(&folder, root_depth, None, &mut listing);
    listing
}

/// With a `fence`, which is a canonical path, a link that does not lead into it is refused.
pub(super) fn list_deep<M: Hash + Eq>(
    root: &Path,
    fence: Option<&Path>,
    meaning: fn(&[String], usize) -> M,
) -> Listing {
    let (mut listing, mut seen, names) = (Listing::default(), HashSet::new(), context_of(root));
    let root_depth = names.len();
    let mut waiting =
        VecDeque::from([WalkedFolder { path: root.to_owned(), names, is_link: false }]);
    while let Some(folder) = waiting.pop_front() {
        if let Ok(metadata) = fs::metadata(&folder.path)
            && !seen.insert((FileId::of(&metadata), meaning(&folder.names, root_depth)))
        {
            continue;
        }
        for inner in add_files(&folder, root_depth, fence, &mut listing) {
            // Links wait for every real folder, so that a file is known by its real name.
            if !inner.is_link {
                waiting.push_front(inner);
            } else if !is_loop(&inner.path) {
                waiting.push_back(inner);
            }
        }
    }
    listing
}

/// Whether a link leads to a folder that it lies in.
fn is_loop(link: &Path) -> bool {
    match [link, link.parent().unwrap_or(link)].map(fs::canonicalize) {
        [Ok(target), Ok(folder)] => folder.starts_with(target),
        _ => false,
    }
}

/// Adds the files of `folder` to `listing`, and returns the folders in it.
fn add_files(
    folder: &WalkedFolder,
    root_depth: usize,
    fence: Option<&Path>,
    listing: &mut Listing,
) -> Vec<WalkedFolder> {
    let mut inner = Vec::new();
    let mut add_all = || {
        for found in fs::read_dir(or_current(&folder.path))? {
            let found = found?;
            let (name, path) = (text_of(found.file_name()), folder.path.join(found.file_name()));
            if is_clutter(&name) {
                continue;
            }
            let is_link = found.file_type()?.is_symlink();
            let mut names = folder.names.clone();
            let leads_into = |fence| path.canonicalize().is_ok_and(|real| real.starts_with(fence));
            if is_link && !fence.is_none_or(leads_into) {
                let file = File::refused_link(text_of(&path));
                listing.entries.push(Listed { folders: names, root_depth, name, file });
                continue;
            }
            let kind = if is_link {
                fs::metadata(&path).map(|target| target.file_type())
            } else {
                found.file_type()
            };
            if kind.as_ref().is_ok_and(fs::FileType::is_dir) {
                names.push(name);
                inner.push(WalkedFolder { path, names, is_link });
                continue;
            }
            let entry = Listed { folders: names, root_depth, name, file: File::at(&path) };
            match kind {
                Ok(kind) if !kind.is_file() => listing
                    .passed_over
                    .push((entry, "a pipe or device is read only if it is named")),
                // A dangling link matters only if its name makes it part of a test.
                _ => listing.entries.push(entry),
            }
        }
        io::Result::Ok(())
    };
    if let Err(error) = add_all() {
        listing.errors.push((text_of(or_current(&folder.path)), error));
    }
    inner.sort_by(|a, b| a.path.cmp(&b.path));
    inner
}
