//! Reads one student's files into memory, up to a limit.

use std::collections::HashSet;
use std::io::{self, Read};

use bytesize::ByteSize;
use perfectplay_solver::text::decoded;

use super::handed_in::SourceFile;
use crate::File;

/// The most that one student's sources and their companions may have together.
const MOST_BYTES: u64 = 8 << 20;
const MOST_SOURCES: usize = 200;

/// What has been found so far among one student's files.
#[derive(Default)]
pub(super) struct Found {
    pub(super) sources: Vec<SourceFile>,
    /// The files that have not been read, with their paths.
    pub(super) others: Vec<(String, File)>,
    bytes: u64,
}

impl Found {
    pub(super) fn add_source(&mut self, path: String, file: &File) -> io::Result<()> {
        match self.text_if_it_fits(&path, file)? {
            Some(text) if self.sources.len() < MOST_SOURCES => {
                self.sources.push(SourceFile { path, text });
                Ok(())
            }
            _ => Err(io::Error::other(format!(
                "a program may have {MOST_SOURCES} source files, of {} in all",
                ByteSize(MOST_BYTES)
            ))),
        }
    }

    /// Reads the other files that a source names, and those that they name in turn.
    pub(super) fn read_companions(&mut self) -> io::Result<Vec<SourceFile>> {
        let mut companions = Vec::new();
        let in_source = |source: &SourceFile| take_named(&mut self.others, &source.text);
        let mut named = Vec::from_iter(self.sources.iter().flat_map(in_source));
        while let Some((path, file)) = named.pop() {
            // A large one is most likely a test input that the student has tried.
            if let Some(text) = self.text_if_it_fits(&path, &file)? {
                named.extend(take_named(&mut self.others, &text));
                companions.push(SourceFile { path, text });
            }
        }
        Ok(companions)
    }

    fn text_if_it_fits(&mut self, path: &str, file: &File) -> io::Result<Option<Vec<u8>>> {
        let (mut text, room) = (Vec::new(), MOST_BYTES - self.bytes);
        let read = file.read(|content| decoded(content).take(room + 1).read_to_end(&mut text));
        read.flatten().map_err(|error| io::Error::other(format!("{path}: {error}")))?;
        if text.len() as u64 > room {
            return Ok(None);
        }
        self.bytes += text.len() as u64;
        Ok(Some(text))
    }
}

/// Removes from `others` the files whose names stand in quotes or angle brackets in `text`. Letter
/// case is ignored, as some file systems do.
fn take_named(others: &mut Vec<(String, File)>, text: &[u8]) -> Vec<(String, File)> {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let names = HashSet::<&str>::from_iter(text.split(['"', '\'', '`', '<', '>', '/']));
    let name_of = |path: &str| path.rsplit('/').next().unwrap_or_default().to_lowercase();
    others.extract_if(.., |(path, _)| names.contains(name_of(path).as_str())).collect()
}
