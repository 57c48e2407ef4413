//! A file or folder among what was handed in, the same on disk and in a zip.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::{NamedTempFile, TempPath};

use super::languages::extension_of;
use crate::File;
use crate::files::{self, Listed, Listing, is_clutter, scratch_error, text_of};

pub(super) struct SourcePlace {
    /// Its last name.
    pub(super) name: String,
    /// Its path, as the user would write it.
    pub(super) origin: String,
    content: PlaceContent,
}

enum PlaceContent {
    File(File),
    Folder(PathBuf),
    /// The files under it, and the paths of the folders, some of which may be empty.
    ZippedFolder(Vec<Listed>, Vec<Vec<String>>),
}

/// Lists folders and zips.
pub(super) struct Lister {
    max_zip_size: u64,
    /// A zip is read from its end, so one that lies in another must be copied out.
    copies: RefCell<Vec<TempPath>>,
}

impl Lister {
    pub(super) fn new(max_zip_size: u64) -> Self {
        Self { max_zip_size, copies: RefCell::default() }
    }

    /// The files of a zip, with their paths in it.
    pub(super) fn files_of_zip(&self, zip: &File) -> io::Result<Vec<(String, File)>> {
        Ok(with_paths(&self.list_zip(zip)?.entries))
    }

    fn list_zip(&self, zip: &File) -> io::Result<Listing> {
        if let Some(path) = zip.path() {
            return self.list(path);
        }
        let mut copy = NamedTempFile::new().map_err(scratch_error)?;
        zip.read(|content| io::copy(content, &mut copy))??;
        let listing = self.list(copy.path());
        self.copies.borrow_mut().push(copy.into_temp_path());
        listing
    }

    /// It fails if a part cannot be listed, since the program may be there.
    fn list(&self, path: &Path) -> io::Result<Listing> {
        let mut listing = files::list_submission(path, self.max_zip_size, |_, _| ());
        listing.errors.pop().map_or(Ok(listing), |(_, error)| Err(error))
    }
}

fn with_paths(entries: &[Listed]) -> Vec<(String, File)> {
    let with_path = |entry: &Listed| (Vec::from_iter(entry.names()).join("/"), entry.file.clone());
    entries.iter().map(with_path).collect()
}

impl SourcePlace {
    /// A path that the user gave, which may be a link.
    pub(super) fn at(path: &Path) -> Self {
        let content = match path.is_dir() {
            true => PlaceContent::Folder(path.to_owned()),
            false => PlaceContent::File(File::at(path)),
        };
        let name = files::context_of(path).pop().unwrap_or_default();
        Self { name, origin: text_of(path), content }
    }

    /// Where it is on disk, unless it is in a zip.
    pub(super) fn path(&self) -> Option<&Path> {
        match &self.content {
            PlaceContent::File(file) => file.path(),
            PlaceContent::Folder(path) => Some(path),
            PlaceContent::ZippedFolder(..) => None,
        }
    }

    pub(super) fn is_folder(&self) -> bool {
        !matches!(self.content, PlaceContent::File(_))
    }

    pub(super) fn is_container(&self) -> bool {
        match &self.content {
            PlaceContent::File(file) => {
                extension_of(&self.name) == "zip" && !file.is_refused_link()
            }
            _ => true,
        }
    }

    /// Whether it is a folder with this file at its top.
    pub(super) fn has_file(&self, name: &str) -> bool {
        match &self.content {
            PlaceContent::File(_) => false,
            PlaceContent::Folder(path) => path.join(name).symlink_metadata().is_ok(),
            PlaceContent::ZippedFolder(entries, _) => {
                entries.iter().any(|entry| entry.names().eq([name]))
            }
        }
    }

    /// All the files under a folder, or else the file itself, each with its path.
    pub(super) fn files(&self, lister: &Lister) -> io::Result<Vec<(String, File)>> {
        if let Some(path) = self.path() {
            fs::metadata(path)?;
        }
        Ok(match &self.content {
            PlaceContent::File(file) => vec![(self.name.clone(), file.clone())],
            PlaceContent::Folder(path) => with_paths(&lister.list(path)?.entries),
            PlaceContent::ZippedFolder(entries, _) => with_paths(entries),
        })
    }

    /// What lies at the top of a container, in natural order. A link there is refused, since it
    /// would give one student another's work. `is_skipped` is asked about each path on disk.
    pub(super) fn members(
        &self,
        lister: &Lister,
        is_skipped: impl Fn(&Path) -> bool,
    ) -> io::Result<Vec<Self>> {
        let mut members = Vec::new();
        match &self.content {
            PlaceContent::File(zip) => {
                let Listing { entries, zipped_folders, .. } = lister.list_zip(zip)?;
                members = self.zipped_members(&entries, &zipped_folders);
            }
            PlaceContent::ZippedFolder(files, folders) => {
                members = self.zipped_members(files, folders)
            }
            PlaceContent::Folder(folder) => {
                for entry in fs::read_dir(folder)? {
                    let path = entry?.path();
                    let mut member = Self::at(&path);
                    if path.is_symlink() {
                        member.content = PlaceContent::File(File::refused_link(text_of(&path)));
                    }
                    members.extend((!is_skipped(&path)).then_some(member));
                }
            }
        }
        members.retain(|member| !is_clutter(&member.name));
        members.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
        Ok(members)
    }

    fn zipped_members(&self, entries: &[Listed], folders: &[Vec<String>]) -> Vec<Self> {
        let (mut contents, mut inner) = (Vec::new(), BTreeMap::<&str, (Vec<_>, Vec<_>)>::new());
        for entry in entries {
            let descended = entry.clone().descended();
            match entry.folders.get(entry.root_depth) {
                Some(folder) => inner.entry(folder).or_default().0.push(descended),
                None => contents.push((&entry.name[..], PlaceContent::File(descended.file))),
            }
        }
        for (folder, rest) in folders.iter().filter_map(|names| names.split_first()) {
            inner.entry(folder).or_default().1.push(rest.to_vec());
        }
        for (name, (entries, folders)) in inner {
            contents.push((name, PlaceContent::ZippedFolder(entries, folders)));
        }
        let member = |(name, content): (&str, _)| Self {
            name: name.to_owned(),
            origin: format!("{}/{name}", self.origin),
            content,
        };
        contents.into_iter().map(member).collect()
    }
}
