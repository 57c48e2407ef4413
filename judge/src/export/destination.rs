//! Writes a package in the place of the one before it, and touches no file of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::job::{PackageFormat, refusal};
use super::plan::digest;
use crate::files::{context_of, text_of};
use crate::generate::Stop;
use crate::testset::manifest::has_digest;
use crate::testset::saving::{Changes, links_of};
use crate::{File, replace_file};

const RECORD: &str = "perfectplay-package.json";

/// This is stored data, which docs/packages.md describes.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    uuid: String,
    /// The digest of each file that we have written, by its path. A link has that of its target.
    files: BTreeMap<String, String>,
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
        if name.is_empty() || (format != PackageFormat::Cms && !is_plain) {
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
    fn is_free(&self, name: &str) -> bool {
        !self.folder.join(name).exists()
            || self.old.files.get(name).is_some_and(|old| self.holds(name, old))
    }

    /// Whether the user has added a statement, or edited ours.
    pub(super) fn has_users_statement(&self) -> bool {
        let folder = self.format.statement_folder();
        let names = fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten();
        names.map(|entry| text_of(entry.file_name())).any(|name| {
            ["problem.", "statement."].iter().any(|start| name.starts_with(start))
                && [".tex", ".md", ".pdf"].iter().any(|end| name.ends_with(end))
                && !self.is_free(&format!("{folder}/{name}"))
        })
    }

    /// Adds to `files` what must be removed, and takes out what the user may keep. Returns the new record.
    fn reconcile(&self, files: &mut Changes) -> Result<BTreeMap<String, String>, Stop> {
        let mut new = BTreeMap::from_iter(
            files.others.iter().map(|(name, text)| (name.clone(), digest(text))),
        );
        for test in &files.tests {
            let own = ["in", "ans"].map(|extension| format!("{}.{extension}", test.name));
            let links = links_of(&test.name, &test.links).into_iter().map(|(name, _)| name);
            let digests = [digest(&test.input), digest(&test.answer)].into_iter().cycle();
            new.extend(own.into_iter().chain(links).zip(digests));
        }
        for name in BTreeSet::from_iter(new.keys().chain(self.old.files.keys())) {
            let (path, ours, old) =
                (self.folder.join(name), new.get(name), self.old.files.get(name));
            // The user's edits stay as long as we have nothing new to say in that file.
            let may_keep_edits = match ours {
                Some(_) => ours == old && (name.ends_with(".yaml") || name.ends_with(".timelimit")),
                None => name.contains("statement/"),
            };
            if self.is_free(name) || ours.is_some_and(|digest| self.holds(name, digest)) {
                // Writing would follow a link.
                files.outdated.extend((ours.is_none() || path.is_symlink()).then(|| name.clone()));
            } else if may_keep_edits {
                files.others.retain(|(own, _)| own != name);
            } else {
                let whose = if old.is_some() { "has been edited" } else { "is not from `package`" };
                let fate = if ours.is_some() { "replaced" } else { "removed" };
                return Err(fault_at(
                    &path,
                    format!(
                        "this file {whose}, and would be {fate}; move it away, or name another folder"
                    ),
                ));
            }
        }
        Ok(new)
    }

    /// Refuses at once what [`Self::write`] would.
    pub(super) fn check(&self, files: &Changes) -> Result<(), Stop> {
        self.reconcile(&mut files.clone()).map(drop)
    }

    pub(super) fn write(&self, mut files: Changes, uuid: String) -> Result<(), Stop> {
        let record = Record { uuid, files: self.reconcile(&mut files)? };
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
