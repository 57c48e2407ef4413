//! Tells a package's other files from its tests.

use std::collections::HashSet;

use super::pattern::{Pattern, without_gzip};
use crate::files::Entry;

/// Files of build systems that end in `.in`.
const TEMPLATES: [&str; 5] = ["Makefile", "MANIFEST", "configure", "config.h", "requirements"];

/// Folders in which Kattis, Polygon and CMS packages keep files that only look like tests.
const AUXILIARY_FOLDERS: [Pattern; 12] = [
    Pattern("*_validator"),
    Pattern("*_validators"),
    Pattern("*_visualizer"),
    Pattern("invalid_*"),
    Pattern("valid_*"),
    Pattern("statement*"),
    Pattern("problem_statement*"),
    Pattern("attachments*"),
    Pattern("generators*"),
    Pattern("solutions*"),
    Pattern("submissions*"),
    Pattern("stresses*"),
];

/// Extensions and words that people use for the files of a test.
const EXTENSIONS: [&str; 12] =
    ["in", "inp", "input", "dat", "out", "ou", "output", "ans", "sol", "res", "ok", "expected"];
const WORDS: [&str; 8] = ["in", "input", "out", "output", "ans", "answer", "test", "sample"];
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
pub(super) fn kattis_package(folders: &[String]) -> Option<&[String]> {
    let depth = (0..folders.len()).rfind(|&depth| starts_with_data(&folders[depth..]))?;
    Some(&folders[..depth])
}

/// Only the folders below the path that the user gave count.
pub(super) fn is_auxiliary(entry: &Entry) -> bool {
    entry.folders[entry.root_depth..].iter().any(|name| {
        ["att", "gen", "sol", "testo", "checker-tests", "validator-tests"].contains(&name.as_str())
            || AUXILIARY_FOLDERS.iter().any(|pattern| pattern.parts(name.as_bytes()).is_some())
    })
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
    pub(super) fn of(entries: &'a [Entry]) -> Self {
        let mut survey = Self::default();
        for Entry { folders, name, .. } in entries {
            let (stem, extension) = split_name(name);
            if extension == "in" {
                survey.kattis_packages.extend(kattis_package(folders));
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
    pub(super) fn is_outside_data(&self, entry: &Entry) -> bool {
        let folders = &entry.folders[..];
        let package =
            (0..=folders.len()).rfind(|&depth| self.kattis_packages.contains(&folders[..depth]));
        package.is_some_and(|depth| !starts_with_data(&folders[depth..]))
    }

    /// Whether the file is known to serve another purpose, though its name may fit a layout.
    pub(super) fn is_no_test(&self, entry: &Entry) -> bool {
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
    pub(super) fn is_build_product(&self, entry: &Entry) -> bool {
        let folders = &entry.folders[..];
        let is_latex = split_name(&entry.name).1 == "out"
            && self.has(folders, "tex")
            && !self.has(folders, "in");
        is_latex || (entry.name == "a.out" && !self.inputs.contains(&(folders, "b")))
    }

    /// Why a file that no layout has taken deserves a warning, if it does.
    pub(super) fn suspicion(&self, entry: &Entry) -> Option<&'static str> {
        if self.is_no_test(entry) || self.is_build_product(entry) || is_auxiliary(entry) {
            None
        } else if ARCHIVES.contains(&split_name(&entry.name).1.as_str()) {
            Some("an archive inside a test set is not opened")
        } else if !looks_like_a_test(&entry.name) {
            None
        } else if self.is_outside_data(entry) {
            Some("a Kattis package has its tests in data/sample and data/secret")
        } else {
            Some("no known layout makes a test of such a name here")
        }
    }
}

fn looks_like_a_test(name: &str) -> bool {
    let (stem, extension) = split_name(name);
    let is_no_letter = |c: char| !c.is_ascii_alphabetic();
    let lower = name.to_lowercase();
    // Any extension counts, as in `1.in.bak` and `1.in.xz`.
    let mut extensions =
        lower.split('.').skip(1).filter_map(|part| part.split(is_no_letter).next());
    let has_number = name.contains(|c: char| c.is_ascii_digit());
    let is_plain = extension == "txt" || extension == "a" || extension.chars().all(is_no_letter);
    let is_named_so = lower.split(is_no_letter).any(|word| WORDS.contains(&word));
    extensions.any(|extension| EXTENSIONS.contains(&extension))
        || (is_plain && (is_named_so || (has_number && stem.chars().all(is_no_letter))))
}
