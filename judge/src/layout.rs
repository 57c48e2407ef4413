//! Tells inputs from answers, by name alone. docs/grading.md lists the layouts.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::Entry;
use crate::{File, Test};

/// Files of build systems that end in `.in`.
const TEMPLATES: [&str; 5] = ["Makefile", "MANIFEST", "configure", "config.h", "requirements"];

/// How the folders of a Kattis package start that hold `.in` or `.out` files but no tests.
const KATTIS_EXTRAS: [&str; 8] = [
    "attachments",
    "generators",
    "input_",
    "invalid_",
    "output_",
    "statement",
    "submissions",
    "valid_",
];

/// Splits off the extension, in lower case.
pub(crate) fn split_name(name: &str) -> (&str, String) {
    name.rsplit_once('.')
        .map_or((name, String::new()), |(stem, extension)| (stem, extension.to_lowercase()))
}

/// The number in CMS's `input7.txt` or `output7.txt`.
fn numbered<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let (stem, extension) = split_name(name);
    let (start, rest) = stem.split_at_checked(prefix.len())?;
    (start.eq_ignore_ascii_case(prefix) && extension == "txt").then_some(rest)
}

/// A name without the ending that marks it as an input or an output.
pub(crate) fn bare_name(name: &str) -> String {
    let (stem, extension) = split_name(name);
    let is_mark = ["in", "ans", "out", "a", "txt", "output"].contains(&extension.as_str());
    let bare = if is_mark { stem } else { name };
    bare.strip_prefix("input").map_or_else(|| bare.to_owned(), |number| format!("output{number}"))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Layout {
    /// `X.in` with `X.ans` or `X.out`.
    Extension,
    /// `tests/01` with `tests/01.a`.
    Polygon,
    /// `input/input0.txt` with `output/output0.txt`.
    Cms,
    /// `in/NAME` with `out/NAME`, as AtCoder has it; this is the second folder's name.
    Twin(&'static str),
}

/// What the two files of a test have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<'a> {
    layout: Layout,
    folders: &'a [String],
    stem: &'a str,
}

enum Role<'a> {
    Input(Key<'a>),
    Answer(Key<'a>),
}

/// What the files of a listing say about the folders that they are in.
#[derive(Default)]
struct Folders<'a> {
    kattis_packages: HashSet<&'a [String]>,
    /// Each folder's parent, with its name in lower case.
    with_subfolder: HashSet<(&'a [String], String)>,
    with_polygon_answers: HashSet<&'a [String]>,
    with_extension: HashSet<(&'a [String], String)>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The package whose `data/sample` or `data/secret` holds these folders.
fn kattis_package(folders: &[String]) -> Option<&[String]> {
    let is_data =
        |pair: &[String]| pair[0] == "data" && (pair[1] == "sample" || pair[1] == "secret");
    folders.windows(2).position(is_data).map(|depth| &folders[..depth])
}

impl<'a> Folders<'a> {
    fn survey(entries: &'a [Entry]) -> Self {
        let mut all = Self::default();
        for Entry { folders, name, .. } in entries {
            let (stem, extension) = split_name(name);
            all.kattis_packages.extend(kattis_package(folders));
            all.with_subfolder
                .extend(folders.split_last().map(|(last, top)| (top, last.to_lowercase())));
            // Polygon's `checker-tests` are no tests of the problem.
            let is_extra = folders.last().is_some_and(|last| last == "checker-tests");
            if extension == "a" && is_number(stem) && !is_extra {
                all.with_polygon_answers.insert(folders);
            }
            all.with_extension.insert((folders, extension));
        }
        all
    }

    fn has(&self, folders: &[String], extension: &str) -> bool {
        self.with_extension.contains(&(folders, extension.to_owned()))
    }

    fn is_kattis_extra(&self, folders: &[String]) -> bool {
        let package =
            (0..=folders.len()).find(|&depth| self.kattis_packages.contains(&folders[..depth]));
        let inner = package.and_then(|depth| folders[depth..].iter().find(|name| *name != "data"));
        inner.is_some_and(|name| KATTIS_EXTRAS.iter().any(|extra| name.starts_with(extra)))
    }

    /// The role of a file in one of two folders that lie side by side.
    fn twin_role(&self, folders: &'a [String], name: &'a str) -> Option<Role<'a>> {
        let (last, top) = folders.split_last()?;
        let (stem, extension) = split_name(name);
        let has_folder = |folder: &str| self.with_subfolder.contains(&(top, folder.to_owned()));
        let has_answers_beside =
            self.has(folders, "in") && (self.has(folders, "ans") || self.has(folders, "out"));
        let cms = |prefix: &str| {
            numbered(name, prefix).map(|stem| Key { layout: Layout::Cms, folders: top, stem })
        };
        let twin = |outputs: &'static str| {
            let stem = if ["in", "out", "ans"].contains(&extension.as_str()) { stem } else { name };
            (!has_answers_beside).then_some(Key {
                layout: Layout::Twin(outputs),
                folders: top,
                stem,
            })
        };
        match last.to_lowercase().as_str() {
            "in" => twin("out").map(Role::Input),
            "out" if has_folder("in") => twin("out").map(Role::Answer),
            "input" => {
                cms("input").or(twin("output").filter(|_| has_folder("output"))).map(Role::Input)
            }
            "output" => {
                cms("output").or(twin("output").filter(|_| has_folder("input"))).map(Role::Answer)
            }
            _ => None,
        }
    }

    fn role(&self, entry: &'a Entry) -> Option<Role<'a>> {
        let (folders, (stem, extension)) = (entry.folders.as_slice(), split_name(&entry.name));
        if self.is_kattis_extra(folders) || stem.eq_ignore_ascii_case("readme") {
            return None;
        }
        let key = |layout: Layout| Key { layout, folders, stem };
        let is_polygon = is_number(stem)
            && (folders.last().is_some_and(|last| last == "tests" || last == "pretests")
                || self.with_polygon_answers.contains(folders));
        self.twin_role(folders, &entry.name).or(match extension.as_str() {
            "in" if !TEMPLATES.contains(&stem) => Some(Role::Input(key(Layout::Extension))),
            "ans" | "out" => Some(Role::Answer(key(Layout::Extension))),
            "" if is_polygon => Some(Role::Input(key(Layout::Polygon))),
            "a" if is_polygon => Some(Role::Answer(key(Layout::Polygon))),
            _ => None,
        })
    }

    /// Where the layout would keep the answer to `input`.
    fn answer_path(&self, key: Key, input: &Path) -> PathBuf {
        let beside =
            |folder: &str| match input.parent().filter(|parent| parent.file_name().is_some()) {
                Some(parent) => parent.with_file_name(folder),
                None => input.with_file_name("..").join(folder),
            };
        match key.layout {
            Layout::Polygon => input.with_extension("a"),
            Layout::Cms => beside("output").join(format!("output{}.txt", key.stem)),
            Layout::Twin(outputs) => {
                let path = beside(outputs).join(input.file_name().unwrap_or_default());
                if split_name(&path.to_string_lossy()).1 == "in" {
                    path.with_extension("out")
                } else {
                    path
                }
            }
            Layout::Extension => {
                let has_ans_elsewhere =
                    || self.with_extension.iter().any(|(_, extension)| extension == "ans");
                let is_ans = kattis_package(key.folders).is_some()
                    || self.has(key.folders, "ans")
                    || (!self.has(key.folders, "out") && has_ans_elsewhere());
                input.with_extension(if is_ans { "ans" } else { "out" })
            }
        }
    }

    /// Compilers and LaTeX write `.out` files too.
    fn is_build_product(&self, entry: &Entry, entries: &[Entry]) -> bool {
        let is_latex = split_name(&entry.name).1 == "out"
            && self.has(&entry.folders, "tex")
            && !self.has(&entry.folders, "in");
        let is_lettered =
            || entries.iter().any(|other| other.name == "b.in" && other.folders == entry.folders);
        is_latex || (entry.name == "a.out" && !is_lettered())
    }
}

/// The tests among `entries`, and the answers that have no input. If no entry is an input by any
/// layout, those that `is_input_anyway` picks are.
pub(crate) fn pair_up(
    entries: &[Entry],
    is_input_anyway: impl Fn(&Entry) -> bool,
) -> (Vec<Test>, Vec<File>) {
    let folders = Folders::survey(entries);
    let (mut inputs, mut answers) = (Vec::new(), HashMap::<Key, &Entry>::new());
    for entry in entries {
        match folders.role(entry) {
            Some(Role::Input(key)) => inputs.push((key, entry)),
            Some(Role::Answer(key)) => {
                let known = answers.entry(key).or_insert(entry);
                if split_name(&entry.name).1 == "ans" {
                    *known = entry;
                }
            }
            None => {}
        }
    }
    let is_loose = inputs.is_empty();
    if is_loose {
        for entry in entries.iter().filter(|entry| is_input_anyway(entry)) {
            let stem = split_name(&entry.name).0;
            inputs.push((Key { layout: Layout::Extension, folders: &entry.folders, stem }, entry));
        }
    }

    let test = |&(key, input): &(Key, &Entry)| {
        let answer = answers.get(&key).map(|answer| &answer.file);
        let answer_path = input.file.path().map(|path| match answer.and_then(File::path) {
            Some(existing) => existing.to_owned(),
            None => folders.answer_path(key, path),
        });
        Test {
            input: input.file.clone(),
            answer: answer.filter(|answer| answer.exists()).cloned(),
            answer_path,
            folders: key.folders.to_vec(),
            bare_name: bare_name(&input.name),
            is_loose,
        }
    };
    let tests = inputs.iter().map(test).collect();
    for (key, _) in &inputs {
        answers.remove(key);
    }
    let is_orphan = |entry: &&Entry| {
        let is_left = |key: Key| answers.get(&key).is_some_and(|left| std::ptr::eq(*left, *entry));
        matches!(folders.role(entry), Some(Role::Answer(key)) if is_left(key))
            && !folders.is_build_product(entry, entries)
    };
    (tests, entries.iter().filter(is_orphan).map(|entry| entry.file.clone()).collect())
}
