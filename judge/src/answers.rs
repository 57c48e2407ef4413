//! Writes answer files.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::files::{Draft, FileId, text_of};
use crate::solving::{Truth, for_each_truth};
use crate::{File, FileSolver, Finding, JudgeError, Test, Verdict};

/// How many answer files were written, and how many were already there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Written {
    /// New or replaced.
    pub written: usize,
    /// Left as they were.
    pub kept: usize,
}

/// Writes the missing answers of `tests`, or with `force` all of them. A test that cannot be
/// answered in full gets no file, and goes to `complain`. `count` is right even after an error.
pub fn write_answers(
    solver: &FileSolver,
    tests: &[Test],
    force: bool,
    count: &mut Written,
    complain: &mut dyn FnMut(Finding),
) -> Result<(), JudgeError> {
    let (mut inputs, mut paths) = (Vec::new(), Vec::new());
    for test in tests {
        if test.answer.is_some() && !force {
            count.kept += 1;
        } else if let Some(path) = &test.answer_path {
            inputs.push(test.input.clone());
            paths.push(path);
        } else {
            let cause = "answers are written only on disk, not in a zip or for standard input";
            complain(Finding::new(Verdict::Invalid, cause).in_file(test.input.name()));
        }
    }
    let all_inputs = tests.iter().filter_map(|test| test.input.identity()).collect();
    let mut writer = AnswerWriter { force, inputs: all_inputs, written: HashMap::new() };
    for_each_truth(solver, &inputs, |index, truth, _| {
        match truth.map(|truth| writer.write(paths[index], &truth)) {
            Ok(Ok(true)) => count.written += 1,
            Ok(Ok(false)) => count.kept += 1,
            Ok(Err(error)) => {
                let cause = format!("cannot write the answer to {}: {error}", inputs[index].name());
                complain(Finding::new(Verdict::GraderError, cause).in_file(&text_of(paths[index])));
            }
            Err(fault) => complain(fault),
        }
    })
}

struct AnswerWriter {
    force: bool,
    inputs: HashSet<FileId>,
    /// The digest of each file written so far: tests may share one, by a link or a like name.
    written: HashMap<FileId, [u8; 32]>,
}

impl AnswerWriter {
    /// Returns whether the file was written.
    fn write(&mut self, path: &Path, truth: &Truth) -> io::Result<bool> {
        let mut digest = Sha256::new();
        io::copy(&mut truth.text(), &mut digest)?;
        let (digest, file) = (digest.finalize().into(), File::at(path));
        if let Some(old) = file.identity() {
            if self.inputs.contains(&old) {
                return Err(io::Error::other("this file is an input too"));
            }
            match self.written.get(&old) {
                Some(other) if *other == digest => return Ok(false),
                Some(_) => return Err(io::Error::other("this file has another input's answer")),
                None => {}
            }
        }
        match Draft::of_test_file(path, truth.text())?.save(self.force) {
            // It came after the listing.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
            saved => saved?,
        }
        if let Some(identity) = file.identity() {
            self.written.insert(identity, digest);
        }
        Ok(true)
    }
}
