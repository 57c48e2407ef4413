//! Writes a package in the place of the one before it, and touches no file of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::job::{PackageFormat, refusal};
use super::plan::digest;
use crate::files::{context_of, text_of};
use crate::generate::Stop;
use crate::testset::manifest::has_digest;
use crate::testset::saving::{Changes, links_of};
use crate::{File, replace_file};

const RECORD: &str = "perfectplay-package.json";
const STATEMENT_FOLDERS: [&str; 2] = ["statement", "problem_statement"];
/// The keys of `problem.yaml` that we write only for some problems.
const OPTIONAL_KEYS: [&str; 5] =
    ["problem_format_version", "type", "grading", "validation", "validator_flags"];

/// This is stored data, which docs/packages.md describes.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    uuid: String,
    /// The digest of each file that we have written, by its path. A link has that of its target.
    files: BTreeMap<String, String>,
    /// The path of the statement, if it is our skeleton.
    skeleton: Option<String>,
}

pub(super) struct Destination<'a> {
    folder: &'a Path,
    format: PackageFormat,
    /// The problem's short name.
    pub(super) name: String,
    old: Record,
}

impl<'a> Destination<'a> {
    pub(super) fn open(folder: &'a Path, format: PackageFormat) -> Result<Self, Stop> {
        let name = context_of(folder).pop().unwrap_or_default();
        let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        if name.is_empty() || folder.is_symlink() && !folder.exists() {
            return Err(fault_at(folder, "this names no folder that a package can be written to"));
        } else if format != PackageFormat::Cms && !is_plain {
            return Err(fault_at(
                folder,
                "Kattis takes only a folder whose name has just the letters a to z and digits",
            ));
        }
        if let Some(file) = folder.ancestors().find(|path| path.is_file()) {
            return Err(fault_at(file, "this is no folder"));
        }
        let path = folder.join(RECORD);
        let mut old: Record = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Record::default(),
            text => text
                .and_then(|text| Ok(serde_json::from_slice(&text)?))
                .map_err(|error| fault_at(&path, error))?,
        };
        old.files.retain(|name, _| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        });
        Ok(Self { folder, format, name, old })
    }

    /// A problem keeps its first one when its rules change.
    pub(super) fn uuid(&self, rules: &str) -> String {
        let kept = self.old.uuid.replace('-', "");
        if kept.len() == 32 && kept.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return self.old.uuid.clone();
        }
        // Version 8 is for identifiers that are made in a way of one's own.
        let hex = digest(format!("{}\n{rules}", self.name).as_bytes());
        format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
    }

    fn holds(&self, name: &str, digest: &str) -> bool {
        has_digest(&File::at(&self.folder.join(name)), digest)
    }

    /// Whether the file is absent, or as we have left it.
    fn is_unedited(&self, name: &str) -> bool {
        !self.folder.join(name).exists()
            || self.old.files.get(name).is_some_and(|old| self.holds(name, old))
    }

    /// The paths of the files below these folders of the package.
    fn files_in<'f>(&'f self, folders: &'f [&str]) -> impl Iterator<Item = String> + 'f {
        let walk = |folder: &&str| WalkDir::new(self.folder.join(folder)).sort_by_file_name();
        let files = folders.iter().flat_map(walk).flatten().filter(|entry| entry.path().is_file());
        files.filter_map(|entry| Some(text_of(entry.path().strip_prefix(self.folder).ok()?)))
    }

    /// The English statements in the folder, in the place of any format.
    fn statements(&self) -> impl Iterator<Item = String> {
        self.files_in(&STATEMENT_FOLDERS).filter(|name| {
            let file = name.split_once('/').and_then(|(_, file)| file.rsplit_once('.'));
            matches!(file, Some(("problem.en" | "problem" | "statement", "tex" | "md" | "pdf")))
        })
    }

    /// The statement that the folder has already, unless it is our unedited skeleton. Of several, it is
    /// the one in TeX, which has the title.
    pub(super) fn users_statement(&self) -> Result<Option<PathBuf>, Stop> {
        let is_users =
            |name: &String| self.old.skeleton.as_ref() != Some(name) || !self.is_unedited(name);
        let (all, home) =
            (Vec::from_iter(self.statements().filter(is_users)), self.format.statement_folder());
        match (all.iter().rfind(|name| Path::new(name).starts_with(home)), all.first()) {
            (None, Some(other)) => Err(fault_at(
                &self.folder.join(other),
                format!(
                    "this format has its statement in {home}/; move it there, or give it with --statement"
                ),
            )),
            (found, _) => Ok(found.map(|name| self.folder.join(name))),
        }
    }

    /// Refuses a file of the user's that a judge would take beside the `planned` ones, or in their place.
    fn refuse_rivals(&self, planned: &BTreeMap<String, String>) -> Result<(), Stop> {
        let is_known =
            |name: &String| planned.contains_key(name) || self.old.files.contains_key(name);
        let tests =
            self.files_in(&["data/sample", "data/secret"]).filter(|name| name.ends_with(".in"));
        if let Some(stray) = tests.chain(self.files_in(&["input"])).find(|name| !is_known(name)) {
            let cause = "this test is not from `package`, and has not been checked; keep your tests in another folder than the package";
            return Err(fault_at(&self.folder.join(stray), cause));
        }
        // CMS takes only the PDF, so its source may lie beside it.
        let is_at_home = |name: &String| {
            self.format != PackageFormat::Cms
                && Path::new(name).starts_with(self.format.statement_folder())
        };
        let is_rival = |name: &String| {
            is_at_home(name) && !planned.contains_key(name) && !self.is_unedited(name)
        };
        match self.statements().find(is_rival).filter(|_| planned.keys().any(is_at_home)) {
            Some(rival) => Err(fault_at(
                &self.folder.join(rival),
                "judges may show this statement in place of the given one; move it away",
            )),
            None => Ok(()),
        }
    }

    /// The keys that the user has added to a file of settings, such as `license`, if the rest of it is
    /// as we have left it. We now have `ours` for that file.
    fn added_keys(&self, name: &str, ours: &[u8]) -> Option<String> {
        let key_of = |line: &str| {
            let key = line.split_once(':').filter(|_| !line.starts_with([' ', '\t', '-', '#']));
            key.map(|(key, _)| key.to_owned())
        };
        let our_keys = Vec::from_iter(String::from_utf8_lossy(ours).lines().filter_map(key_of));
        let (mut rest, mut added, mut is_added) = (String::new(), String::new(), true);
        let text = fs::read_to_string(self.folder.join(name)).ok()?;
        // After our keys, the mark of a document's start would begin a second one.
        for line in text.lines().filter(|line| line.trim_end() != "---") {
            if let Some(key) = key_of(line) {
                is_added = !our_keys.contains(&key) && !OPTIONAL_KEYS.contains(&&key[..]);
            }
            let is_users = is_added || line.trim().is_empty() || line.starts_with('#');
            if is_users { &mut added } else { &mut rest }.extend([line, "\n"]);
        }
        (self.old.files.get(name) == Some(&digest(rest.as_bytes()))).then_some(added)
    }

    /// Adds to `files` what must be removed, and takes out what the user keeps. Returns the digests of
    /// the files that are ours afterwards.
    fn reconcile(&self, files: &mut Changes) -> Result<BTreeMap<String, String>, Stop> {
        let planned = digests_of(files);
        self.refuse_rivals(&planned)?;
        let is_in = |name: &str, folders: &[&str]| {
            folders.iter().any(|folder| Path::new(name).starts_with(folder))
        };
        let has_statement = planned.keys().any(|name| is_in(name, &STATEMENT_FOLDERS));
        let (mut recorded, statements) = (planned.clone(), Vec::from_iter(self.statements()));
        for name in BTreeSet::from_iter(planned.keys().chain(self.old.files.keys())) {
            let (path, new, old) =
                (self.folder.join(name), planned.get(name), self.old.files.get(name));
            let (is_unedited, is_of_statement) =
                (self.is_unedited(name), is_in(name, &STATEMENT_FOLDERS));
            let is_as_planned = new.is_some_and(|digest| self.holds(name, digest));
            let is_settings = name.ends_with(".yaml") || name.ends_with(".timelimit");
            let content = files.others.iter().position(|(own, _)| own == name);
            if new.is_none()
                && is_of_statement
                && (!is_unedited
                    || !statements.contains(name)
                    || !has_statement && self.old.skeleton.as_ref() != Some(name))
            {
                // Only another statement takes the place of one that was given. A picture stays, since a
                // translation may show it.
                recorded.extend(old.map(|old| (name.clone(), old.clone())));
            } else if !is_unedited
                && is_as_planned
                && (is_of_statement || is_in(name, &["submissions", "sol"]))
            {
                // It may be the user's only copy, so it does not become ours to replace or remove.
                recorded.remove(name);
                files.others.retain(|(own, _)| own != name);
            } else if is_unedited || is_as_planned {
                // Writing would follow a link.
                files.outdated.extend((new.is_none() || path.is_symlink()).then(|| name.clone()));
            } else if is_settings && new == old {
                files.others.retain(|(own, _)| own != name);
            } else if let Some(content) =
                content.filter(|_| is_settings).map(|index| &mut files.others[index].1)
                && let Some(added) = self.added_keys(name, content)
            {
                content.extend(added.bytes());
            } else {
                let origin =
                    if old.is_some() { "has been edited" } else { "is not from `package`" };
                let fate = if new.is_some() { "replaced" } else { "removed" };
                let cause = format!(
                    "this file {origin}, and would be {fate}; move it away, or name another folder"
                );
                return Err(fault_at(&path, cause));
            }
        }
        Ok(recorded)
    }

    /// Refuses at once what [`Self::write`] would.
    pub(super) fn check(&self, files: &Changes) -> Result<(), Stop> {
        self.reconcile(&mut files.clone()).map(drop)
    }

    pub(super) fn write(
        &self,
        mut files: Changes,
        uuid: String,
        skeleton: Option<String>,
    ) -> Result<(), Stop> {
        let record = Record { uuid, files: self.reconcile(&mut files)?, skeleton };
        write_files(&files, self.folder)?;
        for folder in files.outdated.iter().flat_map(|name| Path::new(name).ancestors().skip(1)) {
            // This removes only the folders that are left empty.
            let _ = fs::remove_dir(self.folder.join(folder));
        }
        // It comes last, so that a run which was cut off can be repeated.
        let (path, text) = (self.folder.join(RECORD), serde_json::to_string_pretty(&record));
        replace_file(&path, (text.expect("it is plain data") + "\n").as_bytes())
            .map_err(|error| fault_at(&path, error))
    }
}

fn digests_of(files: &Changes) -> BTreeMap<String, String> {
    let mut all =
        BTreeMap::from_iter(files.others.iter().map(|(name, text)| (name.clone(), digest(text))));
    for test in &files.tests {
        let own = ["in", "ans"].map(|extension| format!("{}.{extension}", test.name));
        let links = links_of(&test.name, &test.links).into_iter().map(|(name, _)| name);
        let digests = [digest(&test.input), digest(&test.answer)].into_iter().cycle();
        all.extend(own.into_iter().chain(links).zip(digests));
    }
    all
}

/// Scripts are made executable.
pub(super) fn write_files(files: &Changes, folder: &Path) -> Result<(), Stop> {
    files.apply(folder, true)?;
    for (name, _) in files.others.iter().filter(|(_, text)| text.starts_with(b"#!")) {
        let path = folder.join(name);
        let mode = |file: fs::Metadata| file.permissions().mode();
        let old = fs::metadata(&path).map(mode);
        old.and_then(|old| {
            fs::set_permissions(&path, Permissions::from_mode(old | (old & 0o444) >> 2))
        })
        .map_err(|error| fault_at(&path, error))?;
    }
    Ok(())
}

fn fault_at(path: &Path, cause: impl Display) -> Stop {
    refusal(format!("{}: {cause}", text_of(path)))
}
