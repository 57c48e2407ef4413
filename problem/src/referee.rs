//! A checker or an interactor, as the judge sees it.

use std::io::{Read, Write};

use perfectplay_search::Cancel;

use crate::text::{InputError, Location};

/// Judges what a program prints, by rules that an answer cannot express.
pub trait Referee: Send + Sync {
    /// Whether it talks to the running program.
    fn is_interactive(&self) -> bool;

    /// Judges every case of a legal `input`. It reads no more from a running program than it
    /// needs. An error is never the program's fault.
    fn judge(
        &self,
        input: &[u8],
        from_program: &mut dyn Read,
        to_program: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Option<Objection>, InputError>;
}

/// Why a referee rejects a program.
#[derive(Clone, Debug)]
pub struct Objection {
    /// The number of the case, from 1.
    pub case: u64,
    /// The place in the program's output.
    pub location: Location,
    /// The cause, on one line.
    pub message: String,
    /// The words that were read for this case, or in a dialogue for the last move. Nothing if the fault
    /// lies after the last case.
    pub found: Option<String>,
    /// In a dialogue: the move that was to blame, and a better one.
    pub better_move: Option<String>,
}
