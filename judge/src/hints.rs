//! Recognises the usual mistakes behind a wrong answer.

use perfectplay_solver::Game;
use perfectplay_solver::double_move::problem::hints;

pub(crate) fn likely_cause(game: Game, expected: &str, found: &str) -> Option<String> {
    let values = found.split([' ', ',', ';']).filter(|value| !value.is_empty());
    if found.contains([',', ';']) && values.eq(expected.split(' ')) {
        return Some("only white space may separate values".to_owned());
    }
    match game {
        Game::DoubleMove => hints::likely_cause(hints::counts(expected)?, hints::counts(found)?),
        Game::PilePairs => None,
    }
}
