//! A file or folder among what was handed in, the same on disk and in a zip.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::{NamedTempFile, TempPath};

use super::languages::extension_of;
use super::main_file::stem_of;
use crate::File;
use crate::files::{self, Listed, Listing, is_clutter, scratch_error, text_of};

pub(super) struct Place {
    /// Its last name.
    pub(super) name: String,
    /// Its path, as the user would write it.
    pub(super) origin: String,
    content: Content,
}

enum Content {
    OnDisk(PathBuf),
    ZippedFile(File),
    /// One in a zip, or one that is made up of loose files.
    Folder(Vec<Item>),
}

/// A file or an empty folder, with the names that lead to it from some place.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) names: Vec<String>,
    pub(super) file: Option<File>,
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

    pub(super) fn items_of_zip(&self, zip: &File) -> io::Result<Vec<Item>> {
        if let Some(path) = zip.path() {
            return self.items_at(path);
        }
        let mut copy = NamedTempFile::new().map_err(scratch_error)?;
        zip.read(|content| io::copy(content, &mut copy))??;
        let items = self.items_at(copy.path());
        self.copies.borrow_mut().push(copy.into_temp_path());
        items
    }

    /// It fails if a part cannot be listed, since the program may be there.
    fn items_at(&self, path: &Path) -> io::Result<Vec<Item>> {
        let Listing { entries, zipped_folders, errors, .. } =
            files::list(path, self.max_zip_size, |_, _| ());
        if let Some((_, error)) = errors.into_iter().next() {
            return Err(error);
        }
        let of_file = |entry: Listed| Item {
            names: [&entry.folders[entry.root_depth..], &[entry.name]].concat(),
            file: Some(entry.file),
        };
        let folders =
            zipped_folders.into_iter().filter(|names| !names.iter().any(|name| is_clutter(name)));
        Ok(entries
            .into_iter()
            .map(of_file)
            .chain(folders.map(|names| Item { names, file: None }))
            .collect())
    }
}

impl Place {
    pub(super) fn at(path: &Path) -> Self {
        let name = files::context_of(path).pop().unwrap_or_default();
        Self { name, origin: text_of(path), content: Content::OnDisk(path.to_owned()) }
    }

    /// A made-up folder in this container, which has `files` under new names.
    pub(super) fn folder_of<'a>(
        &self,
        name: &str,
        files: impl Iterator<Item = (&'a str, &'a Self)>,
    ) -> Self {
        let items =
            files.map(|(name, place)| Item { names: vec![name.to_owned()], file: place.file() });
        let origin = format!("{}/{name}", self.origin);
        Self { name: name.to_owned(), origin, content: Content::Folder(items.collect()) }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.content {
            Content::OnDisk(path) => Some(path),
            _ => None,
        }
    }

    /// Nothing for a folder.
    fn file(&self) -> Option<File> {
        match &self.content {
            Content::OnDisk(path) if !path.is_dir() => Some(File::at(path)),
            Content::ZippedFile(file) => Some(file.clone()),
            _ => None,
        }
    }

    pub(super) fn is_container(&self) -> bool {
        self.file().is_none() || extension_of(&self.name) == "zip"
    }

    /// Whether it is a folder with this file at its top.
    pub(super) fn has_file(&self, name: &str) -> bool {
        match &self.content {
            Content::OnDisk(path) => path.join(name).is_file(),
            Content::Folder(items) => items.iter().any(|item| item.names == [name]),
            Content::ZippedFile(_) => false,
        }
    }

    /// The name of whoever has handed it in.
    pub(super) fn owner(&self) -> String {
        if self.file().is_some() { stem_of(&self.name) } else { self.name.clone() }
    }

    /// All the files under a folder, or else the file itself.
    pub(super) fn items(&self, lister: &Lister) -> io::Result<Vec<Item>> {
        if let Some(path) = self.path() {
            fs::metadata(path)?;
        }
        match (&self.content, self.file()) {
            (Content::Folder(items), _) => Ok(items.clone()),
            (Content::OnDisk(path), None) => lister.items_at(path),
            (_, file) => Ok(vec![Item { names: vec![self.name.clone()], file }]),
        }
    }

    /// What lies at the top of a container, in natural order.
    pub(super) fn members(&self, lister: &Lister) -> io::Result<Vec<Self>> {
        let mut members = match (self.file(), self.path()) {
            (Some(zip), _) => self.zipped_members(lister.items_of_zip(&zip)?),
            (None, Some(folder)) => {
                let members = fs::read_dir(folder)?.map(|entry| Ok(Self::at(&entry?.path())));
                members.collect::<io::Result<_>>()?
            }
            (None, None) => self.zipped_members(self.items(lister)?),
        };
        members.retain(|member| !is_clutter(&member.name));
        members.sort_by(|a, b| natord::compare(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
        Ok(members)
    }

    fn zipped_members(&self, items: Vec<Item>) -> Vec<Self> {
        let (mut contents, mut folders) = (Vec::new(), BTreeMap::<String, Vec<Item>>::new());
        for Item { mut names, file } in items.into_iter().filter(|item| !item.names.is_empty()) {
            let name = names.remove(0);
            match file {
                Some(file) if names.is_empty() => contents.push((name, Content::ZippedFile(file))),
                file => folders.entry(name).or_default().push(Item { names, file }),
            }
        }
        contents.extend(folders.into_iter().map(|(name, items)| (name, Content::Folder(items))));
        let member =
            |(name, content)| Self { origin: format!("{}/{name}", self.origin), name, content };
        contents.into_iter().map(member).collect()
    }
}
