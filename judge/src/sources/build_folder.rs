//! Lays a source out for its compiler, and fills in its language's commands.

use std::io;
use std::path::Path;

use super::languages::extension_of;
use super::source::{SourceFile, stem_of};
use super::{SourceCode, java};
use crate::files::text_of;
use crate::run::ScratchFolder;

/// What a runtime needs beside its heap. It may fill all of the heap before it collects garbage.
const RUNTIME_MIB: u64 = 64;
/// Contestants count on this header of GCC's library, which that of clang and macOS lacks.
const ALL_HEADERS: &str = "bits/stdc++.h";

/// What the placeholders of a command stand for.
pub(super) struct Placeholders {
    folder: String,
    /// The main one is first.
    sources: Vec<String>,
    class: String,
    heap_mib: u64,
}

/// Of the source's files, the first `count` are to be compiled.
pub(super) fn write_out(
    source: &SourceCode,
    folder: &ScratchFolder,
    count: usize,
    memory_limit: u64,
) -> io::Result<Placeholders> {
    if is_included(ALL_HEADERS, source) {
        folder.write(ALL_HEADERS, &include_bytes!("all_headers.h")[..])?;
    }
    for companion in &source.companions {
        folder.write(&companion.path, &companion.text[..])?;
    }
    let (mut sources, mut class) = (Vec::new(), None);
    for (index, file) in source.files.iter().enumerate() {
        // Compilers know an extension only in lower case.
        let (extension, mut stem) = (extension_of(&file.path), stem_of(&file.path));
        let (lossy, mut text) = (String::from_utf8_lossy(&file.text), &file.text[..]);
        if extension == "java" {
            // Its compiler refuses a stray byte even in a comment.
            text = lossy.as_bytes();
            let declared = java::declared_in(&lossy);
            stem = declared.file_stem.unwrap_or(stem);
            class = class.or(declared.main_class);
        }
        let path = text_of(Path::new(&file.path).with_file_name(format!("{stem}.{extension}")));
        folder.write(&path, text)?;
        // A source that another includes must not be compiled a second time.
        let quoted = format!("{}\"", file.path.rsplit('/').next().unwrap_or_default());
        if index == 0 || (index < count && !is_included(&quoted, source)) {
            sources.push(text_of(folder.path().join(path)));
        }
    }
    let class = class.unwrap_or_else(|| stem_of(&sources[0]));
    let heap_mib = (memory_limit >> 20).saturating_sub(RUNTIME_MIB).max(memory_limit >> 21);
    Ok(Placeholders { folder: text_of(folder.path()), sources, class, heap_mib })
}

fn is_included(name: &str, source: &SourceCode) -> bool {
    let includes = |line: &str| line.trim_start().starts_with('#') && line.contains(name);
    let has_line = |file: &SourceFile| String::from_utf8_lossy(&file.text).lines().any(includes);
    source.files.iter().chain(&source.companions).any(has_line)
}

impl Placeholders {
    pub(super) fn fill(&self, template: &[String]) -> Vec<String> {
        let words = |word: &String| {
            if word == "{sources}" { self.sources.clone() } else { vec![self.filled(word)] }
        };
        template.iter().flat_map(words).collect()
    }

    /// In one pass, since a file's name may itself look like a placeholder.
    fn filled(&self, word: &str) -> String {
        let mut parts = word.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once('}').unwrap_or_default();
            filled += &match name {
                "source" => format!("{}{rest}", self.sources[0]),
                "sources" => format!("{}{rest}", self.sources.join(" ")),
                // No file that is handed in starts with a point.
                "program" => format!("{}/.program{rest}", self.folder),
                "folder" => format!("{}{rest}", self.folder),
                "class" => format!("{}{rest}", self.class),
                "heap" => format!("{}{rest}", self.heap_mib),
                _ => format!("{{{part}"),
            };
        }
        filled
    }
}
