//! Tells a package's other files from its tests.

use std::collections::HashSet;

use crate::files::Listed;
use crate::testset::layout::pattern::without_gzip;
use crate::testset::layout::table::other_folder;

/// Files of build systems that end in `.in`.
const TEMPLATES: [&str; 5] = ["Makefile", "MANIFEST", "configure", "config.h", "requirements"];

/// Folders of Polygon packages whose files only look like tests.
const POLYGON_FOLDERS: [&str; 4] =
    ["checker-tests", "validator-tests", "statements", "statement-sections"];

/// Other folders in which a package's examples and stray inputs lie.
const SIDE_FOLDERS: [&str; 7] =
    ["att", "attachments", "statement", "testo", "sol", "solutions", "submissions"];

/// The folders that the Kattis format itself puts outside `data/sample` and `data/secret`.
const KATTIS_FOLDERS: &[&str] = &[
    "attachments",
    "generators",
    "input_format_validators",
    "input_validators",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "output_validator",
    "output_validators",
    "problem_statement",
    "statement",
    "submissions",
    "valid_output",
];

/// Extensions and words that people use for the files of a test.
const EXTENSIONS: &[&str] = &[
    "i", "in", "inp", "input", "stdin", "dat", "tst", "out", "ou", "output", "stdout", "ans",
    "sol", "res", "ok", "cor", "expected",
];
const WORDS: &[&str] = &[
    "i", "o", "in", "input", "inputs", "out", "output", "outputs", "ans", "answer", "answers",
    "expected", "test", "case", "sample",
];
const ARCHIVES: [&str; 6] = ["zip", "kpp", "tar", "tgz", "7z", "rar"];

/// The stem, and the extension in lower case.
fn split_name(name: &str) -> (&str, String) {
    let name = &name[..without_gzip(name.as_bytes()).len()];
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem, extension.to_lowercase())
}

fn starts_with_data(folders: &[String]) -> bool {
    matches!(folders, [data, part, ..] if data == "data" && (part == "sample" || part == "secret"))
}

/// The Kattis package whose `data/sample` or `data/secret` holds these folders.
pub(crate) fn kattis_package(folders: &[String]) -> Option<&[String]> {
    let depth = (0..folders.len()).rfind(|&depth| starts_with_data(&folders[depth..]))?;
    Some(&folders[..depth])
}

/// Only the folders below the path that the user gave count.
fn is_under(entry: &Listed, is_such: impl Fn(&str) -> bool) -> bool {
    entry.folders[entry.root_depth..].iter().any(|name| is_such(name))
}

fn is_side_folder(name: &str) -> bool {
    POLYGON_FOLDERS.contains(&name) || SIDE_FOLDERS.contains(&name)
}

/// Whether the file is in a folder that holds tests only if no other does.
pub(super) fn is_on_the_side(entry: &Listed) -> bool {
    is_under(entry, is_side_folder)
}

/// What a folder's path says about its files. Two paths to one folder may differ in that.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Meaning {
    is_kattis_data: bool,
    is_on_the_side: bool,
    /// For a folder such as `out`, the last names of its path, which say whose answers it holds.
    pair: Option<Vec<String>>,
}

impl Meaning {
    pub(crate) fn of(folders: &[String], root_depth: usize) -> Self {
        let is_paired = folders.last().is_some_and(|name| other_folder(name).is_some());
        Self {
            is_kattis_data: kattis_package(folders).is_some(),
            is_on_the_side: folders[root_depth..].iter().any(|name| is_side_folder(name)),
            pair: is_paired.then(|| folders.iter().rev().take(3).cloned().collect()),
        }
    }
}

/// What the files of a listing say about the folders that they are in.
#[derive(Default)]
pub(super) struct Survey<'a> {
    kattis_packages: HashSet<&'a [String]>,
    extensions: HashSet<(&'a [String], String)>,
    /// The stem of each `.in` file.
    inputs: HashSet<(&'a [String], &'a str)>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(entries: &'a [Listed]) -> Self {
        let mut survey = Self::default();
        let descriptions = entries.iter().filter(|entry| entry.name == "problem.yaml");
        let described: HashSet<&[String]> = descriptions.map(|entry| &entry.folders[..]).collect();
        for Listed { folders, name, .. } in entries {
            let (stem, extension) = split_name(name);
            if extension == "in" {
                // Samples alone are no proof: the other tests may be in `data/hidden`.
                let is_whole = |package: &&[String]| {
                    folders[package.len() + 1] == "secret" || described.contains(package)
                };
                survey.kattis_packages.extend(kattis_package(folders).filter(is_whole));
                survey.inputs.insert((folders, stem));
            }
            survey.extensions.insert((folders, extension));
        }
        survey
    }

    fn has(&self, folders: &[String], extension: &str) -> bool {
        self.extensions.contains(&(folders, extension.to_owned()))
    }

    /// Whether a folder holds whole tests, whatever its own name suggests.
    pub(super) fn has_whole_tests(&self, folders: &[String]) -> bool {
        self.has(folders, "in") && (self.has(folders, "ans") || self.has(folders, "out"))
    }

    /// Whether the file is in a Kattis package, but not where that keeps its tests.
    pub(super) fn is_outside_data(&self, entry: &Listed) -> bool {
        let folders = &entry.folders[..];
        let package =
            (0..=folders.len()).rfind(|&depth| self.kattis_packages.contains(&folders[..depth]));
        package.is_some_and(|depth| !starts_with_data(&folders[depth..]))
    }

    /// Whether the file is known to serve another purpose, though its name may fit a layout.
    pub(super) fn is_no_test(&self, entry: &Listed) -> bool {
        let (folders, (stem, extension)) = (&entry.folders[..], split_name(&entry.name));
        // Kattis hands the files in `X.files` to the program that runs on `X.in`.
        let is_handed_over = |depth: usize| {
            let test = folders[depth].strip_suffix(".files");
            test.is_some_and(|test| self.inputs.contains(&(&folders[..depth], test)))
        };
        stem.eq_ignore_ascii_case("readme")
            || (extension == "in" && TEMPLATES.contains(&stem))
            || (entry.root_depth..folders.len()).any(is_handed_over)
    }

    /// Compilers and LaTeX write `.out` files too.
    pub(super) fn is_build_product(&self, entry: &Listed) -> bool {
        let folders = &entry.folders[..];
        let is_latex = split_name(&entry.name).1 == "out"
            && self.has(folders, "tex")
            && !self.has(folders, "in");
        is_latex || (entry.name == "a.out" && !self.inputs.contains(&(folders, "b")))
    }

    /// Why a file that no layout has taken deserves a warning, if it does.
    pub(super) fn suspicion(&self, entry: &Listed) -> Option<&'static str> {
        let is_of_kattis = |name: &str| KATTIS_FOLDERS.contains(&name);
        let is_explained = is_under(entry, |name| POLYGON_FOLDERS.contains(&name))
            || (self.is_outside_data(entry) && is_under(entry, is_of_kattis));
        if is_explained || self.is_no_test(entry) || self.is_build_product(entry) {
            None
        } else if ARCHIVES.contains(&split_name(&entry.name).1.as_str()) {
            Some("an archive inside a test set is not opened")
        } else if !entry.name.contains('.') && !entry.file.exists() {
            Some("a link that leads nowhere may stand for a folder of tests")
        } else if !looks_like_a_test(entry) {
            None
        } else if self.is_outside_data(entry) {
            Some("a Kattis package has its tests in data/sample and data/secret")
        } else if is_on_the_side(entry) {
            Some("a folder of statements, attachments or solutions holds no tests")
        } else {
            Some("no known layout fits here; name a test's files X.in and X.ans")
        }
    }
}

fn looks_like_a_test(entry: &Listed) -> bool {
    let name = &entry.name;
    let (stem, extension) = split_name(name);
    let is_no_letter = |c: char| !c.is_ascii_alphabetic();
    let lower = name.to_lowercase();
    // Any extension counts, as in `1.in.bak` and `1.in.xz`.
    let mut extensions =
        lower.split('.').skip(1).filter_map(|part| part.split(is_no_letter).next());
    let has_number = name.contains(|c: char| c.is_ascii_digit());
    let is_plain = extension == "txt" || extension == "a" || extension.chars().all(is_no_letter);
    let is_named_so = lower.split(is_no_letter).any(|word| WORDS.contains(&word))
        || is_under(entry, |folder| ["inputs", "outputs", "secret", "hidden"].contains(&folder));
    extensions.any(|extension| EXTENSIONS.contains(&extension))
        || (is_plain
            && (is_named_so
                || (has_number && (extension == "a" || stem.chars().all(is_no_letter)))))
}
