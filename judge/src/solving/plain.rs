//! Rewrites an input without the blemishes that our reader forgives.

use std::io::{self, Write};

use perfectplay_solver::PositionRef;
use perfectplay_solver::text::{InputError, Location};

use super::{FileSolver, Truth};
use crate::File;

/// Writes a valid input again in the contest's exact format. `inspect` may object to a position.
pub(crate) fn write_plain<E: From<io::Error> + From<InputError>>(
    solver: &FileSolver,
    input: &File,
    truth: &Truth,
    out: &mut impl Write,
    mut inspect: impl FnMut(Location, PositionRef) -> Result<(), E>,
) -> Result<(), E> {
    truth.game.write_header(out, truth.cases)?;
    input.read(|source| {
        for item in solver.reader(source) {
            let (location, position) = item?;
            inspect(location, PositionRef::of(&position))?;
            PositionRef::of(&position).write(out)?;
        }
        Ok(())
    })?
}
