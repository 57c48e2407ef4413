//! Notices when programs write in the folder that they share.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The folder may be a whole home, so only the entries nearest to its top are watched.
const MOST_ENTRIES: usize = 2_000;

/// When each file and folder was last changed. A file that has come and gone shows in its folder's
/// time.
#[derive(Default)]
pub(super) struct FolderState(BTreeMap<PathBuf, (i64, i64)>);

fn changed_at(path: &Path) -> Option<(i64, i64)> {
    fs::symlink_metadata(path).ok().map(|file| (file.ctime(), file.ctime_nsec()))
}

impl FolderState {
    /// Notes the state of `root`, unless that was done before.
    pub(super) fn watch(&mut self, root: PathBuf) {
        let (mut waiting, mut room) = (VecDeque::from([root]), MOST_ENTRIES);
        while let Some(path) = waiting.pop_front() {
            if self.0.contains_key(&path) {
                continue;
            }
            let Some(time) = changed_at(&path) else { continue };
            if !path.is_symlink()
                && let Ok(entries) = fs::read_dir(&path)
            {
                for entry in entries.flatten().take(room) {
                    waiting.push_back(entry.path());
                    room -= 1;
                }
            }
            self.0.insert(path, time);
        }
    }

    /// A path that has changed since, as deep as can be told.
    pub(super) fn change(&self) -> Option<PathBuf> {
        let is_changed = |(path, time): &(&PathBuf, &(i64, i64))| changed_at(path) != Some(**time);
        let (changed, _) = self.0.iter().rfind(is_changed)?;
        let inside = fs::read_dir(changed).into_iter().flatten().flatten().take(MOST_ENTRIES);
        let new = inside.map(|entry| entry.path()).filter(|path| !self.0.contains_key(path)).min();
        Some(new.unwrap_or_else(|| changed.clone()))
    }
}
