//! The errors of single positions, which do not end a command.

use perfectplay_judge::Finding;
use perfectplay_problem::RefusalCode;
use perfectplay_problem::text::{InputError, InputErrorCode, printable};

use super::complain;
use crate::cli::Exit;

/// Reports errors as they come, and keeps the exit status that they add up to.
#[derive(Default)]
pub(crate) struct Errors {
    pub(crate) exit: Exit,
    /// A lost service fails every later position for one reason, so those are reported as a run.
    unsolved: Option<UnsolvedRun>,
}

struct UnsolvedRun {
    first: String,
    last: String,
    cause: String,
    count: u64,
}

impl Errors {
    pub(crate) fn of_finding(&mut self, finding: &Finding) {
        self.exit = self.exit.max(Exit::of_finding(finding));
        complain(finding);
    }

    pub(crate) fn of_position(&mut self, file: &str, case: u64, error: &InputError) {
        self.exit = self.exit.max(error.code.into());
        if error.code != InputErrorCode::Refused(RefusalCode::Unsolved) {
            return complain(error.in_file(file));
        }
        let place = format!("case {case} of {}", printable(file));
        match &mut self.unsolved {
            Some(run) if run.cause == error.message => {
                (run.last, run.count) = (place, run.count + 1)
            }
            _ => {
                self.end_run();
                self.unsolved = Some(UnsolvedRun {
                    first: place.clone(),
                    last: place,
                    cause: error.message.clone(),
                    count: 1,
                });
            }
        }
    }

    pub(crate) fn end_run(&mut self) {
        match self.unsolved.take() {
            Some(UnsolvedRun { first, cause, count: 1, .. }) => {
                complain(format_args!("{first} has no answer: {cause}"))
            }
            Some(UnsolvedRun { first, last, cause, count }) => {
                complain(format_args!(
                    "{count} positions have no answer, from {first} to {last}: {cause}"
                ));
            }
            None => {}
        }
    }
}

/// A mistyped path should not cost the user the old content of `-o`.
pub(crate) fn is_from_an_input<T>(outcome: &Result<T, InputError>) -> bool {
    !outcome.as_ref().is_err_and(|error| error.code.is_unreadable())
}
