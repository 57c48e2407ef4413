//! Finds the students among the paths that a coach gives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use perfectplay_solver::text::printable;

use super::handed_in::{Finder, Item};
use super::languages::extension_of;
use super::main_file::{is_called_main, stem_of};
use super::{HandedIn, Languages};
use crate::files::{self, is_clutter, text_of};
use crate::{File, JudgeError};

/// A file of these kinds that lies among the students' is nobody's work. The first is no extension.
const DOCUMENTS: [&str; 17] = [
    "", "ans", "csv", "doc", "docx", "h", "htm", "html", "in", "json", "jsonl", "md", "out", "pdf",
    "toml", "txt", "xml",
];

#[derive(Default)]
pub(crate) struct Class {
    pub(crate) students: Vec<HandedIn>,
    /// The files that were taken for nobody's.
    pub(crate) documents: Vec<String>,
}

struct Search<'a> {
    finder: Finder<'a>,
    /// The command's other files, such as its tests, which may lie among the students'.
    set_aside: &'a [File],
    class: Class,
}

/// A folder or zip that is given alone is a class, unless it plainly is one program. Of several
/// paths, each is one student's.
pub(crate) fn students(
    paths: &[PathBuf],
    languages: &Languages,
    set_aside: &[File],
    max_zip_size: u64,
) -> Result<Class, JudgeError> {
    let finder = Finder { languages, max_zip_size };
    let mut search = Search { finder, set_aside, class: Class::default() };
    for path in paths {
        let added = fs::metadata(path).and_then(|_| match paths {
            [_] if path.is_dir() => search.add_folder(path),
            [_] if files::is_container(path) => search.add_zip(path),
            [_] => {
                search.class.students.push(finder.student_at(path));
                Ok(())
            }
            _ => {
                search.add_member(path);
                Ok(())
            }
        });
        added.map_err(|error| {
            JudgeError::Usage(format!("{}: {error}", printable(&text_of(path))))
        })?;
    }
    Ok(search.class)
}

impl HandedIn {
    /// The one program at `path`.
    pub(crate) fn at(path: &Path, languages: &Languages, max_zip_size: u64) -> Self {
        Finder { languages, max_zip_size }.student_at(path)
    }
}

impl Finder<'_> {
    fn student_at(self, path: &Path) -> HandedIn {
        let (origin, name) = (text_of(path), files::context_of(path).pop().unwrap_or_default());
        if path.is_dir() {
            return self.read(name, origin, self.list(path));
        }
        let item = Item { names: vec![name.clone()], file: File::at(path) };
        self.read(stem_of(&name), origin, fs::metadata(path).map(|_| vec![item]))
    }
}

/// Whether a folder with an entry of this name is likelier one program than a class.
fn suggests_one_program(name: &str) -> bool {
    name == "src" || is_called_main(name)
}

impl Search<'_> {
    fn is_document(&self, name: &str) -> bool {
        self.finder.languages.of(name).is_none() && DOCUMENTS.contains(&extension_of(name).as_str())
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let mut members = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = text_of(entry.file_name());
            if !is_clutter(&name) {
                members.push((name, entry.path()));
            }
        }
        members.sort_by(|a, b| natord::compare(&a.0, &b.0).then_with(|| a.cmp(b)));
        // Unpacking `class.zip` often gives `class/class`.
        if let [(name, inner)] = &members[..]
            && inner.is_dir()
            && files::context_of(folder).last() == Some(name)
        {
            return self.add_folder(inner);
        }
        if members.iter().any(|(name, _)| suggests_one_program(name))
            && let student @ HandedIn { source: Ok(_), .. } = self.finder.student_at(folder)
        {
            self.class.students.push(student);
            return Ok(());
        }
        for (_, path) in members {
            self.add_member(&path);
        }
        Ok(())
    }

    fn add_member(&mut self, path: &Path) {
        let file = File::at(path);
        if self.set_aside.iter().any(|other| other.is_same_as(&file)) {
            return;
        }
        if !path.is_dir() && self.is_document(file.name()) {
            self.class.documents.push(file.name().to_owned());
        } else {
            self.class.students.push(self.finder.student_at(path));
        }
    }

    fn add_zip(&mut self, zip: &Path) -> io::Result<()> {
        let mut items = self.finder.list(zip)?;
        let (mut origin, mut name) = (text_of(zip), stem_of(&text_of(zip)));
        loop {
            if items.iter().any(|item| suggests_one_program(&item.names[0]))
                && let student @ HandedIn { source: Ok(_), .. } =
                    self.finder.read(name, origin.clone(), Ok(items.clone()))
            {
                self.class.students.push(student);
                return Ok(());
            }
            let Some(first) = items.first() else { return Ok(()) };
            name = first.names[0].clone();
            if items.iter().any(|item| item.names.len() == 1 || item.names[0] != name) {
                break;
            }
            origin = format!("{origin}/{name}");
            for item in &mut items {
                item.names.remove(0);
            }
        }
        self.add_members_of_zip(&origin, items);
        Ok(())
    }

    fn add_members_of_zip(&mut self, origin: &str, items: Vec<Item>) {
        let mut members = BTreeMap::<String, Vec<Item>>::new();
        for item in items {
            members.entry(item.names[0].clone()).or_default().push(item);
        }
        let mut members = Vec::from_iter(members);
        members.sort_by(|a, b| natord::compare(&a.0, &b.0));
        for (member, mut items) in members {
            let origin = format!("{origin}/{member}");
            if items.iter().all(|item| item.names.len() > 1) {
                for item in &mut items {
                    item.names.remove(0);
                }
                self.class.students.push(self.finder.read(member, origin, Ok(items)));
            } else if self.is_document(&member) {
                self.class.documents.push(origin);
            } else {
                self.class.students.push(self.finder.read(stem_of(&member), origin, Ok(items)));
            }
        }
    }
}
