//! Tells a package's other files from its tests.

use std::collections::HashSet;

use crate::files::Listed;
use crate::testset::layout::pattern::without_gzip;
use crate::testset::layout::table::other_folder;

/// Files of build systems that end in `.in`.
const TEMPLATES: [&str; 5] = ["Makefile", "MANIFEST", "configure", "config.h", "requirements"];

/// Folders of Polygon and TPS packages whose files only look like tests.
const PACKAGE_FOLDERS: [&[&str]; 5] = [
    &["checker-tests"],
    &["validator-tests"],
    &["statements"],
    &["statement-sections"],
    &["gen", "manual"],
];

/// Other folders in which a package's examples and stray inputs lie.
const SIDE_FOLDERS: [&str; 7] =
    ["att", "attachments", "statement", "testo", "sol", "solutions", "submissions"];

/// How the names of the folders start that the Kattis format has outside its tests.
const KATTIS_FOLDERS: [&str; 9] = [
    "attachments",
    "generators",
    "input_",
    "invalid_",
    "output_",
    "problem_statement",
    "statement",
    "submissions",
    "valid_",
];

/// Extensions of the notes that Kattis keeps beside a test, as in `1.in.statement`.
const KATTIS_NOTES: [&str; 2] = ["download", "statement"];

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

fn has_side_folder(folders: &[String]) -> bool {
    folders.iter().any(|name| SIDE_FOLDERS.contains(&name.as_str()))
}

fn has_package_folder(folders: &[String]) -> bool {
    PACKAGE_FOLDERS.iter().any(|path| folders.windows(path.len()).any(|part| part == *path))
}

/// Whether the file is a test only in a set that has no other. A plain `input.txt` beside other
/// tests is somebody's scratch file.
pub(super) fn is_on_the_side(entry: &Listed) -> bool {
    has_side_folder(&entry.folders[entry.root_depth..])
        || ["input.txt", "output.txt"].iter().any(|name| entry.name.eq_ignore_ascii_case(name))
}

/// What a folder's path says about its files. Two paths to one folder may differ in that.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct PathMeaning {
    is_kattis_data: bool,
    is_on_the_side: bool,
    /// For a folder such as `out`, the last names of its path, which say whose answers it holds.
    pair: Option<Vec<String>>,
}

impl PathMeaning {
    pub(crate) fn of(folders: &[String], root_depth: usize) -> Self {
        let is_paired = folders.last().is_some_and(|name| other_folder(name).is_some());
        let below = &folders[root_depth..];
        Self {
            is_kattis_data: kattis_package(folders).is_some(),
            is_on_the_side: has_side_folder(below) || has_package_folder(below),
            pair: is_paired.then(|| folders.iter().rev().take(3).cloned().collect()),
        }
    }
}

/// What the files of a listing say about the folders that they are in.
#[derive(Default)]
pub(super) struct Survey<'a> {
    kattis_packages: HashSet<&'a [String]>,
    /// The folders, the stem and the extension of each file.
    files: HashSet<(&'a [String], &'a str, String)>,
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
            }
            survey.files.insert((folders, stem, extension));
        }
        survey
    }

    fn has(&self, folders: &[String], stem: &str, extension: &str) -> bool {
        self.files.contains(&(folders, stem, extension.to_owned()))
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
            test.is_some_and(|test| self.has(&folders[..depth], test, "in"))
        };
        stem.eq_ignore_ascii_case("readme")
            || KATTIS_NOTES.contains(&extension.as_str())
            || has_package_folder(&folders[entry.root_depth..])
            || (extension == "in" && TEMPLATES.contains(&stem))
            || (entry.root_depth..folders.len()).any(is_handed_over)
    }

    /// Compilers and LaTeX write `.out` files too.
    pub(super) fn is_build_product(&self, entry: &Listed) -> bool {
        let (folders, (stem, extension)) = (&entry.folders[..], split_name(&entry.name));
        extension == "out"
            && (self.has(folders, stem, "tex") || (stem == "a" && !self.has(folders, "b", "in")))
    }

    /// Why a file that no layout has taken deserves a warning, if it does.
    pub(super) fn suspicion(&self, entry: &Listed) -> Option<&'static str> {
        let is_of_kattis = |name: &str| KATTIS_FOLDERS.iter().any(|start| name.starts_with(start));
        let is_explained = self.is_outside_data(entry) && is_under(entry, is_of_kattis);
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
        } else if has_side_folder(&entry.folders[entry.root_depth..]) {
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
