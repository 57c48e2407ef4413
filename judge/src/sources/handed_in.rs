//! Reads the program out of one submission: a file, a folder or a zip.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use bytesize::ByteSize;

use super::languages::{Languages, extension_of};
use super::main_file::{MainFiles, choose};
use super::place::{Lister, SourcePlace};
use super::source::{MOST_CODE_BYTES, SourceCode, SourceFile, stem_of};
use crate::files::{FileId, listed, refusal};
use crate::{File, Finding, Verdict};

/// How many zips may lie inside each other.
const ZIP_DEPTH: usize = 3;
const MOST_SOURCES: usize = 200;
const MOST_DATA_FILES: usize = 1_000;
const MOST_DATA_BYTES: u64 = 16 << 20;
/// Sources that may be the real program when the table of languages lacks them.
const OTHER_LANGUAGES: [&str; 17] = [
    "cs", "d", "dart", "fs", "go", "hs", "jl", "kt", "lua", "ml", "nim", "pas", "php", "rb",
    "scala", "swift", "ts",
];
pub(crate) const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "inl", "tpp"];
const TOOL_FOLDERS: [&str; 6] =
    ["CMakeFiles", "__pycache__", "node_modules", "site-packages", "target", "venv"];
/// Python's virtual environments may have any name, but all have this file.
pub(super) const ENVIRONMENT_FILE: &str = "pyvenv.cfg";

/// One submission.
pub(crate) struct HandedIn {
    pub(crate) name: String,
    /// Its path, for when names collide.
    pub(crate) origin: String,
    pub(crate) source: Result<SourceCode, Finding>,
    /// All that was looked at.
    pub(crate) files: Vec<File>,
    /// Whether it is a program that imports every other source in it.
    pub(super) uses_all_sources: bool,
}

/// Reads submissions.
pub(super) struct SubmissionReader<'a> {
    languages: &'a Languages,
    pub(super) lister: Lister,
    /// The tests and the rules, which are no part of a submission even if they lie in its folder.
    pub(super) jury_files: HashSet<FileId>,
}

impl HandedIn {
    /// The one program at `path`.
    pub(crate) fn at(path: &Path, languages: &Languages, max_zip_size: u64) -> Self {
        SubmissionReader::new(languages, max_zip_size).read(&SourcePlace::at(path))
    }

    /// The one program in `files`, each of which has its path below the program's folder.
    pub(crate) fn of_files(name: &str, files: Vec<(String, File)>, languages: &Languages) -> Self {
        let reader = SubmissionReader::new(languages, MOST_CODE_BYTES + MOST_DATA_BYTES);
        reader.read_files(name.to_owned(), name.to_owned(), Ok(files))
    }
}

impl<'a> SubmissionReader<'a> {
    pub(super) fn new(languages: &'a Languages, max_zip_size: u64) -> Self {
        Self { languages, lister: Lister::new(max_zip_size), jury_files: HashSet::new() }
    }

    /// Takes all of `place` for one submission.
    pub(super) fn read(&self, place: &SourcePlace) -> HandedIn {
        let mut files = place.files(&self.lister);
        if let (Ok(files), true) = (&mut files, place.is_folder()) {
            files.retain(|(_, file)| {
                file.identity().is_none_or(|id| !self.jury_files.contains(&id))
            });
        }
        let name = if place.is_folder() { place.name.clone() } else { stem_of(&place.name) };
        self.read_files(name, place.origin.clone(), files)
    }

    pub(super) fn read_files(
        &self,
        name: String,
        origin: String,
        listed: io::Result<Vec<(String, File)>>,
    ) -> HandedIn {
        let files = listed.iter().flatten().map(|(_, file)| file.clone()).collect();
        let unpacked = listed.and_then(|files| self.unpacked(files, ZIP_DEPTH));
        let program = unpacked
            .map_err(|error| format!("it cannot be read: {error}"))
            .and_then(|files| self.program_in(files))
            .map_err(|cause| Finding::new(Verdict::GraderError, cause).in_file(&origin));
        let uses_all_sources = matches!(program, Ok((_, true)));
        HandedIn { name, origin, source: program.map(|found| found.0), files, uses_all_sources }
    }

    pub(super) fn is_source(&self, path: &str) -> bool {
        self.languages.of(path).is_some() || OTHER_LANGUAGES.contains(&extension_of(path).as_str())
    }

    /// Leaves out the folders of tools, and replaces each zip that holds a source by its files.
    fn unpacked(
        &self,
        files: Vec<(String, File)>,
        depth: usize,
    ) -> io::Result<Vec<(String, File)>> {
        let environments = files.iter().filter_map(|(path, _)| path.strip_suffix(ENVIRONMENT_FILE));
        let environments = Vec::from_iter(environments.filter(|folder| folder.ends_with('/')));
        let mut unpacked = Vec::new();
        for (path, file) in &files {
            if path.rsplit('/').skip(1).any(is_tool_folder)
                || environments.iter().any(|folder| path.starts_with(folder))
            {
                continue;
            }
            if file.is_refused_link() {
                return Err(io::Error::other(format!("{path}: {}", refusal())));
            }
            if extension_of(path) == "zip" && depth > 0 {
                let inner = self.unpacked(self.lister.files_of_zip(file)?, depth - 1)?;
                if inner.iter().any(|(path, _)| self.is_source(path)) {
                    unpacked.extend(
                        inner.into_iter().map(|(name, file)| (format!("{path}/{name}"), file)),
                    );
                    continue;
                }
            }
            unpacked.push((path.clone(), file.clone()));
        }
        Ok(unpacked)
    }

    /// The program, and whether it imports every other source.
    fn program_in(&self, mut files: Vec<(String, File)>) -> Result<(SourceCode, bool), String> {
        let mut room = MOST_CODE_BYTES;
        let sources = take_code(&mut files, |path| self.is_source(path), &mut room)?;
        if sources.is_empty() {
            return Err(match &files[..] {
                [] => "it holds no source file".to_owned(),
                _ => no_language(&listed(files.iter().map(|(path, _)| path.as_str()))),
            });
        }
        let is_header = |path: &str| HEADERS.contains(&extension_of(path).as_str());
        let mut companions = take_code(&mut files, is_header, &mut room)?;
        let unclear = format!(
            "it is unclear which file is the program: {}; name it `main` and remove its drafts, or \
             grade it by its path",
            listed(sources.iter().map(|file| file.path.as_str()))
        );
        let MainFiles { used, linked, helpers } = choose(&sources, &companions).ok_or(&unclear)?;
        let main = &sources[used[0]].path;
        let language = self.languages.of(main).ok_or_else(|| no_language(main))?.clone();
        let is_of_language = |index: &usize| {
            self.languages.of(&sources[*index].path).is_some_and(|its| its.name == language.name)
        };
        if !used.iter().all(is_of_language) {
            return Err(unclear);
        }
        let uses_all = used.len() == sources.len();
        let (used_count, usual_count) =
            (used.len(), used.len() + linked.iter().filter(|index| is_of_language(index)).count());
        let compiled =
            Vec::from_iter(used.into_iter().chain(linked).chain(helpers).filter(is_of_language));
        let mut tries = vec![usual_count];
        tries
            .extend([compiled.len(), used_count].into_iter().filter(|&count| count != usual_count));
        let mut sources = Vec::from_iter(sources.into_iter().map(Some));
        let program = Vec::from_iter(compiled.iter().filter_map(|&index| sources[index].take()));

        let named = program.iter().chain(&companions).flat_map(SourceFile::quoted_names).collect();
        companions.extend(sources.into_iter().flatten());
        companions.extend(read_data(files, &named)?);
        Ok((
            unwrapped(SourceCode { language, files: program, tries, companions }, &named),
            uses_all,
        ))
    }
}

/// Reads the files that `is_wanted`, and removes them from `files`.
fn take_code(
    files: &mut Vec<(String, File)>,
    is_wanted: impl Fn(&str) -> bool,
    room: &mut u64,
) -> Result<Vec<SourceFile>, String> {
    let mut code = Vec::new();
    for (path, file) in files.extract_if(.., |(path, _)| is_wanted(path)) {
        let read =
            SourceFile::read(&path, &file, true, room)?.filter(|_| code.len() < MOST_SOURCES);
        code.push(read.ok_or_else(|| {
            let size = ByteSize(MOST_CODE_BYTES);
            format!(
                "a program may have {MOST_SOURCES} sources and as many headers, of {size} in all"
            )
        })?);
    }
    Ok(code)
}

/// Reads as many files as fit, the `named` ones first. The rest are most likely inputs that the
/// student has tried, or what a build has left.
fn read_data(
    mut files: Vec<(String, File)>,
    named: &HashSet<String>,
) -> Result<Vec<SourceFile>, String> {
    files.sort_by_cached_key(|(path, file)| (!is_named(path, named), file.size()));
    let (mut data, mut room) = (Vec::new(), MOST_DATA_BYTES);
    for (path, file) in files {
        let fits = data.len() < MOST_DATA_FILES && file.size().is_none_or(|size| size <= room);
        match if fits { SourceFile::read(&path, &file, false, &mut room)? } else { None } {
            Some(file) => data.push(file),
            None if is_named(&path, named) => {
                let size = ByteSize(MOST_DATA_BYTES);
                return Err(format!(
                    "the program names {path}, but may have only {MOST_DATA_FILES} data files, of \
                     {size} in all"
                ));
            }
            None => {}
        }
    }
    Ok(data)
}

/// Whether the code names the file, or a folder that it is in. Node reads `package.json` unasked.
fn is_named(path: &str, named: &HashSet<String>) -> bool {
    path.split('/').any(|name| named.contains(name) || name == "package.json")
}

/// Makes the program's folder the innermost that holds its sources and the files that they name.
fn unwrapped(mut source: SourceCode, named: &HashSet<String>) -> SourceCode {
    let main = source.files[0].path.clone();
    let needed = source.companions.iter().filter(|file| is_named(&file.path, named));
    let needed = Vec::from_iter(source.files.iter().chain(needed));
    let mut folders = main.rmatch_indices('/').map(|(end, _)| &main[..=end]);
    let folder = folders.find(|folder| needed.iter().all(|file| file.path.starts_with(folder)));
    let folder = folder.unwrap_or_default();
    source.companions.retain(|file| file.path.starts_with(folder));
    for file in source.files.iter_mut().chain(&mut source.companions) {
        file.path.drain(..folder.len());
    }
    source
}

/// Whether a tool fills such a folder with sources of its own.
pub(super) fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name) || name.starts_with("cmake-build-")
}

fn no_language(paths: &str) -> String {
    format!(
        "no language has the extension of {paths}; rename a source, add its language with \
         --languages, or give folders of outputs with --outputs"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listed_files_make_a_program_under_the_paths_that_they_are_given() {
        let folder = tempfile::tempdir().unwrap();
        let file = |(path, text): (&str, &[u8])| {
            let stored = folder.path().join(path.replace('/', "-"));
            std::fs::write(&stored, text).unwrap();
            (path.to_owned(), File::at(&stored))
        };
        let files = [("validate.cc", &b"int main() {}"[..]), ("data/table", b"\xff\xfe")].map(file);
        let handed_in = HandedIn::of_files("v", files.into(), &Languages::load(None).unwrap());
        let SourceCode { language, files, companions, .. } = handed_in.source.unwrap();
        assert_eq!((&language.name[..], &files[0].path[..]), ("cpp", "validate.cc"));
        assert_eq!(companions[0].path, "data/table");
        assert_eq!(companions[0].text, b"\xff\xfe");
    }
}
