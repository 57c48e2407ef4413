//! Writes answer files.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::truth::for_each_truth;
use crate::{File, Finding, Halt, Service, Test, Verdict};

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
    service: &dyn Service,
    mut tests: Vec<Test>,
    force: bool,
    count: &mut Written,
    complain: &mut dyn FnMut(Finding),
) -> Result<(), Halt> {
    tests.retain(|test| {
        let is_kept = test.answer.is_some() && !force;
        count.kept += usize::from(is_kept);
        if !is_kept && test.answer_path.is_none() {
            let cause = "answers are written only on disk, not in a zip or for standard input";
            complain(Finding::new(Verdict::Invalid, cause).in_file(test.input.name()));
        }
        !is_kept && test.answer_path.is_some()
    });
    let inputs: Vec<File> = tests.iter().map(|test| test.input.clone()).collect();
    for_each_truth(service, &inputs, |index, truth| {
        let path = tests[index].answer_path.as_deref().expect("the others were dropped above");
        let unwritable = |error: io::Error| {
            Finding::new(Verdict::Invalid, format!("cannot write: {error}"))
                .in_file(&path.to_string_lossy())
        };
        match truth.map(|truth| write_atomically(path, truth.text(), force)) {
            // Another test shares this answer through a link, or it came after the listing.
            Ok(Err(error)) if error.kind() == io::ErrorKind::AlreadyExists && path.exists() => {
                count.kept += 1
            }
            Ok(Ok(())) => count.written += 1,
            Ok(Err(error)) => complain(unwritable(error)),
            Err(fault) => complain(fault),
        }
    })
}

/// A reader, or a run that is cut off, sees the whole new file or none of it.
pub(crate) fn write_atomically(
    path: &Path,
    mut content: impl Read,
    may_replace: bool,
) -> io::Result<()> {
    let path = behind_links(path);
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The draft's name is hidden, so that a leftover is never taken for a test.
    let permissions =
        fs::metadata(&path).map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    io::copy(&mut content, &mut draft)?;
    let saved = if may_replace { draft.persist(&path) } else { draft.persist_noclobber(&path) };
    saved.map(drop).map_err(|failure| failure.error)
}

/// Renaming onto a link would replace it. Its target may not exist yet, so `canonicalize` fails.
fn behind_links(path: &Path) -> PathBuf {
    const HOPS: usize = 16;
    let hop = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), hop).take(HOPS).last().unwrap_or_default()
}
