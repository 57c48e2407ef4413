//! Tells which of a student's source files is the program.
//!
//! Several files are one program only if one of them is called `main` and every other is imported.
//! Otherwise they may be drafts, or solutions of other problems, and a guess could grade the wrong
//! one.

use std::path::Path;

use super::handed_in::SourceFile;
use super::languages::extension_of;
use crate::files::text_of;

const IMPORTING_WORDS: [&str; 5] = ["import", "include", "require", "mod", "use"];

/// The index of the main one among files of one language.
pub(super) fn main_file(files: &[SourceFile]) -> Option<usize> {
    if files.len() == 1 {
        return Some(0);
    }
    let mut called_main = (0..files.len()).filter(|&index| is_called_main(&files[index].path));
    let (Some(main), None) = (called_main.next(), called_main.next()) else { return None };
    let is_used = |index: usize| {
        let mut others = files.iter().enumerate().filter(|&(other, _)| other != index);
        index == main || others.any(|(_, other)| imports(other, &files[index].path))
    };
    (0..files.len()).all(is_used).then_some(main)
}

pub(super) fn is_called_main(path: &str) -> bool {
    stem_of(path).eq_ignore_ascii_case("main")
}

pub(super) fn stem_of(path: &str) -> String {
    text_of(Path::new(path).file_stem().unwrap_or_default())
}

fn imports(file: &SourceFile, path: &str) -> bool {
    let name = match (stem_of(path), Path::new(path).parent().and_then(Path::file_name)) {
        (stem, Some(folder)) if stem == "mod" || stem == "__init__" => text_of(folder),
        (stem, _) => stem,
    };
    // Java's classes see each other with no import.
    let is_java = extension_of(path) == "java";
    String::from_utf8_lossy(&file.text).lines().any(|line| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        let may_import = is_java || words.clone().any(|word| IMPORTING_WORDS.contains(&word));
        may_import && !line.trim_start().starts_with("//") && words.any(|word| word == name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_files_are_a_program_only_if_main_imports_the_others() {
        for (files, main) in [
            (&[("a.py", "")][..], Some(0)),
            (&[("dsu.py", ""), ("main.py", "from dsu import *")], Some(1)),
            (&[("Main.java", "new Dsu();"), ("Dsu.java", "")], Some(0)),
            (&[("main.c", "#include \"dsu.h\""), ("dsu.c", "")], Some(0)),
            (&[("main.rs", "mod io;"), ("io/mod.rs", "")], Some(0)),
            (&[("main.c", "int a;"), ("a.c", "")], None),
            (&[("main.py", ""), ("old/main.py", "")], None),
            (&[("a.py", "import b"), ("b.py", "")], None),
            (&[("Main.java", "// Was Old"), ("Old.java", "class Old {}")], None),
        ] {
            let file =
                |&(path, text): &(&str, &str)| SourceFile { path: path.into(), text: text.into() };
            assert_eq!(main_file(&Vec::from_iter(files.iter().map(file))), main, "{files:?}");
        }
    }
}
