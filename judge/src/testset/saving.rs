//! Saves generated tests, so that a test and its answer change together and only when asked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use perfectplay_problem::text::printable;

use crate::JudgeError;
use crate::files::{Draft, text_of};

/// The path of a file, and what it is to hold.
pub(crate) type NewFile = (PathBuf, Vec<u8>);

/// Each test is its input and its answer. Nothing changes unless all can be written.
pub(crate) fn save(tests: &[[NewFile; 2]], force: bool) -> Result<(), JudgeError> {
    let mut changes = Vec::new();
    for [input, answer] in tests {
        let differences = [differs(input)?, differs(answer)?];
        if !force && differences != [false; 2] {
            let (path, what) =
                if differences[0] { (&input.0, "test") } else { (&answer.0, "answer") };
            let path = text_of(path);
            let cause = format!("{} holds another {what}; --force replaces it", printable(&path));
            return Err(JudgeError::Usage(cause));
        }
        changes.push(differences[1]);
    }
    let draft =
        |(path, text): &NewFile| Draft::of_test_file(path, &text[..]).map_err(failed_at(path));
    let mut drafts = Vec::new();
    for [input, answer] in tests {
        drafts.push([draft(input)?, draft(answer)?]);
    }
    for (([input, answer], test), is_answer_changed) in drafts.into_iter().zip(tests).zip(changes) {
        // If the process is killed here, the test has no answer rather than a wrong one.
        if is_answer_changed {
            answer.remove_old().map_err(failed_at(&test[1].0))?;
        }
        input.save(true).map_err(failed_at(&test[0].0))?;
        answer.save(true).map_err(failed_at(&test[1].0))?;
    }
    Ok(())
}

/// Whether the file exists and holds something else.
fn differs((path, text): &NewFile) -> Result<bool, JudgeError> {
    match fs::read(path) {
        Ok(old) => Ok(old != *text),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(failed_at(path)(error)),
    }
}

fn failed_at(path: &Path) -> impl Fn(io::Error) -> JudgeError {
    move |error| JudgeError::Usage(format!("cannot write {}: {error}", printable(&text_of(path))))
}
