//! Reads an input of a built-in game.

use std::io::Write;
use std::marker::PhantomData;

use perfectplay_problem::text::InputErrorCode::{Refused, Syntax};
use perfectplay_problem::text::{InputError, InputErrorCode, Location, NOT_TEXT};
use perfectplay_problem::{
    Bounds, GameId, LineBreaks, Position, Reader, Refusal, Rewritten, Subtasks,
};

use super::{BuiltInInput, Format, Quantity};

pub(crate) struct BuiltInReader<'a, F> {
    lines: BuiltInInput<'a>,
    format: PhantomData<F>,
    has_begun: bool,
    is_guessed: bool,
    /// Why no game could be guessed. It is the only item.
    no_guess: Option<InputError>,
    subtasks: Subtasks,
}

/// The input may well be a sound one of another game.
pub(crate) fn with_pointer_to_rules(mut error: InputError) -> InputError {
    if matches!(error.code, Syntax | InputErrorCode::Count) && !error.message.ends_with(NOT_TEXT) {
        error.message += "; for a game that is not built in, pass its rules with --game FILE.py";
    }
    error
}

impl<'a, F: Format> BuiltInReader<'a, F> {
    pub(crate) fn new(lines: BuiltInInput<'a>) -> Self {
        let (format, subtasks) = (PhantomData, Subtasks::NONE);
        Self { lines, format, has_begun: false, is_guessed: false, no_guess: None, subtasks }
    }

    pub(crate) fn guessed(lines: BuiltInInput<'a>, no_guess: Option<InputError>) -> Self {
        Self { is_guessed: true, no_guess, ..Self::new(lines) }
    }

    #[inline]
    fn read(&mut self) -> Result<Option<(Location, F::Position)>, InputError> {
        if self.lines.records.is_lost {
            return Ok(None);
        }
        let item = if self.has_begun { F::read(&mut self.lines) } else { self.read_first() };
        match &item {
            Ok(Some((_, position))) => self.subtasks = F::subtasks_of(position),
            Ok(None) => {}
            Err(error) => self.lines.records.is_lost |= !matches!(error.code, Refused(_)),
        }
        item
    }

    #[cold]
    fn read_first(&mut self) -> Result<Option<(Location, F::Position)>, InputError> {
        self.has_begun = true;
        self.no_guess.clone().map_or(Ok(()), Err)?;
        self.lines.first_location()?;
        let item = F::read(&mut self.lines);
        if self.is_guessed { item.map_err(with_pointer_to_rules) } else { item }
    }
}

impl<F: Format> Iterator for BuiltInReader<'_, F> {
    type Item = Result<(Location, Position), InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.read().transpose()?.map(|(location, position)| (location, position.into())))
    }
}

impl<F: Format> Reader for BuiltInReader<'_, F> {
    fn game(&self) -> Option<GameId> {
        self.no_guess.is_none().then_some(F::GAME)
    }

    fn buffered_bytes(&self) -> usize {
        self.lines.records.buffered_bytes()
    }

    fn plain_lines(&self) -> u64 {
        self.lines.records.plain_lines()
    }

    fn subtasks(&mut self) -> Result<Subtasks, Refusal> {
        Ok(self.subtasks)
    }

    fn rewrite(
        &mut self,
        breaks: LineBreaks,
        out: &mut dyn Write,
    ) -> Result<Rewritten, InputError> {
        let (mut bounds, mut is_first) = (Bounds::default(), true);
        while let Some((location, position)) = self.read()? {
            let count = self.lines.count.promised().filter(|_| is_first);
            if breaks == LineBreaks::Exact {
                if let Some((count, most)) = count.zip(F::MOST_CASES) {
                    Quantity::new("T", count, 1..=most).admit(
                        F::GAME,
                        Location::START,
                        &mut bounds,
                    )?;
                }
                if F::MOST_CASES.is_none() && !is_first {
                    return Err(InputError::invalid(
                        location,
                        "the contest allows one position in a file",
                    ));
                }
                for quantity in F::quantities(&position) {
                    quantity.admit(F::GAME, location, &mut bounds)?;
                }
            }
            if let Some(count) = count {
                writeln!(out, "{count}")?;
            }
            F::write(out, &position)?;
            is_first = false;
        }
        Ok(Rewritten { bounds, has_other_layout: false })
    }
}
