//! Saves new tests, so that a test and its answer change together and only when asked.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use perfectplay_problem::text::printable;

use crate::JudgeError;
use crate::files::{Draft, text_of};

#[derive(Clone)]
pub(crate) struct NewTest {
    /// Its path without `.in`.
    pub(crate) name: String,
    /// The other folders that get links to it.
    pub(crate) links: Vec<String>,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Vec<u8>,
}

/// All paths are below one folder.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub(crate) tests: Vec<NewTest>,
    /// Other files, each with its content. They are replaced without a question.
    pub(crate) others: Vec<(String, Vec<u8>)>,
    /// Other files that are removed without a question.
    pub(crate) outdated: Vec<String>,
    /// The files and links of tests to remove.
    pub(crate) stale: Vec<String>,
}

/// The links to the test with this `name` in other `folders`: the path of each, and its target.
pub(crate) fn links_of(name: &str, folders: &[String]) -> Vec<(String, PathBuf)> {
    let (_, own) = name.rsplit_once('/').unwrap_or(("", name));
    let link = |folder: &String, extension: &str| {
        let up = "../".repeat(folder.split('/').count());
        (format!("{folder}/{own}.{extension}"), format!("{up}{name}.{extension}").into())
    };
    folders
        .iter()
        .flat_map(|folder| ["in", "ans"].map(|extension| link(folder, extension)))
        .collect()
}

impl Changes {
    /// Unless it may `force` them, it refuses changes that replace or remove a test. No test changes
    /// unless all can be written.
    pub(crate) fn apply(&self, root: &Path, force: bool) -> Result<(), JudgeError> {
        let links =
            Vec::from_iter(self.tests.iter().flat_map(|test| links_of(&test.name, &test.links)));
        let files_of = |test: &NewTest| {
            ["in", "ans"].map(|extension| root.join(format!("{}.{extension}", test.name)))
        };
        let refuse = |path: &Path, what: &str| match force {
            true => Ok(()),
            false => Err(JudgeError::Usage(format!(
                "{} holds {what}; --force replaces it",
                printable(&text_of(path))
            ))),
        };
        let mut changed_answers = Vec::new();
        for (test, [input, answer]) in self.tests.iter().map(|test| (test, files_of(test))) {
            if differs(&input, &test.input)? {
                refuse(&input, "another test")?;
            }
            changed_answers.push(differs(&answer, &test.answer)?);
            if changed_answers.last() == Some(&true) {
                refuse(&answer, "another answer")?;
            }
        }
        let mut in_the_way = Vec::from_iter(self.stale.iter().map(|name| root.join(name)));
        let texts =
            self.tests.iter().flat_map(|test| [&test.input, &test.answer].repeat(test.links.len()));
        for ((path, target), text) in
            links.iter().map(|(name, target)| (root.join(name), target)).zip(texts)
        {
            // A copy of a set may have files in the place of its links.
            let is_same = fs::read_link(&path)
                .map_or_else(|_| !differs(&path, text).unwrap_or(true), |old| old == *target);
            if !is_same {
                in_the_way.push(path);
            }
        }
        in_the_way.first().map_or(Ok(()), |path| refuse(path, "a part of other tests"))?;

        in_the_way.extend(self.outdated.iter().map(|name| root.join(name)));
        // A draft would follow a link that has the name of a new test.
        let (old_links, old_files): (Vec<_>, Vec<_>) =
            in_the_way.into_iter().partition(|path| path.is_symlink());
        old_links.iter().try_for_each(|path| remove(path))?;
        let draft =
            |path: &Path, text: &[u8]| Draft::of_test_file(path, text).map_err(failed_at(path));
        let mut drafts = Vec::new();
        for (test, [input, answer]) in self.tests.iter().map(|test| (test, files_of(test))) {
            drafts.push((
                [draft(&input, &test.input)?, draft(&answer, &test.answer)?],
                [input, answer],
            ));
        }
        old_files.iter().try_for_each(|path| remove(path))?;
        for (path, text) in self.others.iter().map(|(name, text)| (root.join(name), text)) {
            draft(&path, text)?.save(true).map_err(failed_at(&path))?;
        }
        for (([input, answer], paths), is_answer_changed) in drafts.into_iter().zip(changed_answers)
        {
            // If the process is killed here, the test has no answer rather than a wrong one.
            if is_answer_changed {
                answer.remove_old().map_err(failed_at(&paths[1]))?;
            }
            input.save(true).map_err(failed_at(&paths[0]))?;
            answer.save(true).map_err(failed_at(&paths[1]))?;
        }
        for (path, target) in links
            .iter()
            .map(|(name, target)| (root.join(name), target))
            .filter(|(path, _)| path.symlink_metadata().is_err())
        {
            let folder = path.parent().unwrap_or(root);
            fs::create_dir_all(folder)
                .and_then(|()| symlink(target, &path))
                .map_err(failed_at(&path))?;
        }
        // This removes only the folders that are left empty.
        for folder in old_links.iter().chain(&old_files).filter_map(|path| path.parent()) {
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}

fn remove(path: &Path) -> Result<(), JudgeError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(failed_at(path)(error)),
        _ => Ok(()),
    }
}

/// Whether the file exists and holds something else.
fn differs(path: &Path, text: &[u8]) -> Result<bool, JudgeError> {
    match fs::read(path) {
        Ok(old) => Ok(old != text),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(failed_at(path)(error)),
    }
}

fn failed_at(path: &Path) -> impl Fn(io::Error) -> JudgeError {
    move |error| JudgeError::Usage(format!("cannot write {}: {error}", printable(&text_of(path))))
}
