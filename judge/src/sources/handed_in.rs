//! Reads the program out of what one student has handed in: a file, a folder or a zip.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bytesize::ByteSize;
use perfectplay_solver::text::decoded;

use super::languages::{Language, Languages, extension_of};
use super::main_file::main_file;
use crate::files::{self, Listing, scratch_error};
use crate::{File, Finding, Verdict};

/// The most that one student's sources and headers may have together.
const MOST_BYTES: u64 = 8 << 20;
const MOST_SOURCES: usize = 200;
/// How many zips may lie inside each other.
const ZIP_DEPTH: usize = 3;
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// Folders that tools fill with sources of their own.
const TOOL_FOLDERS: [&str; 6] =
    ["CMakeFiles", "__pycache__", "node_modules", "site-packages", "target", "venv"];

/// One student's work.
pub(crate) struct HandedIn {
    pub(crate) name: String,
    /// Its path, for when names collide.
    pub(crate) origin: String,
    pub(crate) source: Result<Source, Finding>,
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

/// A file, with the names that lead to it from some folder.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) names: Vec<String>,
    pub(super) file: File,
}

/// Finds and reads sources.
#[derive(Clone, Copy)]
pub(super) struct Finder<'a> {
    pub(super) languages: &'a Languages,
    pub(super) max_zip_size: u64,
}

/// What has been found so far among one student's files.
#[derive(Default)]
struct Found {
    sources: Vec<SourceFile>,
    headers: Vec<SourceFile>,
    others: Vec<String>,
    bytes: u64,
}

impl Finder<'_> {
    /// Every file of a folder or zip. If a part cannot be listed, the program may be there.
    pub(super) fn list(self, path: &Path) -> io::Result<Vec<Item>> {
        let Listing { entries, errors, .. } = files::list(path, self.max_zip_size, |_, _| ());
        if let Some((_, error)) = errors.into_iter().next() {
            return Err(error);
        }
        let item = |entry: files::Listed| Item {
            names: [&entry.folders[entry.root_depth..], &[entry.name]].concat(),
            file: entry.file,
        };
        Ok(entries.into_iter().map(item).collect())
    }

    /// The work that consists of `items`.
    pub(super) fn read(
        self,
        name: String,
        origin: String,
        items: io::Result<Vec<Item>>,
    ) -> HandedIn {
        let files = items.iter().flatten().map(|item| item.file.clone()).collect();
        let mut found = Found::default();
        let source = match items.and_then(|items| self.collect(&items, "", 0, &mut found)) {
            Ok(()) => self.program_among(found),
            Err(error) => Err(format!("it cannot be read: {error}")),
        };
        let fault = |cause| Finding::new(Verdict::GraderError, cause).in_file(&origin);
        HandedIn { name, source: source.map_err(fault), origin, files }
    }

    fn collect(
        self,
        items: &[Item],
        prefix: &str,
        depth: usize,
        found: &mut Found,
    ) -> io::Result<()> {
        for Item { names, file } in items {
            if names.iter().rev().skip(1).any(|folder| TOOL_FOLDERS.contains(&folder.as_str())) {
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
                self.collect_from_zip(file, &format!("{path}/"), depth + 1, found)?;
            } else {
                found.others.push(path);
            }
        }
        Ok(())
    }

    fn collect_from_zip(
        self,
        zip: &File,
        prefix: &str,
        depth: usize,
        found: &mut Found,
    ) -> io::Result<()> {
        if let Some(path) = zip.path() {
            return self.collect(&self.list(path)?, prefix, depth, found);
        }
        // A zip is read from its end, which a member of another zip does not allow.
        let mut copy = tempfile::NamedTempFile::new().map_err(scratch_error)?;
        zip.read(|content| io::copy(content, &mut copy))??;
        self.collect(&self.list(copy.path())?, prefix, depth, found)
    }

    fn program_among(self, found: Found) -> Result<Source, String> {
        let Found { mut sources, mut headers, others, .. } = found;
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
        let is_of_it = |file| language_of(file).is_some_and(|other| other.name == language.name);
        let Some(main) = main_file(&sources).filter(|_| sources.iter().all(is_of_it)) else {
            return Err(format!(
                "it is unclear which file is the program: {}; keep one, or name the one to grade",
                some_of(sources.iter().map(|file| &file.path))
            ));
        };
        sources.swap(0, main);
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
