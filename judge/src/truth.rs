//! The true output of each test, kept as the contest's text.

use std::fs;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::sync::Arc;

use perfectplay_solver::Game;

use crate::contest::{Contest, Subtasks};
use crate::files::Slice;
use crate::rows::append_line;
use crate::{Finding, Halt, Row, Service, Step, Test};

/// A longer output goes to the scratch file, so that memory stays flat.
const INLINE_BYTES: usize = 4 << 10;
const SPILL_BYTES: usize = 256 << 10;

/// What the solver says of a test that is valid.
pub(crate) struct Truth {
    pub(crate) game: Game,
    pub(crate) cases: u64,
    /// The subtasks that every position fits.
    pub(crate) subtasks: Subtasks,
    text: Text,
}

enum Text {
    Inline(Box<[u8]>),
    Spilled(Slice),
}

impl Truth {
    /// One line for each case.
    pub(crate) fn text(&self) -> Box<dyn BufRead + '_> {
        match &self.text {
            Text::Inline(bytes) => Box::new(&bytes[..]),
            Text::Spilled(slice) => Box::new(BufReader::new(slice.clone())),
        }
    }
}

/// One unnamed file for all long outputs, which takes one descriptor however many there are.
#[derive(Default)]
struct Scratch {
    file: Option<Arc<fs::File>>,
    /// Where the current output starts, once a part of it is in the file.
    start: Option<u64>,
    unwritten: Vec<u8>,
}

impl Scratch {
    fn spill(&mut self) -> io::Result<Slice> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Arc::new(tempfile::tempfile()?)),
        };
        let start = *self.start.get_or_insert(file.as_ref().stream_position()?);
        file.as_ref().write_all(&self.unwritten)?;
        self.unwritten.clear();
        Ok(Slice::new(Arc::clone(file), start..file.as_ref().stream_position()?))
    }

    fn take(&mut self) -> io::Result<Text> {
        let text = match self.start {
            None if self.unwritten.len() <= INLINE_BYTES => {
                Text::Inline(self.unwritten.as_slice().into())
            }
            _ => Text::Spilled(self.spill()?),
        };
        self.start = None;
        self.unwritten.clear();
        Ok(text)
    }
}

/// Solves `tests`, and gives `accept` the truth of each in order, or its first error.
pub(crate) fn for_each_truth<'a>(
    service: &dyn Service,
    tests: &'a [Test],
    mut accept: impl FnMut(&'a Test, Result<Truth, Finding>) -> io::Result<()>,
) -> Result<(), Halt> {
    let (mut index, mut scratch) = (0, Scratch::default());
    let (mut game, mut cases, mut subtasks, mut fault) = (Game::DoubleMove, 0, Subtasks::ALL, None);
    service.solve(tests.iter().map(|test| test.input.clone()).collect(), &mut |step| {
        match step {
            Step::Row(Row { outcome: Ok((shape, answer)), .. }) => {
                (game, cases) = (shape.game, cases + 1);
                subtasks = subtasks.and(Contest::of(game).subtasks_of(shape));
                append_line(&mut scratch.unwritten, &answer);
                if scratch.unwritten.len() >= SPILL_BYTES {
                    scratch.spill()?;
                }
            }
            Step::Row(Row { outcome: Err(error), .. }) => {
                fault.get_or_insert_with(|| Finding::of_input(error, tests[index].input.name()));
            }
            Step::EndOfFile => {
                let truth = Truth { game, cases, subtasks, text: scratch.take()? };
                accept(&tests[index], fault.take().map_or(Ok(truth), Err))?;
                (index, cases, subtasks) = (index + 1, 0, Subtasks::ALL);
            }
            Step::Pause => {}
        }
        Ok(())
    })
}
