//! Reads the program out of what one student has handed in: a file, a folder or a zip.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bytesize::ByteSize;
use perfectplay_solver::text::decoded;

use super::languages::{Language, Languages, extension_of};
use super::main_file::program_among;
use super::place::{Item, Lister, Place};
use crate::files;
use crate::{File, Finding, Verdict};

/// The most that one student's sources and headers may have together.
const MOST_BYTES: u64 = 8 << 20;
const MOST_SOURCES: usize = 200;
/// How many zips may lie inside each other.
const ZIP_DEPTH: usize = 3;
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// Folders that tools fill with sources of their own.
pub(super) const TOOL_FOLDERS: [&str; 6] =
    ["CMakeFiles", "__pycache__", "node_modules", "site-packages", "target", "venv"];

/// One student's work.
pub(crate) struct HandedIn {
    pub(crate) name: String,
    /// Its path, for when names collide.
    pub(crate) origin: String,
    pub(crate) source: Result<Source, Finding>,
    /// Whether it has any source or header.
    pub(super) has_code: bool,
    /// All that was looked at.
    pub(crate) files: Vec<File>,
}

/// A program's files, in memory.
pub(crate) struct Source {
    pub(crate) language: Arc<Language>,
    /// Those of its language, the main one first.
    pub(super) files: Vec<SourceFile>,
    pub(super) headers: Vec<SourceFile>,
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

/// What has been found so far among one student's files.
#[derive(Default)]
struct Found {
    sources: Vec<SourceFile>,
    headers: Vec<SourceFile>,
    others: Vec<String>,
    bytes: u64,
}

impl HandedIn {
    /// The one program at `path`.
    pub(crate) fn at(path: &Path, languages: &Languages, max_zip_size: u64) -> Self {
        Finder { languages, lister: Lister::new(max_zip_size) }.read(&Place::at(path))
    }
}

impl Finder<'_> {
    /// Takes all of `place` for one student's.
    pub(super) fn read(&self, place: &Place) -> HandedIn {
        let items = place.items(&self.lister);
        let files = items.iter().flatten().filter_map(|item| item.file.clone()).collect();
        let mut found = Found::default();
        let collected = items.and_then(|items| self.collect(&items, "", 0, &mut found));
        let has_code = !found.sources.is_empty() || !found.headers.is_empty();
        let source = match collected {
            Ok(()) => self.source_of(found),
            Err(error) => Err(format!("it cannot be read: {error}")),
        };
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
        // Python's virtual environments may have any name.
        let environments =
            items.iter().filter_map(|item| item.names.strip_suffix(&["pyvenv.cfg".to_owned()]));
        let environments = Vec::from_iter(environments.filter(|folder| !folder.is_empty()));
        for Item { names, file } in items {
            let Some(file) = file else { continue };
            if names.iter().rev().skip(1).any(|folder| TOOL_FOLDERS.contains(&folder.as_str()))
                || environments.iter().any(|folder| names.starts_with(folder))
            {
                continue;
            }
            let path = format!("{prefix}{}", names.join("/"));
            let extension = extension_of(&path);
            if self.languages.of(&path).is_some() {
                let source = found.read(path, file)?;
                found.sources.push(source);
            } else if HEADERS.contains(&extension.as_str()) {
                let header = found.read(path, file)?;
                found.headers.push(header);
            } else if extension == "zip" && depth < ZIP_DEPTH {
                self.collect(
                    &self.lister.items_of_zip(file)?,
                    &format!("{path}/"),
                    depth + 1,
                    found,
                )?;
            } else {
                found.others.push(path);
            }
        }
        Ok(())
    }

    fn source_of(&self, found: Found) -> Result<Source, String> {
        let Found { sources, mut headers, others, .. } = found;
        let language_of = |file: &SourceFile| self.languages.of(&file.path);
        let Some(language) = sources.first().and_then(language_of).cloned() else {
            return Err(match &others[..] {
                [] => "it holds no source file".to_owned(),
                others => format!(
                    "no language has the extension of {}; --languages adds one, and --outputs \
                     takes folders of outputs",
                    some_of(others.iter())
                ),
            });
        };
        let unclear = format!(
            "it is unclear which file is the program: {}; keep one, or name the one to grade",
            some_of(sources.iter().map(|file| &file.path))
        );
        if !sources.iter().filter_map(language_of).all(|other| other.name == language.name) {
            return Err(unclear);
        }
        let mut sources = program_among(sources, &headers).ok_or(unclear)?;
        // The compiler's messages need not name the wrappers around the program.
        let main_path = sources[0].path.clone();
        for (end, _) in main_path.rmatch_indices('/') {
            let wrapper = &main_path[..=end];
            if sources.iter().chain(&headers).all(|file| file.path.starts_with(wrapper)) {
                for file in sources.iter_mut().chain(&mut headers) {
                    file.path.drain(..wrapper.len());
                }
                break;
            }
        }
        Ok(Source { language, files: sources, headers })
    }
}

impl Found {
    fn read(&mut self, path: String, file: &File) -> io::Result<SourceFile> {
        let (mut text, room) = (Vec::new(), MOST_BYTES - self.bytes);
        let read = file.read(|content| decoded(content).take(room + 1).read_to_end(&mut text));
        read.flatten().map_err(|error| io::Error::other(format!("{path}: {error}")))?;
        self.bytes += text.len() as u64;
        if self.bytes > MOST_BYTES || self.sources.len() >= MOST_SOURCES {
            let size = ByteSize(MOST_BYTES);
            return Err(io::Error::other(format!(
                "a program may have {MOST_SOURCES} source files, of {size} in all"
            )));
        }
        Ok(SourceFile { path, text })
    }
}

fn some_of<'a>(paths: impl ExactSizeIterator<Item = &'a String>) -> String {
    files::listed(paths.map(String::as_str))
}
