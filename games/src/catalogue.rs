//! Finds the code of a game from its name, a position, or the start of an input.

use std::io::Read;
use std::sync::Arc;

use perfectplay_problem::text::{InputError, InputErrorCode};
use perfectplay_problem::{GameId, Limits, Method, Position, Problem, Reader};
use serde_json::Value;

use crate::built_in::Format as _;
use crate::built_in::{self, BuiltInInput, BuiltInReader, with_pointer_to_rules};
use crate::commentary::row;
use crate::double_move::DoubleMoveProblem;
use crate::pile_pairs::PilePairsProblem;
use crate::{Commentary, rules};

/// The problem of `game`, unless it takes a rules file.
pub fn built_in_problem(game: GameId) -> Option<Arc<dyn Problem>> {
    match game {
        GameId::DoubleMove => Some(Arc::new(DoubleMoveProblem)),
        GameId::PilePairs => Some(Arc::new(PilePairsProblem)),
        GameId::Rules => None,
    }
}

/// What the game of `position` has to say of it.
pub fn commentary(position: &Position) -> &dyn Commentary {
    match position {
        Position::DoubleMove(position) => position,
        Position::PilePairs(position) => position,
        Position::Rules(case) => case,
        _ => unreachable!("every game is listed"),
    }
}

/// The row in CSV of a position that has no analysis.
pub fn empty_row(game: Option<GameId>) -> Value {
    row(if game == Some(GameId::Rules) { rules::COLUMNS } else { built_in::COLUMNS }, &[])
}

/// Reads an input of `problem`, or of the built-in game that its first lines suggest.
pub fn reader<'a>(
    source: impl Read + 'a,
    problem: Option<&dyn Problem>,
    limits: Limits,
    method: Method,
) -> Box<dyn Reader + 'a> {
    if let Some(problem) = problem {
        return problem.reader(Box::new(source), limits, method);
    }
    let mut lines = BuiltInInput::new(Box::new(source), limits, method);
    match guess(&mut lines) {
        Ok(GameId::PilePairs) => Box::new(BuiltInReader::<PilePairsProblem>::guessed(lines, None)),
        guessed => Box::new(BuiltInReader::<DoubleMoveProblem>::guessed(lines, guessed.err())),
    }
}

fn guess(lines: &mut BuiltInInput) -> Result<GameId, InputError> {
    let start = lines.first_location()?;
    for (game, opening) in [
        (GameId::DoubleMove, DoubleMoveProblem::OPENING),
        (GameId::PilePairs, PilePairsProblem::OPENING),
    ] {
        if lines.start_with(opening).map_err(with_pointer_to_rules)? {
            return Ok(game);
        }
    }
    let message = "cannot tell the game: double-move starts with a line of two numbers, pile-pairs \
        with two lines of one number; name it with --game, or describe your own in a rules file \
        and pass --game FILE.py (docs/rules.md)";
    Err(InputError::at(start, InputErrorCode::Syntax, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_can_start_like_two_games() {
        let (first, second) = (DoubleMoveProblem::OPENING, PilePairsProblem::OPENING);
        assert!(!first.starts_with(second) && !second.starts_with(first));
    }
}
