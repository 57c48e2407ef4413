//! Tells which game the tests are of. Unless the user names it, their answer files must bear it out.

use std::sync::Arc;

use perfectplay_games::{built_in_problem, commentary};
use perfectplay_problem::text::{counted, printable};
use perfectplay_problem::{GameId, Problem};

use super::prepare::{Prepared, reader_without_limits};
use crate::{File, FileSolver, Finding, Test};

/// The game of tests that have no answer files. An answer to it is also known by its form, since
/// its two counts add up to a certain power of two.
pub(super) const DEFAULT_GAME: GameId = GameId::BUILT_IN[0];

/// The game that the solver has read the tests as, unless none could be read. `faults` are those
/// that it has found. The error says why the game is in doubt.
pub(super) fn confirmed_game(
    solver: &FileSolver,
    tests: &[Test],
    prepared: &[Prepared],
    faults: &[Finding],
) -> Result<Option<Arc<dyn Problem>>, String> {
    if solver.problem.is_some() {
        return Ok(solver.problem.cloned());
    }
    let named = tests.iter().zip(prepared);
    let mut games =
        named.filter_map(|(test, prepared)| Some((printable(test.input.name()), prepared.game?)));
    let first = games.next();
    if let Some((first, game)) = &first
        && let Some((second, other)) = games.find(|(_, other)| other != game)
    {
        return Err(format!("the tests mix games: {first} is {game}, but {second} is {other}"));
    }
    let votes = Vec::from_iter(prepared.iter().filter_map(|test| test.confirms_game));
    let (yes, example) = (votes.iter().filter(|&&vote| vote).count(), faults.first());
    let example = example.map(|fault| format!(" ({fault})")).unwrap_or_default();
    match first.map(|(_, game)| game) {
        Some(game) if yes * 2 > votes.len() || (votes.is_empty() && game == DEFAULT_GAME) => {
            Ok(built_in_problem(game))
        }
        Some(game) => Err(format!(
            "the inputs read as {game}, but only {yes} of {} confirm that{example}",
            counted(votes.len(), "answer file")
        )),
        None if votes.is_empty() => Ok(None),
        None => Err(format!("the tests are of no built-in game{example}")),
    }
}

/// The built-in game that most of these inputs and answers look like, with no solving.
pub(super) fn likely_game<'a>(
    solver: &FileSolver,
    tests: impl ExactSizeIterator<Item = (&'a File, Option<String>)>,
) -> Option<GameId> {
    let count = tests.len();
    let game_of = |(input, answer): (&File, Option<String>)| {
        let answer = answer?;
        let (_, position) =
            input.read(|source| reader_without_limits(solver, source).next()).ok()??.ok()?;
        commentary(&position).may_have_answer(answer.trim()).then(|| GameId::of(&position))
    };
    let games = Vec::from_iter(tests.filter_map(game_of));
    GameId::BUILT_IN
        .into_iter()
        .find(|game| games.iter().filter(|&own| own == game).count() * 2 > count)
}
