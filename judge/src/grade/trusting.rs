//! Prepares tests by their answer files, with no solving.

use std::io::{self, BufRead, BufReader};
use std::sync::Arc;

use perfectplay_games::built_in_problem;
use perfectplay_problem::text::{InputError, decoded};
use perfectplay_problem::{Problem, Subtasks};

use super::game::{DEFAULT_GAME, likely_game};
use super::prepare::{Keeping, Prepared, keep_text, reader_without_limits, start_of};
use crate::files::{Recorder, Spool};
use crate::solving::{Outline, Truth};
use crate::{File, FileSolver, Finding, JudgeError, Test, Verdict};

/// An input that can be read again, and what its answer file says.
type Answered = (File, Result<Truth, Finding>);
/// The tests, and their game if they have one.
type PreparedSet = (Vec<Prepared>, Option<Arc<dyn Problem>>);

/// A test of a game is read as that game's, for its subtasks. Any other counts in all. Also
/// returns that game.
pub(super) fn prepare_by_answers(
    solver: &FileSolver,
    tests: &[Test],
    keeping: Keeping,
) -> Result<PreparedSet, JudgeError> {
    let (recorder, mut spool) = (Recorder::default(), Spool::default());
    let may_go_on =
        || if solver.oracle.is_interrupted() { Err(JudgeError::Interrupted) } else { Ok(()) };
    let mut answered = Vec::new();
    for test in tests {
        may_go_on()?;
        let input = test.input.recorded_by(&recorder);
        // A recording keeps only what its first reader takes. The next reader meets any error again.
        let _ = input.read(|source| io::copy(source, &mut io::sink()));
        answered.push((input, answer_of(test, keeping, &mut spool)));
    }
    let (problem, outlines) = match solver.problem {
        Some(problem) => (Some(problem.clone()), None),
        None => evident_game(solver, &answered).unzip(),
    };
    let mut outlines = outlines.into_iter().flatten();
    let solver = &FileSolver { problem: problem.as_ref(), ..*solver };
    let mut prepared = Vec::new();
    for (input, truth) in answered {
        may_go_on()?;
        let known = outlines.next();
        prepared.push(match (&problem, truth) {
            (None, truth) => of_any_problem(&input, truth, &mut spool),
            (Some(_), Err(fault)) => Prepared::without_truth(solver, &input, fault),
            (Some(_), Ok(truth)) => match known.map_or_else(|| outline_of(solver, &input), Ok) {
                Ok(outline) => {
                    let spool = keeping.inputs.then_some(&mut spool);
                    Prepared::new(solver, &input, outline, truth, spool)
                }
                Err(error) => {
                    Prepared::without_truth(solver, &input, Finding::of_input(error, input.name()))
                }
            },
        });
        input.discard_copy();
    }
    Ok((prepared, problem))
}

fn answer_of(test: &Test, keeping: Keeping, spool: &mut Spool) -> Result<Truth, Finding> {
    // The verdict `missing` would blame every submission.
    let jurys =
        |cause: &str, file: &File| Finding::new(Verdict::Invalid, cause).in_file(file.name());
    let Some(answer) = &test.answer else {
        return Err(jurys("this input has no answer file to trust", &test.input));
    };
    let truth = match keeping.answers {
        true => keep_text(answer, spool).map(Truth::verbatim),
        false => answer.read(|source| Truth::of_answer_file(source, spool)).flatten(),
    };
    match truth {
        Ok(truth) if truth.cases == 0 && !keeping.answers => {
            Err(jurys("this answer file is empty", answer))
        }
        Ok(truth) => Ok(truth),
        Err(error) => Err(Finding::of_input(error.into(), answer.name())),
    }
}

/// The default game and the tests' outlines, if most answers have its form and every input is valid.
/// Another game's answers, such as `YES`, would fit too many problems.
fn evident_game(
    solver: &FileSolver,
    tests: &[Answered],
) -> Option<(Arc<dyn Problem>, Vec<Outline>)> {
    let first_line =
        |truth: &Result<Truth, Finding>| truth.as_ref().ok()?.text().lines().next()?.ok();
    let game = likely_game(solver, tests.iter().map(|(input, truth)| (input, first_line(truth))));
    let problem = built_in_problem(game.filter(|&game| game == DEFAULT_GAME)?)?;
    let solver = &FileSolver { problem: Some(&problem), ..*solver };
    let outlines = tests.iter().map(|(input, _)| outline_of(solver, input).ok());
    let outlines = outlines.collect::<Option<_>>()?;
    Some((problem, outlines))
}

fn outline_of(solver: &FileSolver, input: &File) -> Result<Outline, InputError> {
    input.read(|source| Outline::of(reader_without_limits(solver, source)))?
}

fn of_any_problem(input: &File, truth: Result<Truth, Finding>, spool: &mut Spool) -> Prepared {
    let (truth, plain_input) = match keep_text(input, spool) {
        Ok(kept) => (truth, Some(Ok(kept))),
        Err(error) => (Err(Finding::of_input(error.into(), input.name())), None),
    };
    Prepared {
        game: None,
        subtasks: Subtasks::ALL,
        truth,
        answer: None,
        plain_input,
        has_other_layout: false,
        confirms_game: None,
        start: start_of(input),
    }
}

pub(super) fn first_line_of(answer: &File) -> Option<String> {
    answer.read(|source| BufReader::new(decoded(source)).lines().next()).ok()??.ok()
}
