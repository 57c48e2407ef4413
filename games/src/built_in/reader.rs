//! Reads a file of a built-in game, and tells that game from its first lines.

use std::io::Read;

use crate::games::match_problem;
use crate::problem::{Input, Opening, Problem};
use crate::text::InputErrorCode::{Count, Refused, Syntax};
use crate::text::{CaseCount, InputError, Location, NOT_TEXT, Records};
use crate::{Game, Limits, Method, Position};

const POINTER_TO_RULES: &str =
    "or describe your own in a rules file and pass --game FILE.py (docs/rules.md)";

pub(super) struct BuiltInReader<R> {
    input: Input<R>,
    game: Option<Game>,
    has_begun: bool,
    /// Whether the game is a guess that no whole position has borne out yet.
    is_guessed: bool,
}

impl<R: Read> BuiltInReader<R> {
    /// Reads positions of `game`, or of the game that the first lines suggest.
    pub(super) fn new(source: R, game: Option<Game>, limits: Limits, method: Method) -> Self {
        let (records, count) = (Records::new(source), CaseCount::default());
        Self {
            input: Input { records, count, limits, method },
            game,
            has_begun: false,
            is_guessed: game.is_none(),
        }
    }

    pub(super) fn game(&self) -> Option<Game> {
        self.game
    }

    pub(super) fn buffered_bytes(&self) -> usize {
        self.input.records.buffered_bytes()
    }

    pub(super) fn plain_lines(&self) -> u64 {
        self.input.records.plain_lines()
    }

    fn begin(&mut self) -> Result<Game, InputError> {
        let Some(first) = self.input.records.peek(0)? else {
            return Err(InputError::at(
                Location::START,
                Count,
                "the input is empty: it holds no position",
            ));
        };
        let start = first.location();
        let game = match self.game {
            Some(game) => game,
            None => self
                .recognise()
                .map_err(with_pointer_to_rules)?
                .ok_or_else(|| unknown_game(start))?,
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
        }, Game::Rules => unreachable!("rules have a reader of their own"))
    }
}

/// The file may well be a sound input of another game.
fn with_pointer_to_rules(mut error: InputError) -> InputError {
    if matches!(error.code, Syntax | Count) && !error.message.ends_with(NOT_TEXT) {
        error.message += "; for a game that is not built in, pass its rules with --game FILE.py";
    }
    error
}

fn openings() -> impl Iterator<Item = (Game, Opening)> {
    let opening =
        |game: Game| match_problem!(game, Game, problem => problem.opening(), Game::Rules => None);
    Game::BUILT_IN.into_iter().filter_map(move |game| Some((game, opening(game)?)))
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
    let message = format!("cannot tell the game: {known}; name it with --game, {POINTER_TO_RULES}");
    InputError::at(start, Syntax, message)
}

impl<R: Read> Iterator for BuiltInReader<R> {
    type Item = Result<(Location, Position), InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.input.records.is_lost {
            return None;
        }
        let mut item = self.read();
        if self.is_guessed && self.game.is_some() {
            (item, self.is_guessed) = (item.map_err(with_pointer_to_rules), false);
        }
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
