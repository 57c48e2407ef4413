//! Warns of the parts of a test set that are not used.

use std::io::{self, Read};
use std::path::Path;

use crate::files::listed;
use crate::{File, TestSet};

impl TestSet {
    /// Names the files that look like tests and are not read, with one warning for each folder and
    /// cause.
    pub fn warnings(&self) -> Vec<String> {
        let key = |(file, cause): &(File, &'static str)| {
            (Path::new(file.name()).parent().map(Path::to_owned), *cause)
        };
        let warning = |run: &[(File, &'static str)]| {
            format!("not read: {}: {}", listed(run.iter().map(|(file, _)| file.name())), run[0].1)
        };
        self.unread.chunk_by(|a, b| key(a) == key(b)).map(warning).collect()
    }

    /// A warning if the set has points of its own, which scores here do not follow.
    pub(crate) fn unused_points(&self) -> Option<String> {
        const SEARCHED_BYTES: u64 = 1 << 20;
        let has_points = |file: &&File| {
            let text = file.read(|source| io::read_to_string(source.take(SEARCHED_BYTES)));
            let text = text.flatten().unwrap_or_default();
            ["score", "points", "range:"].iter().any(|word| text.contains(word))
        };
        let files: Vec<&File> = self.scoring_files.iter().filter(has_points).collect();
        if files.is_empty() {
            return None;
        }
        let files = listed(files.into_iter().map(File::name));
        Some(format!("the points in {files} are not used: scores follow the game's own subtasks"))
    }
}
