//! Lists folders, following links.

use std::path::{self, Component, Path};

use walkdir::WalkDir;

use super::{Entry, File, Listing, is_clutter};

/// The names in a folder's full path: given `.` or `group1`, a layout depends on what is above.
pub(crate) fn context_of(folder: &Path) -> Vec<String> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let goes_up = folder.components().any(|part| part == Component::ParentDir);
    let full = if goes_up { folder.canonicalize() } else { path::absolute(folder) };
    names_in(full.as_deref().unwrap_or(folder))
}

fn names_in(path: &Path) -> Vec<String> {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    names.map(|name| name.as_os_str().to_string_lossy().into_owned()).collect()
}

pub(super) fn list(root: &Path, depth: usize) -> Listing {
    let (context, mut listing) = (context_of(root), Listing::default());
    // The empty path stands for the current folder, without `./` in front of every name.
    let start = if root.as_os_str().is_empty() { Path::new(".") } else { root };
    let walk = WalkDir::new(start).follow_links(true).max_depth(depth).into_iter();
    for found in walk.filter_entry(|entry| {
        entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy())
    }) {
        let path = match found {
            Ok(entry) if entry.file_type().is_file() => entry.into_path(),
            Ok(_) => continue,
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().unwrap_or(start).to_owned() {
                // A dangling link matters only if its name makes it part of a test.
                path if path.is_symlink() && !path.exists() => path,
                path => {
                    let name = path.to_string_lossy().into_owned();
                    listing.errors.extend(error.into_io_error().map(|error| (name, error)));
                    continue;
                }
            },
        };
        let inner = path.strip_prefix(start).unwrap_or(&path);
        let mut folders = [context.clone(), names_in(inner)].concat();
        let name = folders.pop().filter(|name| !is_clutter(name));
        listing.entries.extend(name.map(|name| Entry {
            folders,
            name,
            file: File::at(&root.join(inner)),
        }));
    }
    listing
}

/// The files of `folder`, with those where a layout may keep their other halves.
pub(crate) fn list_neighbours(folder: &Path) -> Vec<Entry> {
    let twins = [("in", "out"), ("out", "in"), ("input", "output"), ("output", "input")];
    [list(folder, 1).entries, list_twin(folder, &twins)].concat()
}

/// If `folder` has the first name of a pair, the files of the folder beside it with the second.
pub(crate) fn list_twin(folder: &Path, twins: &[(&str, &str)]) -> Vec<Entry> {
    let mut context = context_of(folder);
    let name = context.pop().unwrap_or_default();
    let Some(&(_, twin)) = twins.iter().find(|pair| name.eq_ignore_ascii_case(pair.0)) else {
        return Vec::new();
    };
    let parent =
        if folder.file_name().is_some() { folder.with_file_name("") } else { folder.join("..") };
    context.push(twin.to_owned());
    let entries = list(&parent.join(twin), 1).entries.into_iter();
    entries.map(|entry| Entry { folders: context.clone(), ..entry }).collect()
}
