//! A checker or an interactor, bound to one test.

use std::io::{self, Read, Write};

use perfectplay_problem::text::InputError;
use perfectplay_problem::{Objection, Referee};
use perfectplay_search::Cancel;

use crate::FileSolver;
use crate::files::{Kept, Spool};

/// A referee, and the input that it judges by.
pub(crate) struct Refereed {
    referee: Box<dyn Referee>,
    input: Kept,
    cancel: Cancel,
}

impl Refereed {
    /// Nothing if the rules have no referee.
    pub(crate) fn of(
        solver: &FileSolver,
        input: impl FnOnce(&mut Spool) -> io::Result<u64>,
        spool: &mut Spool,
    ) -> io::Result<Option<Self>> {
        let FileSolver { oracle, problem, .. } = solver;
        let Some(referee) =
            problem.and_then(|rules| rules.referee(oracle.limits(), oracle.method()))
        else {
            return Ok(None);
        };
        let input = input(spool).and(spool.finish())?;
        Ok(Some(Self { referee, input, cancel: oracle.interruption() }))
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.referee.is_interactive()
    }

    /// As [`Referee::judge`].
    pub(crate) fn judge(
        &self,
        from_program: &mut dyn Read,
        to_program: &mut dyn Write,
    ) -> Result<Option<Objection>, InputError> {
        let judged =
            self.referee.judge(&self.input.to_bytes()?, from_program, to_program, &self.cancel);
        self.cancel.check().map_err(io::Error::other)?;
        judged
    }
}
