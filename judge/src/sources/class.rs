//! Finds the submissions among the paths that a coach gives.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use perfectplay_problem::text::printable;

use super::exports::{exported, restore_names};
use super::handed_in::{ENVIRONMENT_FILE, HandedIn, SubmissionReader, is_tool_folder};
use super::languages::{Languages, extension_of};
use super::main_file::{imported_names, is_helper, is_main_name, may_run_alone};
use super::place::SourcePlace;
use super::source::stem_of;
use crate::files::{FileId, text_of};
use crate::{File, JudgeError, Test};

/// Files that Windows and Gradescope add to a folder, in lower case.
const SYSTEM_FILES: [&str; 3] = ["desktop.ini", "submission_metadata.yml", "thumbs.db"];
/// Extensions of what a compiler leaves beside a source. The first is no extension.
const COMPILED: [&str; 4] = ["", "class", "exe", "o"];
/// A zip can hold itself.
const MOST_WRAPPERS: usize = 8;

/// What the paths of sources stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// A folder or zip that is given alone is a class, unless it shows signs of being one program.
    /// Of several paths, each is one submission.
    ByConvention,
    /// Each folder or zip is a class.
    Class,
    /// Each path is one submission.
    Single,
}

/// The command's other paths, which may lie among the students'.
#[derive(Clone, Copy)]
pub struct OtherPaths<'a> {
    /// Those that it reads, such as its tests.
    pub read: &'a [File],
    /// Those that it writes, and may have written before.
    pub written: &'a [PathBuf],
}

struct ClassSearch<'a> {
    reader: SubmissionReader<'a>,
    grouping: Grouping,
    written: Vec<PathBuf>,
}

/// The submissions at `paths`. Those that cannot be graded are among them, with the reason.
pub(crate) fn students(
    paths: &[PathBuf],
    grouping: Grouping,
    languages: &Languages,
    others: OtherPaths,
    tests: &[Test],
    max_zip_size: u64,
) -> Result<Vec<HandedIn>, JudgeError> {
    let mut reader = SubmissionReader::new(languages, max_zip_size);
    let read = others.read.iter().chain(tests.iter().flat_map(Test::files)).filter_map(File::path);
    let metadata = read.flat_map(|path| [fs::metadata(path), fs::symlink_metadata(path)]).flatten();
    reader.jury_files.extend(metadata.map(|metadata| FileId::of(&metadata)));
    let written = others.written.iter().flat_map(fs::canonicalize).collect();
    let (search, mut students) = (ClassSearch { reader, grouping, written }, Vec::new());
    for path in paths {
        students.extend(search.students_at(path, paths.len() == 1).map_err(|error| {
            JudgeError::Usage(printable(&format!("{}: {error}", text_of(path))).into())
        })?);
    }
    Ok(students)
}

impl ClassSearch<'_> {
    fn students_at(&self, path: &Path, is_alone: bool) -> io::Result<Vec<HandedIn>> {
        fs::metadata(path)?;
        let place = SourcePlace::at(path);
        let may_be_class = match self.grouping {
            Grouping::ByConvention => is_alone,
            grouping => grouping == Grouping::Class,
        };
        // A shell's `class/*` brings along what a class folder would skip.
        if !is_alone && (self.is_ours(path) || self.is_junk(&place)) {
            Ok(Vec::new())
        } else if may_be_class && place.is_container() {
            self.students_in(&place, &place.origin, 0)
        } else {
            Ok(vec![self.reader.read(&place)])
        }
    }

    /// `typed` is the nearest path to `container` that the user can type.
    fn students_in(
        &self,
        container: &SourcePlace,
        typed: &str,
        depth: usize,
    ) -> io::Result<Vec<HandedIn>> {
        let entries = self.entries_of(container)?;
        if let [only] = &entries[..]
            && depth < MOST_WRAPPERS
            && self.is_wrapper(only)
        {
            let typed = if only.path().is_some() { &only.origin } else { typed };
            return self.students_in(only, typed, depth + 1);
        }
        let students = self.one_for_each(container, &entries);
        let is_export = entries.iter().any(|entry| exported(&entry.name).is_some());
        if self.grouping == Grouping::Class || is_export {
            return Ok(students);
        }
        let Some(sign) = self.sign_of_one_program(&entries, &students) else { return Ok(students) };
        let whole = self.reader.read(container);
        if whole.uses_all_sources {
            return Ok(vec![whole]);
        }
        let path = shlex::try_quote(typed).unwrap_or(typed.into());
        Err(io::Error::other(format!(
            "is this a class or one submission? {sign}, but the files are not one program; type \
             `--class {path}` to grade each entry, or `--single {path}` to grade them as one"
        )))
    }

    fn entries_of(&self, container: &SourcePlace) -> io::Result<Vec<SourcePlace>> {
        let mut entries = container.members(&self.reader.lister, |path| self.is_ours(path))?;
        let sources = entries.iter().filter(|entry| self.reader.is_source(&entry.name));
        let stems = HashSet::<String>::from_iter(sources.map(|entry| stem_of(&entry.name)));
        let is_compiled = |entry: &SourcePlace| {
            let is_binary = COMPILED.contains(&extension_of(&entry.name).as_str());
            is_binary && !entry.is_folder() && stems.contains(&stem_of(&entry.name))
        };
        entries.retain(|entry| !self.is_junk(entry) && !is_compiled(entry));
        Ok(entries)
    }

    /// Whether the only entry of a container holds more than one student's single file.
    fn is_wrapper(&self, only: &SourcePlace) -> bool {
        // Zipping a class adds a folder, but on disk the user could have named the inner one.
        let is_student = self.grouping == Grouping::Class && only.path().is_some();
        if !only.is_container()
            || is_student
            || only.name == "src"
            || exported(&only.name).is_some()
        {
            return false;
        }
        let entries = self.entries_of(only).unwrap_or_default();
        entries.len() > 1 || entries.iter().any(SourcePlace::is_container)
    }

    /// A submission for each entry, except that an export has one for each student.
    fn one_for_each(&self, class: &SourcePlace, entries: &[SourcePlace]) -> Vec<HandedIn> {
        let mut exports = HashMap::<&str, Vec<_>>::new();
        for (entry, name) in
            entries.iter().filter_map(|entry| Some((entry, exported(&entry.name)?)))
        {
            exports.entry(name.student).or_default().push((entry, name));
        }
        let read = |entry: &SourcePlace| {
            let Some(name) = exported(&entry.name) else { return Some(self.reader.read(entry)) };
            let parts = exports.remove(name.student)?;
            let gather = || {
                let (mut files, mut ids) = (Vec::new(), HashSet::new());
                for (part, name) in parts {
                    if self.reader.is_source(&part.name)
                        && name.file_id.is_some_and(|id| !ids.insert(id))
                    {
                        let cause = "its sources are named like one student's in a Canvas export, but share an id; rename them";
                        return Err(io::Error::other(cause));
                    }
                    for (path, file) in part.files(&self.reader.lister)? {
                        let path = match (name.own_name, part.is_folder()) {
                            ("", _) => path,
                            (folder, true) => format!("{folder}/{path}"),
                            (own_name, false) => own_name.to_owned(),
                        };
                        files.push((path, file));
                    }
                }
                if name.is_canvas {
                    restore_names(&mut files);
                }
                Ok(files)
            };
            let origin = format!("{}/{}", class.origin, name.student);
            Some(self.reader.read_files(name.student.to_owned(), origin, gather()))
        };
        entries.iter().filter_map(read).collect()
    }

    /// Why `entries`, each of which was read as one of `students`, may be parts of one program.
    fn sign_of_one_program(
        &self,
        entries: &[SourcePlace],
        students: &[HandedIn],
    ) -> Option<String> {
        entries.iter().zip(students).find_map(|(entry, student)| {
            let name = &entry.name;
            let is_source = !entry.is_container() && self.reader.is_source(name);
            if name == "src" || (is_source && (is_main_name(name) || is_helper(name))) {
                return Some(format!("{name} is named like a part of a project"));
            }
            let file = &student.source.as_ref().ok().filter(|_| is_source)?.files[0];
            let (imported, quoted) = (imported_names(file), file.quoted_names());
            // A student's source may name a classmate's, and that makes no project of them.
            let is_program = |other: &HandedIn| {
                other.source.as_ref().is_ok_and(|source| may_run_alone(&source.files[0]))
            };
            let is_used = |(other, read): &(&SourcePlace, &HandedIn)| match self
                .reader
                .is_source(&other.name)
                || other.is_container()
            {
                true => {
                    imported.contains(&stem_of(&other.name))
                        && stem_of(&other.name) != stem_of(name)
                        && !is_program(read)
                }
                false => other.name.contains('.') && quoted.contains(&other.name),
            };
            Some(format!("{name} uses {}", entries.iter().zip(students).find(is_used)?.0.name))
        })
    }

    /// Whether the command reads this path for its own ends, or writes it and it has no source.
    fn is_ours(&self, path: &Path) -> bool {
        let Ok(metadata) = fs::symlink_metadata(path) else { return false };
        let is_written = |real: PathBuf| self.written.iter().any(|out| out.starts_with(&real));
        let has_source = || {
            let files = SourcePlace::at(path).files(&self.reader.lister).unwrap_or_default();
            files.iter().any(|(path, _)| self.reader.is_source(path) || extension_of(path) == "zip")
        };
        self.reader.jury_files.contains(&FileId::of(&metadata))
            || !metadata.is_symlink() && path.canonicalize().is_ok_and(is_written) && !has_source()
    }

    /// Whether an entry is known to be nobody's work. Polygon describes solutions in `.desc` files.
    fn is_junk(&self, entry: &SourcePlace) -> bool {
        let name = entry.name.to_lowercase();
        if entry.is_folder() {
            // A student may have made a virtual environment right in the project's folder.
            let is_environment = entry.has_file(ENVIRONMENT_FILE) && name.contains("env");
            return is_tool_folder(&entry.name) || is_environment;
        }
        SYSTEM_FILES.contains(&name.as_str())
            || (stem_of(&name) == "readme" && !self.reader.is_source(&name))
            || name.ends_with(".desc")
    }
}
