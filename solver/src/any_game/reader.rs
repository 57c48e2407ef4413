//! Reads a file of positions, and tells its game from its first lines.

use std::io::Read;

use crate::games::match_problem;
use crate::problem::{Input, Opening, Problem};
use crate::text::InputErrorCode::{Count, Refused, Syntax};
use crate::text::{CaseCount, InputError, Location, Records};
use crate::{Game, Limits, Method, Position};

/// The positions of one file, each with the place where it starts.
///
/// A value out of range costs one position. After any other error there are no more items.
///
/// ```
/// use perfectplay_solver::{Limits, Method, Reader};
///
/// let text = "3 1\n0 2\n2 0\n";
/// let mut reader = Reader::new(text.as_bytes(), None, Limits::default(), Method::Direct);
/// let error = reader.next().unwrap().unwrap_err();
/// let expected = "a.in:2:1: a stone must be a whole number from 1 to 3, found 0";
/// assert_eq!(error.in_file("a.in"), expected);
/// assert!(reader.next().unwrap().is_ok());
/// ```
pub struct Reader<R> {
    input: Input<R>,
    game: Option<Game>,
    has_begun: bool,
}

impl<R: Read> Reader<R> {
    /// Reads positions of `game`, or of the game that the first lines suggest.
    pub fn new(source: R, game: Option<Game>, limits: Limits, method: Method) -> Self {
        let (records, count) = (Records::new(source), CaseCount::default());
        Self { input: Input { records, count, limits, method }, game, has_begun: false }
    }

    /// The game, once it is known.
    pub fn game(&self) -> Option<Game> {
        self.game
    }

    /// How far it has read ahead of the positions that it has given.
    pub fn buffered_bytes(&self) -> usize {
        self.input.records.buffered_bytes()
    }

    /// How many lines the fast path has read, which nothing else shows but the time.
    pub fn plain_lines(&self) -> u64 {
        self.input.records.plain_lines()
    }

    fn begin(&mut self) -> Result<Game, InputError> {
        let Some(first) = self.input.records.peek(0)? else {
            let start = Location { line: 1, column: 1 };
            return Err(InputError::at(start, Count, "the input is empty: it holds no position"));
        };
        let start = first.location();
        let game = match self.game {
            Some(game) => game,
            None => self.recognise()?.ok_or_else(|| unknown_game(start))?,
        };
        (self.game, self.has_begun) = (Some(game), true);
        Ok(game)
    }

    fn recognise(&mut self) -> Result<Option<Game>, InputError> {
        for (game, opening) in openings() {
            if self.starts_with(opening)? {
                return Ok(Some(game));
            }
        }
        Ok(None)
    }

    /// It reads no line after one that differs, since someone may be typing them.
    fn starts_with(&mut self, opening: Opening) -> Result<bool, InputError> {
        for (line, &numbers) in opening.numbers.iter().enumerate() {
            match self.input.records.peek(line)? {
                Some(record) if record.numbers()? == numbers => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    #[inline]
    fn read(&mut self) -> Result<Option<(Location, Position)>, InputError> {
        let game = match self.game {
            Some(game) if self.has_begun => game,
            _ => self.begin()?,
        };
        match_problem!(game, Game, problem => {
            let found = problem.read(&mut self.input)?;
            Ok(found.map(|(location, position)| (location, position.into())))
        })
    }
}

fn openings() -> impl Iterator<Item = (Game, Opening)> {
    let opening = |game: Game| match_problem!(game, Game, problem => problem.opening());
    Game::ALL.into_iter().filter_map(move |game| Some((game, opening(game)?)))
}

fn unknown_game(start: Location) -> InputError {
    let describe = |(index, (game, opening)): (usize, (Game, Opening))| {
        format!(
            "{game} {} {}",
            if index == 0 { "starts with" } else { "with" },
            opening.description
        )
    };
    let known = openings().enumerate().map(describe).collect::<Vec<_>>().join(", ");
    InputError::at(start, Syntax, format!("cannot tell the game: {known}; name it with --game"))
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<(Location, Position), InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.input.records.is_lost {
            return None;
        }
        let item = self.read();
        self.input.records.is_lost |=
            item.as_ref().is_err_and(|error| !matches!(error.code, Refused(_)));
        item.transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_can_start_like_two_games() {
        for (game, ours) in openings() {
            for (other, theirs) in openings().filter(|&(other, _)| other != game) {
                assert!(!ours.numbers.starts_with(theirs.numbers), "{game} starts like {other}");
            }
        }
    }
}
