//! Tells which of a submission's sources make up the program.
//!
//! The main file is one that no other imports, or in Java one with a method `main`. If there are
//! several, it is the one called `main` or `solution`. Anything else could grade a draft.

use std::collections::HashSet;
use std::path::Path;

use super::java;
use super::languages::extension_of;
use super::source::{SourceFile, stem_of};
use crate::files::text_of;

const MAIN_NAMES: [&str; 2] = ["main", "solution"];
/// How the names of scripts start that people write to try a program.
const HELPER_NAMES: [&str; 9] =
    ["bench", "brute", "check", "checker", "gen", "generate", "generator", "stress", "test"];
/// How a statement starts that takes in another file.
const IMPORTS: [&str; 6] = ["#include \"", "#include\"", "from ", "import ", "mod ", "pub mod "];

/// A program among a submission's files, as indices into its sources.
pub(super) struct MainFiles {
    /// The main file, then all that it imports, directly or not.
    pub(super) used: Vec<usize>,
    /// The files that nothing imports, but that a linker may need.
    pub(super) linked: Vec<usize>,
    /// More such files, whose names say that it will not.
    pub(super) helpers: Vec<usize>,
}

/// Nothing if the convention does not decide. There is at least one source.
pub(super) fn choose(sources: &[SourceFile], headers: &[SourceFile]) -> Option<MainFiles> {
    let files = Vec::from_iter(sources.iter().chain(headers));
    let exports = Vec::from_iter(files.iter().map(|file| exported_names(file)));
    let imports = Vec::from_iter(files.iter().map(|file| imported_names(file)));
    // What a file has itself, it needs from no other: a source of C includes its own header.
    let uses = |user: usize, other: usize| {
        let is_needed = |name| imports[user].contains(name) && !exports[user].contains(name);
        exports[other].iter().any(is_needed)
    };
    let may_start = |&index: &usize| match is_java(files[index]) {
        true => may_run_alone(files[index]),
        false => !(0..files.len()).any(|user| !is_helper(&files[user].path) && uses(user, index)),
    };
    let starts = Vec::from_iter((0..sources.len()).filter(may_start));
    let main = match starts[..] {
        _ if sources.len() == 1 => 0,
        [only] => only,
        _ => named_main(sources, &starts)?,
    };

    let (mut used, mut next) = (vec![main], 0);
    while let Some(&user) = used.get(next) {
        // A draft of the main file declares its classes again, and is not what they refer to.
        let is_draft =
            |other: usize| exports[other].iter().any(|name| exports[main].contains(name));
        let is_new = |&other: &usize| !used.contains(&other) && !is_draft(other);
        let needed = Vec::from_iter((0..files.len()).filter(is_new).filter(|&to| uses(user, to)));
        used.extend(needed);
        next += 1;
    }
    used.retain(|&index| index < sources.len());
    let is_spare = |index: &usize| {
        let file = files[*index];
        let is_test = starts_with_word(&file.path, &["bench", "test"]);
        !(used.contains(index) || is_java(file) || is_test || may_run_alone(file))
    };
    let (helpers, linked): (Vec<_>, Vec<_>) =
        (0..sources.len()).filter(is_spare).partition(|&index| is_helper(&files[index].path));

    // Of two files with one name or one class, either may be a draft.
    let mut names = HashSet::new();
    let is_distinct = used.iter().flat_map(|&index| &exports[index]).all(|name| names.insert(name));
    // A file that imports a whole program may be a test of that program.
    let may_be_a_test = !is_main_name(&files[main].path)
        && used[1..].iter().any(|&index| may_run_alone(files[index]));
    // An editor's untouched `main.py` reads no input, unlike the program beside it.
    let is_compiled =
        |index: &&usize| !["py", "js"].contains(&extension_of(&files[**index].path).as_str());
    let parts = used.iter().chain(linked.iter().filter(is_compiled)).map(|&index| files[index]);
    let may_be_a_stub = starts.len() > 1
        && !parts.chain(headers).any(reads_input)
        && sources.iter().any(reads_input);
    (is_distinct && !may_be_a_test && !may_be_a_stub).then_some(MainFiles { used, linked, helpers })
}

/// The file called `main` or `solution`, unless it lies deeper than another of `starts`, as
/// `old/main.py` does, or has a rival such as `main2.py`.
fn named_main(sources: &[SourceFile], starts: &[usize]) -> Option<usize> {
    let path = |&index: &usize| sources[index].path.as_str();
    let depth = |index| path(index).split('/').filter(|name| *name != "src").count();
    let mut named = starts.iter().filter(|index| starts_with_word(path(index), &MAIN_NAMES));
    let (Some(main), None) = (named.next(), named.next()) else { return None };
    let mut rivals = starts.iter().filter(|index| !is_helper(path(index)));
    (is_main_name(path(main)) && rivals.all(|rival| depth(rival) >= depth(main))).then_some(*main)
}

pub(super) fn is_main_name(path: &str) -> bool {
    MAIN_NAMES.contains(&stem_of(path).trim_matches('_').to_lowercase().as_str())
}

pub(super) fn is_helper(path: &str) -> bool {
    starts_with_word(path, &HELPER_NAMES)
}

fn starts_with_word(path: &str, words: &[&str]) -> bool {
    let stem = stem_of(path).to_lowercase();
    let first = stem.trim_matches('_').split(|c: char| !c.is_alphabetic()).next();
    first.is_some_and(|first| words.contains(&first))
}

fn is_java(file: &SourceFile) -> bool {
    extension_of(&file.path) == "java"
}

fn reads_input(file: &SourceFile) -> bool {
    let signs = "input stdin open fopen freopen read readFileSync scanf getchar cin ifstream Scanner BufferedReader";
    let text = String::from_utf8_lossy(&file.text);
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    text.contains("System.in") || words.any(|word| signs.split(' ').any(|sign| sign == word))
}

pub(super) fn may_run_alone(file: &SourceFile) -> bool {
    let text = String::from_utf8_lossy(&file.text);
    let signs: &[&str] = match extension_of(&file.path).as_str() {
        "java" => return java::tokens_of(&text).windows(2).any(|two| two == ["void", "main"]),
        "py" => &["__main__", "input(", "stdin", "open(0"],
        "js" | "mjs" | "cjs" => &["require.main", "stdin", "readFileSync"],
        _ => &[" main(", " main (", "\nmain(", "\tmain("],
    };
    signs.iter().any(|sign| text.contains(sign))
}

/// The names that other files import it by: its module's, or in Java those of its classes.
fn exported_names(file: &SourceFile) -> Vec<String> {
    if is_java(file) {
        return java::declared_in(&String::from_utf8_lossy(&file.text)).classes;
    }
    match (stem_of(&file.path), Path::new(&file.path).parent().and_then(Path::file_name)) {
        (stem, Some(folder)) if stem == "mod" || stem == "__init__" => vec![text_of(folder)],
        (stem, _) => vec![stem],
    }
}

/// The words of its import statements and of its relative paths. Java needs neither to use a class.
pub(super) fn imported_names(file: &SourceFile) -> HashSet<String> {
    let text = String::from_utf8_lossy(&file.text);
    if is_java(file) {
        return java::tokens_of(&text).into_iter().map(str::to_owned).collect();
    }
    let (mut names, mut is_continued) = (HashSet::new(), false);
    for line in text.lines().map(str::trim) {
        let comments = ["//", "/*", "# "].into_iter();
        let code =
            comments.fold(line, |code, start| code.split(start).next().unwrap_or(code).trim());
        let is_import = is_continued || IMPORTS.iter().any(|start| code.starts_with(start));
        is_continued = is_import && code.ends_with(['\\', '(', ',']);
        let paths = code
            .split(['"', '\''])
            .filter(|part| part.starts_with("./") || part.starts_with("../"));
        for part in paths.chain(is_import.then_some(code)) {
            let words = part.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
            names.extend(words.map(str::to_owned));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_file_is_the_one_that_nothing_imports_or_else_the_one_with_the_name() {
        let main = |body: &str| format!("class Main {{ void main(String[] a) {{ {body} }} }}");
        let game = "class Game { void main(String[] a) {} }";
        for (files, program) in [
            (&[("a.py", "")][..], "a.py"),
            (&[("dsu.py", ""), ("a.py", "from dsu import *")], "a.py dsu.py"),
            (&[("a.py", "import os, \\\n  b"), ("b.py", "")], "a.py b.py"),
            (
                &[("a.py", "from p import (\n b,\n c)"), ("p/b.py", ""), ("p/c.py", "")],
                "a.py p/b.py p/c.py",
            ),
            (&[("a.js", "const d = require('./dsu');"), ("dsu.js", "")], "a.js dsu.js"),
            (
                &[("a.mjs", "import {\n  find\n} from \"./dsu.mjs\";"), ("dsu.mjs", "")],
                "a.mjs dsu.mjs",
            ),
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
            (&[("run.py", "import solution"), ("solution.py", "")], "run.py solution.py"),
            (&[("old.java", "class Main {}"), ("Main.java", &main(""))], "Main.java"),
            (&[("Main.java", &main("new Game();")), ("Game.java", game)], "Main.java Game.java"),
            (&[("main.c", "int a;"), ("a.c", ""), ("old.c", "int main() {}")], "main.c a.c"),
            (&[("solution.py", "input()"), ("test_it.py", "import solution")], "solution.py"),
            (&[("gen.py", ""), ("src/main.rs", "")], "src/main.rs"),
            (&[("a.py", "input()"), ("test_a.py", "import a")], ""),
            (&[("a.py", "input()"), ("try.py", "import a")], ""),
            (&[("a.c", "int main() {}"), ("test.c", "#include \"a.c\"")], ""),
            (&[("main.py", "import a"), ("a.py", ""), ("old/a.py", "")], ""),
            (&[("a.java", &main("A a;")), ("A.java", "class A {}"), ("B.java", "class A {}")], ""),
            (&[("main.py", ""), ("old/main.py", "")], ""),
            (&[("main.py", ""), ("main2.py", "")], ""),
            (&[("main.py", "if __name__ == '__main__': print()"), ("nim.py", "input()")], ""),
            (&[("main.py", "# placing"), ("nim.py", "input()")], ""),
            (&[("main.py", "open('a')"), ("check.py", "input()")], "main.py"),
            (&[("main.c", "int main() {}"), ("game.c", "scanf")], "main.c game.c"),
            (&[("main.py", "input()"), ("nim.py", "input()")], "main.py"),
            (&[("main.py", ""), ("check_it.py", "import io"), ("io.py", "os.read(0, 9)")], ""),
            (&[("main.py", ""), ("solution.py", "")], ""),
            (&[("a.py", ""), ("old/main.py", "")], ""),
            (&[("b.py", "# import a\nimport os  # not a\nuse = a"), ("a.py", "")], ""),
        ] {
            let file =
                |&(path, text): &(&str, &str)| SourceFile { path: path.into(), text: text.into() };
            let choice = choose(&Vec::from_iter(files.iter().map(file)), &[]);
            let chosen =
                choice.into_iter().flat_map(|choice| [choice.used, choice.linked].concat());
            assert_eq!(
                Vec::from_iter(chosen.map(|index| files[index].0)).join(" "),
                program,
                "{files:?}"
            );
        }
    }
}
