//! Reads the program out of what one student has handed in: a file, a folder or a zip.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::found::Found;
use super::languages::{Language, Languages, extension_of};
use super::main_file::program_among;
use super::place::{Item, Lister, Place};
use crate::files;
use crate::{File, Finding, Verdict};

/// How many zips may lie inside each other.
const ZIP_DEPTH: usize = 3;
/// Sources that may be the real program when the table of languages lacks them.
const OTHER_LANGUAGES: [&str; 17] = [
    "cs", "d", "dart", "fs", "go", "hs", "jl", "kt", "lua", "ml", "nim", "pas", "php", "rb",
    "scala", "swift", "ts",
];
const TOOL_FOLDERS: [&str; 6] =
    ["CMakeFiles", "__pycache__", "node_modules", "site-packages", "target", "venv"];
/// Python's virtual environments may have any name, but all have this file.
pub(super) const ENVIRONMENT_FILE: &str = "pyvenv.cfg";

/// One student's work.
pub(crate) struct HandedIn {
    pub(crate) name: String,
    /// Its path, for when names collide.
    pub(crate) origin: String,
    pub(crate) source: Result<Source, Finding>,
    /// Whether it has any source.
    pub(super) has_code: bool,
    /// All that was looked at.
    pub(crate) files: Vec<File>,
}

/// A program's files, in memory.
pub(crate) struct Source {
    pub(crate) language: Arc<Language>,
    /// Those of its language, the main one first.
    pub(super) files: Vec<SourceFile>,
    /// The other files that its text names, such as headers and tables.
    pub(super) companions: Vec<SourceFile>,
    /// The folder around all those files, which is left out of their paths.
    pub(super) wrapper: String,
}

pub(super) struct SourceFile {
    /// Below the student's folder.
    pub(super) path: String,
    pub(super) text: Vec<u8>,
}

/// Finds and reads sources.
pub(super) struct Finder<'a> {
    pub(super) languages: &'a Languages,
    pub(super) lister: Lister,
}

impl HandedIn {
    /// The one program at `path`.
    pub(crate) fn at(path: &Path, languages: &Languages, max_zip_size: u64) -> Self {
        Finder { languages, lister: Lister::new(max_zip_size) }.read(&Place::at(path))
    }
}

impl Source {
    /// The first name on the path of each of its files, the main file's first.
    pub(super) fn top_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().chain(&self.companions).map(|file| {
            let path = if self.wrapper.is_empty() { &file.path } else { &self.wrapper };
            path.split('/').next().unwrap_or_default()
        })
    }
}

impl Finder<'_> {
    /// Takes all of `place` for one student's.
    pub(super) fn read(&self, place: &Place) -> HandedIn {
        let items = place.items(&self.lister);
        let files = items.iter().flatten().filter_map(|item| item.file.clone()).collect();
        let mut found = Found::default();
        let collected = items.and_then(|items| self.collect(&items, "", 0, &mut found));
        let has_code = !found.sources.is_empty();
        let source = collected.map_err(unreadable).and_then(|()| self.source_of(found));
        let origin = place.origin.clone();
        let fault = |cause| Finding::new(Verdict::GraderError, cause).in_file(&origin);
        HandedIn { name: place.owner(), source: source.map_err(fault), origin, has_code, files }
    }

    fn collect(
        &self,
        items: &[Item],
        prefix: &str,
        depth: usize,
        found: &mut Found,
    ) -> io::Result<()> {
        let environments =
            items.iter().filter_map(|item| item.names.strip_suffix(&[ENVIRONMENT_FILE.to_owned()]));
        let environments = Vec::from_iter(environments.filter(|folder| !folder.is_empty()));
        for Item { names, file } in items {
            let Some(file) = file else { continue };
            if names.iter().rev().skip(1).any(|folder| is_tool_folder(folder))
                || environments.iter().any(|folder| names.starts_with(folder))
            {
                continue;
            }
            let path = format!("{prefix}{}", names.join("/"));
            if self.languages.of(&path).is_some() {
                found.add_source(path, file)?;
            } else if extension_of(&path) == "zip" && depth < ZIP_DEPTH {
                self.collect(
                    &self.lister.items_of_zip(file)?,
                    &format!("{path}/"),
                    depth + 1,
                    found,
                )?;
            } else {
                found.others.push((path, file.clone()));
            }
        }
        Ok(())
    }

    fn source_of(&self, mut found: Found) -> Result<Source, String> {
        let companions = found.read_companions().map_err(unreadable)?;
        let Found { sources, others, .. } = found;
        let others = others.iter().map(|(path, _)| path);
        let language_of = |file: &SourceFile| self.languages.of(&file.path);
        let Some(language) = sources.first().and_then(language_of).cloned() else {
            return Err(match others.len() {
                0 => "it holds no source file".to_owned(),
                _ => format!(
                    "no language has the extension of {}; --languages adds one, and --outputs \
                     takes folders of outputs",
                    some_of(others)
                ),
            });
        };
        let foreign = others.filter(|path| OTHER_LANGUAGES.contains(&&extension_of(path)[..]));
        let candidates = Vec::from_iter(sources.iter().map(|file| &file.path).chain(foreign));
        let is_one_language = candidates
            .iter()
            .all(|path| self.languages.of(path).is_some_and(|other| other.name == language.name));
        let unclear = format!(
            "it is unclear which file is the program: {}; keep one, or name the one to grade",
            some_of(candidates.into_iter())
        );
        if !is_one_language {
            return Err(unclear);
        }
        let files = program_among(sources, &companions).ok_or(unclear)?;
        Ok(unwrapped(Source { language, files, companions, wrapper: String::new() }))
    }
}

/// The compiler's messages need not name the folders around the program.
fn unwrapped(mut source: Source) -> Source {
    let main = &source.files[0].path;
    let holds_all = |folder: &&str| {
        source.files.iter().chain(&source.companions).all(|file| file.path.starts_with(folder))
    };
    let mut folders = main.rmatch_indices('/').map(|(end, _)| &main[..=end]);
    source.wrapper = folders.find(holds_all).unwrap_or_default().to_owned();
    for file in source.files.iter_mut().chain(&mut source.companions) {
        file.path.drain(..source.wrapper.len());
    }
    source
}

/// Whether a tool fills such a folder with sources of its own.
pub(super) fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name) || name.starts_with("cmake-build-")
}

fn unreadable(error: io::Error) -> String {
    format!("it cannot be read: {error}")
}

fn some_of<'a>(paths: impl ExactSizeIterator<Item = &'a String>) -> String {
    files::listed(paths.map(String::as_str))
}
