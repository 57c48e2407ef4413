//! One contestant's work: a folder or zip of outputs, or a program.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use perfectplay_solver::text::printable;

use crate::files::{self, text_of};
use crate::run::Program;
use crate::testset::{self, TestIndex};
use crate::{File, Finding, JudgeError, TestSet, Verdict};

/// One contestant's work.
pub struct Submission {
    pub(crate) name: String,
    /// The path or the command, for when names collide.
    source: String,
    pub(crate) work: Work,
    files: Vec<File>,
}

pub(crate) enum Work {
    /// For each test, in order.
    Outputs(Vec<Result<File, Finding>>),
    Program(Program),
    /// A command that cannot be started, which says nothing about its author's work.
    Unstartable(Finding),
}

impl Submission {
    /// A submission for each folder or zip of `outputs`, and then for each of `commands`, which are
    /// `COMMAND` or `NAME=COMMAND`. All get different names.
    pub fn all(
        outputs: &[PathBuf],
        commands: &[String],
        set: &TestSet,
        max_zip_size: u64,
    ) -> Result<Vec<Self>, JudgeError> {
        let mut all = Vec::new();
        if !outputs.is_empty() {
            let index = TestIndex::new(&set.tests);
            for path in outputs {
                all.push(Self::of_outputs(path, &index, max_zip_size)?);
            }
        }
        for command in commands {
            all.push(Self::of_command(command)?);
        }
        if let [Self { work: Work::Unstartable(fault), .. }] = &all[..] {
            return Err(JudgeError::Usage(fault.to_string()));
        }
        rename_apart(&mut all);
        Ok(all)
    }

    /// The files that grading it reads or runs.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.files.iter()
    }

    fn of_outputs(path: &Path, index: &TestIndex, max_zip_size: u64) -> Result<Self, JudgeError> {
        let source = text_of(path);
        if !(files::is_container(path) && path.exists()) {
            return Err(JudgeError::Usage(format!(
                "{}: --outputs takes folders or zips, and this is neither",
                printable(&source)
            )));
        }
        let listing = testset::list(path, max_zip_size);
        let mut outputs = index.match_outputs(&listing.entries);
        let faults =
            listing.errors.into_iter().map(|(name, error)| Finding::of_output(error, &name));
        // An output that was not found may be in the part that could not be listed.
        if let Some(fault) = faults.min_by_key(|fault| fault.verdict != Verdict::GraderError) {
            for output in outputs.iter_mut().filter(|output| output.is_err()) {
                *output = Err(fault.clone());
            }
        }
        let mut files = vec![File::at(path)];
        let name = if path.is_dir() {
            files.extend(index.candidates(&listing.entries).cloned());
            files::context_of(path).pop()
        } else {
            path.file_stem().map(text_of)
        };
        let name = name.unwrap_or_else(|| source.clone());
        Ok(Self { name, source, work: Work::Outputs(outputs), files })
    }

    fn of_command(command: &str) -> Result<Self, JudgeError> {
        let (name, program) = Program::parse(command).map_err(JudgeError::Usage)?;
        let files = program.paths().iter().map(|path| File::at(path)).collect();
        let work = match program.check_startable() {
            Ok(()) => Work::Program(program),
            Err(cause) => Work::Unstartable(Finding::new(Verdict::GraderError, cause)),
        };
        Ok(Self { name, source: command.to_owned(), work, files })
    }
}

/// Submissions of one name are named by their sources instead, and numbered if those are equal too.
fn rename_apart(submissions: &mut [Submission]) {
    let (mut uses, mut seen) = (HashMap::<String, usize>::new(), HashMap::<String, usize>::new());
    for submission in &*submissions {
        *uses.entry(submission.name.clone()).or_default() += 1;
    }
    for Submission { name, source, .. } in submissions {
        if uses[name] > 1 {
            name.clone_from(source);
        }
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
}
