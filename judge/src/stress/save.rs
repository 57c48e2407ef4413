//! Adds a failing input to a test set, with its answer.

use std::path::{Path, PathBuf};

use perfectplay_problem::Subtask;
use sha2::{Digest, Sha256};

use crate::JudgeError;
use crate::files::text_of;
use crate::report::StressReport;
use crate::solving::subtasks_of;
use crate::testset::saving::{Changes, NewTest};

/// Saves the report's failing input under `folder`, if it has one. The name comes from the content,
/// so no other test is replaced and none is added twice.
pub fn save(report: &mut StressReport, folder: &Path) -> Result<(), JudgeError> {
    let (Some(failure), Some(problem)) = (&report.failure, &report.problem) else { return Ok(()) };
    let text = &failure.sample.text;
    let digest = Sha256::digest(text);
    let name = String::from_iter(digest[..4].iter().map(|byte| format!("{byte:02x}")));

    // A Kattis package has tests only under `data`. If they are in groups as `generate` writes them,
    // this one goes into each that it fits.
    let is_data = |data: &PathBuf| ["sample", "secret"].iter().any(|name| data.join(name).is_dir());
    let data = [folder.join("data"), folder.to_owned()].into_iter().find(is_data);
    let (fitting, count) = (subtasks_of(problem, text), problem.subtasks().len());
    let groups = (0..count)
        .filter(|&index| fitting.contains(index))
        .map(|index| Subtask::folder(index, count));
    let mut links = Vec::from_iter(
        groups.filter(|group| data.as_ref().is_some_and(|data| data.join(group).is_dir())),
    );
    let home = match (&data, links.is_empty()) {
        (None, _) => String::new(),
        (_, true) => "secret/".to_owned(),
        (_, false) => links.remove(0) + "/",
    };
    let (name, answer) = (format!("{home}stress-{name}"), failure.expected.clone().into_bytes());
    let root = data.as_deref().unwrap_or(folder);
    let path = root.join(format!("{name}.in"));
    Changes {
        tests: vec![NewTest { name, links, input: text.clone(), answer }],
        ..Changes::default()
    }
    .apply(root, false)?;
    report.saved = Some(text_of(path));
    Ok(())
}
