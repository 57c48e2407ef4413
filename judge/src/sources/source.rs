//! A program's files, in memory.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use perfectplay_problem::text::decoded;

use super::java::declared_in;
use super::languages::Language;
use crate::File;
use crate::files::text_of;

/// The most that a submission's sources and headers may have together.
pub(super) const MOST_CODE_BYTES: u64 = 8 << 20;

/// A program's files.
pub(crate) struct SourceCode {
    pub(crate) language: Arc<Language>,
    /// The sources to compile, as UTF-8 with no byte-order mark. The main one is first.
    pub(crate) files: Vec<SourceFile>,
    /// How many of those to compile, at each try. Only a linker can tell whether a file that nothing
    /// imports is a part of the program or a stray one.
    pub(crate) tries: Vec<usize>,
    /// The submission's other files. All but headers and sources are byte for byte as handed in.
    pub(crate) companions: Vec<SourceFile>,
}

impl SourceCode {
    /// The name of the main file, or the one that Java insists on for it.
    pub(crate) fn main_name(&self) -> String {
        let SourceFile { path, text } = &self.files[0];
        let declared = || declared_in(&String::from_utf8_lossy(text)).file_stem;
        let stem = path.to_lowercase().ends_with(".java").then(declared).flatten();
        stem.map_or_else(|| path.clone(), |stem| format!("{stem}.java"))
    }
}

pub(crate) struct SourceFile {
    /// Below the program's folder. No name in it starts with a point.
    pub(crate) path: String,
    pub(crate) text: Vec<u8>,
}

impl SourceFile {
    /// Reads a file and takes its size from `room`. Nothing if it does not fit.
    pub(super) fn read(
        path: &str,
        file: &File,
        is_code: bool,
        room: &mut u64,
    ) -> Result<Option<Self>, String> {
        let mut text = Vec::new();
        let read = file.read_raw(|content| match is_code {
            true => decoded(content).take(*room + 1).read_to_end(&mut text),
            false => content.take(*room + 1).read_to_end(&mut text),
        });
        read.flatten().map_err(|error| format!("{path} cannot be read: {error}"))?;
        let Some(left) = room.checked_sub(text.len() as u64) else { return Ok(None) };
        *room = left;
        Ok(Some(Self { path: path.to_owned(), text }))
    }

    /// The pieces of its text between quotes, angle brackets and slashes, where files are named.
    pub(super) fn quoted_names(&self) -> Vec<String> {
        let text = String::from_utf8_lossy(&self.text);
        text.split(['"', '\'', '`', '<', '>', '/']).map(str::to_owned).collect()
    }
}

pub(super) fn stem_of(path: &str) -> String {
    text_of(Path::new(path).file_stem().unwrap_or_default())
}
