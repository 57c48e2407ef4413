//! Tells which of a student's source files make up the program.
//!
//! Several files may be drafts, or solutions of other problems, and a guess could grade the wrong
//! one. So they are a program only if their own text shows it.

use std::collections::HashSet;
use std::path::Path;

use super::handed_in::SourceFile;
use super::java;
use super::languages::extension_of;
use crate::files::text_of;

/// How a line starts that takes in another of the student's files.
const IMPORTS: [&str; 6] = ["#include \"", "#include\"", "from ", "import ", "mod ", "pub mod "];

/// The files of the program, the main one first. All of `files` are of one language.
pub(super) fn program_among(
    mut files: Vec<SourceFile>,
    companions: &[SourceFile],
) -> Option<Vec<SourceFile>> {
    if files.len() == 1 {
        return Some(files);
    }
    if extension_of(&files[0].path) == "java" {
        return java_program_among(files);
    }
    // An import could mean either of two files with one name.
    let mut names = HashSet::new();
    if !files.iter().all(|file| names.insert(module_name(&file.path))) {
        return None;
    }
    let is_imported = |file: &SourceFile| {
        let name = module_name(&file.path);
        // A file of C includes its own header, which says nothing.
        let mut others = files.iter().chain(companions);
        others.any(|other| module_name(&other.path) != name && imports(other, &name))
    };
    let main = only((0..files.len()).filter(|&index| !is_imported(&files[index])))?;
    files.swap(0, main);
    // A unit test imports the solution, so an importer needs more to be taken for the program.
    let is_named_main = stem_of(&files[0].path).trim_matches('_').eq_ignore_ascii_case("main");
    if is_named_main || !files[1..].iter().any(may_be_a_program) { Some(files) } else { None }
}

fn may_be_a_program(file: &SourceFile) -> bool {
    let signs: &[&str] = match extension_of(&file.path).as_str() {
        "py" => &["__main__", "input(", "stdin", "open(0"],
        "js" | "mjs" | "cjs" => &["require.main", "stdin", "readFileSync"],
        _ => &["main(", "main ("],
    };
    let text = String::from_utf8_lossy(&file.text);
    signs.iter().any(|sign| text.contains(sign))
}

/// The only file with `main`, and those that it names, directly or not. Java needs no imports.
fn java_program_among(mut rest: Vec<SourceFile>) -> Option<Vec<SourceFile>> {
    let text = |file: &SourceFile| String::from_utf8_lossy(&file.text).into_owned();
    let classes = |file: &SourceFile| java::declared_in(&text(file)).classes;
    let has_main = |&index: &usize| java::declared_in(&text(&rest[index])).main_class.is_some();
    let main = only((0..rest.len()).filter(has_main))?;
    let (mut program, mut next) = (vec![rest.remove(main)], 0);
    let mut declared = HashSet::<String>::from_iter(classes(&program[0]));
    while let Some(user) = program.get(next).map(text) {
        let tokens = java::tokens_of(&user);
        let is_missing = |class: &String| !declared.contains(class) && tokens.contains(&&class[..]);
        let needed =
            Vec::from_iter(rest.extract_if(.., |file| classes(file).iter().any(is_missing)));
        // Of two files with one class, either may be a draft.
        if !needed.iter().flat_map(classes).all(|class| declared.insert(class)) {
            return None;
        }
        program.extend(needed);
        next += 1;
    }
    Some(program)
}

fn only(mut indices: impl Iterator<Item = usize>) -> Option<usize> {
    indices.next().filter(|_| indices.next().is_none())
}

pub(super) fn stem_of(path: &str) -> String {
    text_of(Path::new(path).file_stem().unwrap_or_default())
}

fn module_name(path: &str) -> String {
    match (stem_of(path), Path::new(path).parent().and_then(Path::file_name)) {
        (stem, Some(folder)) if stem == "mod" || stem == "__init__" => text_of(folder),
        (stem, _) => stem,
    }
}

fn imports(file: &SourceFile, module: &str) -> bool {
    String::from_utf8_lossy(&file.text).lines().any(|line| {
        let code = ["//", "/*", " #"]
            .iter()
            .fold(line.trim(), |code, comment| code.split(comment).next().unwrap_or_default());
        let named = match code.split_once("require(") {
            Some((_, named)) if !code.starts_with('#') => named,
            _ if IMPORTS.iter().any(|start| code.starts_with(start)) => code,
            _ => "",
        };
        named
            .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
            .any(|word| word == module)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_files_are_a_program_only_if_their_text_shows_it() {
        let main = |body: &str| format!("class Main {{ void main(String[] a) {{ {body} }} }}");
        let game = "class Game { void main(String[] a) {} }";
        for (files, program) in [
            (&[("a.py", "")][..], "a.py"),
            (&[("dsu.py", ""), ("a.py", "from dsu import *")], "a.py dsu.py"),
            (&[("a.js", "const d = require('./dsu');"), ("dsu.js", "")], "a.js dsu.js"),
            (&[("main.c", "#include \"dsu.h\""), ("dsu.c", "#include \"dsu.h\"")], "main.c dsu.c"),
            (&[("main.rs", "mod io;"), ("io/mod.rs", "")], "main.rs io/mod.rs"),
            (
                &[
                    ("Dsu.java", "class Dsu {}"),
                    ("Test.java", "class Test {}"),
                    ("a.java", &main("new Dsu();")),
                ],
                "a.java Dsu.java",
            ),
            (&[("a.py", "input()"), ("main.py", "import a")], "main.py a.py"),
            (&[("old.java", "class Main {}"), ("Main.java", &main(""))], "Main.java"),
            (&[("a.py", "input()"), ("test_a.py", "import a")], ""),
            (&[("a.c", "int main() {}"), ("test.c", "#include \"a.c\"")], ""),
            (&[("main.py", "import a"), ("a.py", ""), ("old/a.py", "")], ""),
            (&[("a.java", &main("A a;")), ("A.java", "class A {}"), ("B.java", "class A {}")], ""),
            (&[("main.c", "int a;"), ("a.c", "")], ""),
            (&[("main.py", ""), ("old/main.py", "")], ""),
            (&[("main.py", "# import a\nimport os  # not a\nuse = a"), ("a.py", "")], ""),
            (&[("Main.java", &main("new Game();")), ("Game.java", game)], ""),
        ] {
            let file =
                |&(path, text): &(&str, &str)| SourceFile { path: path.into(), text: text.into() };
            let found = program_among(files.iter().map(file).collect(), &[]).unwrap_or_default();
            assert_eq!(Vec::from_iter(found.iter().map(|file| &file.path[..])).join(" "), program);
        }
    }
}
