//! The files of a package, by their paths in it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::time::Duration;

use perfectplay_problem::text::decoded;
use serde::de::DeserializeOwned;

use super::Files;
use crate::File;

const MOST_SETTINGS_BYTES: u64 = 16 << 20;

pub(super) struct Contents(pub(super) BTreeMap<String, File>);

/// The cause to refuse a package for a `setting` in one of its files.
pub(super) fn unsupported<T>(file: &str, setting: &str) -> Result<T, String> {
    Err(format!("{file}: {setting} changes scores, and perfectplay does not implement it"))
}

pub(super) fn seconds(file: &str, value: f64) -> Result<Duration, String> {
    let time = Duration::try_from_secs_f64(value).ok().filter(|_| (0.001..=1e6).contains(&value));
    time.ok_or_else(|| format!("{file}: {value} is no time in seconds"))
}

pub(super) fn mebibytes(value: f64) -> u64 {
    (value * f64::from(1 << 20)) as u64
}

impl Contents {
    /// The file at `path`, which may be gzipped.
    pub(super) fn get(&self, path: &str) -> Option<&File> {
        self.0.get(path).or_else(|| self.0.get(&format!("{path}.gz")))
    }

    /// The files below `folder`, with their paths from there.
    pub(super) fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &File)> + use<'_> {
        let start = format!("{folder}/");
        let rest = self.0.range(start.clone()..);
        rest.map_while(move |(path, file)| Some((path.strip_prefix(&start)?, file)))
    }

    /// The names of the files and folders in `folder`.
    pub(super) fn names_in(&self, folder: &str) -> Vec<&str> {
        let mut names =
            Vec::from_iter(self.below(folder).filter_map(|(path, _)| path.split('/').next()));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The one file at `path`, or all the files in that folder.
    pub(super) fn program(&self, path: &str) -> Files {
        let alone = self.0.get(path).zip(path.rsplit('/').next()).map(|(file, name)| (name, file));
        let files = alone.into_iter().chain(self.below(path));
        files.map(|(name, file)| (name.to_owned(), file.clone())).collect()
    }

    /// The source at `path`, and the headers in `folders`.
    pub(super) fn source_with_headers(&self, path: &str, folders: &[&str]) -> Files {
        let all = folders.iter().flat_map(|folder| self.program(folder));
        let headers = all.filter(|(name, _)| name.ends_with(".h") || name.ends_with(".hpp"));
        self.program(path).into_iter().chain(headers).collect()
    }

    pub(super) fn text(&self, path: &str) -> Result<Option<String>, String> {
        let read = |file: &File| {
            let mut bytes = Vec::new();
            file.read(|source| decoded(source).take(MOST_SETTINGS_BYTES).read_to_end(&mut bytes))??;
            io::Result::Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        self.0.get(path).map(read).transpose().map_err(|error| format!("{path}: {error}"))
    }

    /// A file that is empty or not there has the default of every key.
    pub(super) fn yaml<T: DeserializeOwned + Default>(&self, path: &str) -> Result<T, String> {
        let text = self.text(path)?.unwrap_or_default();
        let parsed = yaml_serde::from_str::<Option<T>>(&text);
        parsed.map(Option::unwrap_or_default).map_err(|error| format!("{path}: {error}"))
    }

    pub(super) fn json<T: DeserializeOwned + Default>(&self, path: &str) -> Result<T, String> {
        let parsed = self.text(path)?.map(|text| serde_json::from_str(&text)).transpose();
        parsed.map(Option::unwrap_or_default).map_err(|error| format!("{path}: {error}"))
    }
}
