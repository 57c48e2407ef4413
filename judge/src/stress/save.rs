//! Adds a failing input to a test set, with its answer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use perfectplay_problem::{Limits, Method, Problem, Subtasks};
use sha2::{Digest, Sha256};

use crate::JudgeError;
use crate::files::text_of;
use crate::generate::save::save as save_tests;
use crate::report::StressReport;
use crate::solving::Outline;

/// Saves the report's failing input under `folder`, if it has one. The name comes from the content,
/// so no other test is replaced and none is added twice.
pub fn save(report: &mut StressReport, folder: &Path) -> Result<(), JudgeError> {
    let (Some(failure), Some(problem)) = (&report.failure, &report.problem) else { return Ok(()) };
    let text = &failure.sample.text;
    let digest = Sha256::digest(text);
    let name = String::from_iter(digest[..4].iter().map(|byte| format!("{byte:02x}")));
    let path = folder_for(text, problem, folder).join(format!("stress-{name}.in"));
    let answer = (path.with_extension("ans"), failure.expected.clone().into_bytes());
    save_tests(&[[(path.clone(), text.clone()), answer]], false)?;
    report.saved = Some(text_of(path));
    Ok(())
}

/// A Kattis package has tests only under `data`. If they are in groups as `generate` writes them,
/// this one goes into the first that it fits.
fn folder_for(text: &[u8], problem: &Arc<dyn Problem>, root: &Path) -> PathBuf {
    let is_data = |data: &PathBuf| ["sample", "secret"].iter().any(|name| data.join(name).is_dir());
    let Some(data) = [root.join("data"), root.to_owned()].into_iter().find(is_data) else {
        return root.to_owned();
    };
    let secret = data.join("secret");
    let reader = problem.reader(Box::new(text), Limits::NONE, Method::Direct);
    let subtasks = Outline::of(reader).map_or(Subtasks::NONE, |outline| outline.subtasks);
    let fitting = (0..problem.subtasks().len()).filter(|&index| subtasks.contains(index));
    let mut groups = fitting.map(|index| secret.join(format!("group{}", index + 1)));
    groups.find(|group| group.is_dir()).unwrap_or(secret.clone())
}
