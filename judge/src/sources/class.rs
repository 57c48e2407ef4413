//! Finds the students among the paths that a coach gives.

use std::path::{Path, PathBuf};
use std::{fs, io};

use perfectplay_solver::text::printable;

use super::handed_in::{ENVIRONMENT_FILE, Finder, is_tool_folder};
use super::languages::extension_of;
use super::main_file::stem_of;
use super::place::{Lister, Place};
use super::{HandedIn, Languages, canvas};
use crate::files::text_of;
use crate::{File, JudgeError};

/// A file of these kinds that lies among the students' is nobody's work. The first is no extension.
const DOCUMENTS: [&str; 31] = [
    "", "ans", "class", "csv", "db", "doc", "docx", "exe", "htm", "html", "iml", "in", "ini",
    "jpg", "json", "jsonl", "lock", "log", "md", "o", "ods", "out", "pdf", "png", "toml", "txt",
    "xls", "xlsx", "xml", "yaml", "yml",
];
/// Folders that a project fills when it is built.
const BUILD_FOLDERS: [&str; 3] = ["bin", "build", "out"];
/// Links can make a folder hold itself.
const MOST_WRAPPERS: usize = 8;

#[derive(Default)]
pub(crate) struct Class {
    pub(crate) students: Vec<HandedIn>,
    /// The files that were taken for nobody's.
    pub(crate) documents: Vec<String>,
}

/// The command's other paths, which may lie among the students'.
#[derive(Clone, Copy)]
pub struct OtherPaths<'a> {
    /// Those that it reads, such as its tests.
    pub read: &'a [File],
    /// Those that it writes, and may have written before.
    pub written: &'a [PathBuf],
}

struct Search<'a> {
    finder: Finder<'a>,
    others: OtherPaths<'a>,
    class: Class,
}

/// A folder or zip that is given alone is a class, unless it plainly is one program. Of several
/// paths, each is one student's.
pub(crate) fn students(
    paths: &[PathBuf],
    languages: &Languages,
    others: OtherPaths,
    max_zip_size: u64,
) -> Result<Class, JudgeError> {
    let finder = Finder { languages, lister: Lister::new(max_zip_size) };
    let mut search = Search { finder, others, class: Class::default() };
    for path in paths {
        search.add_path(path, paths.len() == 1).map_err(|error| {
            JudgeError::Usage(format!("{}: {error}", printable(&text_of(path))))
        })?;
    }
    Ok(search.class)
}

impl Search<'_> {
    fn add_path(&mut self, path: &Path, is_alone: bool) -> io::Result<()> {
        fs::metadata(path)?;
        let place = Place::at(path);
        if is_alone && place.is_container() {
            return self.add_container(&place, 0);
        }
        if is_alone || self.is_work(&place) {
            self.add_student(&place);
        } else {
            self.note_document(&place);
        }
        Ok(())
    }

    fn add_container(&mut self, container: &Place, depth: usize) -> io::Result<()> {
        let members = container.members(&self.finder.lister)?;
        let (work, documents): (Vec<Place>, Vec<Place>) =
            members.into_iter().partition(|member| self.is_work(member));
        if let Some(student) = self.as_one_program(container, &work) {
            self.class.students.push(student);
            return Ok(());
        }
        for document in &documents {
            self.note_document(document);
        }
        match &work[..] {
            [only] if depth < MOST_WRAPPERS && self.is_wrapper(only) => {
                self.add_container(only, depth + 1)?
            }
            all => {
                let student = |place: &Place| Some(canvas::split_name(&place.name)?.0.to_owned());
                for files in all.chunk_by(|a, b| student(a).is_some() && student(a) == student(b)) {
                    self.add_loose_files(container, files);
                }
            }
        }
        Ok(())
    }

    /// Files whose names say that one student has handed them in get one row if they are one program.
    fn add_loose_files(&mut self, container: &Place, files: &[Place]) {
        if let [first, _, ..] = files
            && let Some((name, _)) = canvas::split_name(&first.name)
        {
            let named =
                files.iter().filter_map(|file| Some((canvas::split_name(&file.name)?.1, file)));
            let student = self.finder.read(&container.folder_of(name, named));
            if student.source.as_ref().is_ok_and(|source| source.top_names().count() == files.len())
            {
                self.class.students.push(student);
                return;
            }
        }
        for file in files {
            self.add_student(file);
        }
    }

    /// Whether the only thing in a class folder holds more than one student's single file.
    fn is_wrapper(&self, place: &Place) -> bool {
        if !place.is_container() {
            return false;
        }
        let Ok(mut members) = place.members(&self.finder.lister) else { return false };
        members.retain(|member| self.is_work(member));
        members.len() > 1 || members.iter().any(Place::is_container)
    }

    /// A container is one program if that uses all the `work` in it, and is more than a file that
    /// may be named after a student.
    fn as_one_program(&self, container: &Place, work: &[Place]) -> Option<HandedIn> {
        // Any other folder that has the main file may be named after a student too.
        let may_hold_main = |member: &Place| member.name == "src" || !member.is_container();
        let is_built = |member: &Place| BUILD_FOLDERS.contains(&member.name.as_str());
        let is_project = match work {
            [only] => only.name == "src" || stem_of(&only.name).eq_ignore_ascii_case("main"),
            _ => work.iter().any(|member| may_hold_main(member) || is_built(member)),
        };
        if !is_project {
            return None;
        }
        let student = self.finder.read(container);
        let used = Vec::from_iter(student.source.as_ref().ok()?.top_names());
        let is_part = |member: &Place| {
            used.contains(&member.name.as_str())
                && (member.name != used[0] || may_hold_main(member))
        };
        if work.iter().all(|member| is_part(member) || is_built(member)) {
            Some(student)
        } else {
            None
        }
    }

    fn is_ours(&self, place: &Place) -> bool {
        let Some(path) = place.path() else { return false };
        if self.others.read.iter().any(|other| other.is_same_as(&File::at(path))) {
            return true;
        }
        let Ok(real) = path.canonicalize() else { return false };
        let holds = |written: &PathBuf| {
            written.canonicalize().is_ok_and(|written| written.starts_with(&real))
        };
        self.others.written.iter().any(holds) && !self.finder.read(place).has_code
    }

    /// `main.py.txt` is somebody's work, although it cannot be graded.
    fn is_work(&self, place: &Place) -> bool {
        let languages = self.finder.languages;
        let is_document = !place.is_container()
            && DOCUMENTS.contains(&extension_of(&place.name).as_str())
            && languages.of(&place.name).or(languages.of(&stem_of(&place.name))).is_none();
        let is_a_tools = is_tool_folder(&place.name) || place.has_file(ENVIRONMENT_FILE);
        !is_document && !is_a_tools && !self.is_ours(place)
    }

    fn note_document(&mut self, place: &Place) {
        if !self.is_ours(place) {
            self.class.documents.push(place.origin.clone());
        }
    }

    fn add_student(&mut self, place: &Place) {
        self.class.students.push(self.finder.read(place));
    }
}
