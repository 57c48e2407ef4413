//! Makes a test set ready to judge by: solved or trusted, with its game and its points.

use std::sync::Arc;

use perfectplay_problem::{GameId, Outputs, Problem, Subtask};

use super::doubts::doubts_about_rules;
use super::game::{confirmed_game, likely_game};
use super::prepare::{Keeping, Prepared, prepare};
use super::trusting::{first_line_of, prepare_by_answers};
use crate::score::Scoring;
use crate::{FileSolver, Finding, JudgeError, Package, Test, TestSet, Verdict};

pub(super) struct ReadySet {
    /// All of them, unless the user has interrupted.
    pub(super) tests: Vec<Prepared>,
    pub(super) problem: Option<Arc<dyn Problem>>,
    pub(super) trusts_answers: bool,
    pub(super) scoring: Scoring,
    pub(super) faults: Vec<Finding>,
    pub(super) warnings: Vec<String>,
}

impl ReadySet {
    /// Unless the game is named, a package that is not evidently of a built-in one is trusted too.
    pub(super) fn new(
        solver: &FileSolver,
        set: &TestSet,
        package: Option<&Package>,
        trusts_answers: bool,
        keeps_inputs: bool,
    ) -> Result<Self, JudgeError> {
        if let Some(cause) = conflict(solver.outputs(), package, trusts_answers) {
            return Err(JudgeError::Usage(cause.to_owned()));
        }
        let keeping = Keeping { inputs: keeps_inputs, answers: package.is_some() };
        let may_trust = package.is_some() && solver.problem.is_none();
        let (mut faults, mut solved) = (Vec::new(), None);
        if !trusts_answers && (!may_trust || may_be_of_a_game(solver, &set.tests)) {
            let tests = prepare(solver, set, keeping, &mut faults)?;
            solved = match confirmed_game(solver, &set.tests, &tests, &faults) {
                Ok(None) | Err(_) if may_trust => None,
                Ok(problem) => Some((tests, problem)),
                Err(doubt) => {
                    let advice = "Name the game with --game, or judge by the answer files with --trust-answers";
                    return Err(JudgeError::Usage(format!("{doubt}. {advice}")));
                }
            };
        }
        let trusts_answers = solved.is_none();
        let (tests, problem) = match solved {
            Some(solved) => solved,
            None => {
                let (tests, problem) = prepare_by_answers(solver, &set.tests, keeping)?;
                faults =
                    tests.iter().filter_map(|test| test.truth.as_ref().err().cloned()).collect();
                (tests, problem)
            }
        };
        faults.splice(..0, set.faults.iter().cloned());

        let own_scoring = package.and_then(|package| package.scoring.clone());
        let mut warnings = set.warnings();
        warnings.extend(package.iter().flat_map(|package| package.warnings.clone()));
        if problem.as_ref().is_some_and(|problem| problem.game() == GameId::Rules) {
            warnings.extend(doubts_about_rules(&set.tests, &tests, own_scoring.is_none()));
        }
        let scoring = own_scoring.unwrap_or_else(|| {
            let subtasks = problem
                .as_ref()
                .map_or_else(|| vec![Subtask::whole()], |problem| problem.subtasks());
            Scoring::of_subtasks(&subtasks, &Vec::from_iter(tests.iter().map(|test| test.subtasks)))
        });
        let untested = scoring
            .columns()
            .into_iter()
            .filter(|subtask| !subtask.has_tests && !set.is_incomplete);
        faults.extend(untested.map(|subtask| {
            Finding::new(Verdict::Missing, format!("the subtask {} has no test", subtask.name))
        }));
        Ok(Self { tests, problem, trusts_answers, scoring, faults, warnings })
    }
}

/// Why rules with such `outputs` cannot be judged in the way that was asked for.
fn conflict(
    outputs: Outputs,
    package: Option<&Package>,
    trusts_answers: bool,
) -> Option<&'static str> {
    Some(match (outputs, package) {
        (Outputs::Approximate, Some(package)) if package.has_one_right_answer() => {
            "the rules use `Approx`, but the package compares numbers digit by digit, so its judge would reject right outputs: give it a tolerance, such as `float_tolerance 1e-6` in Kattis, or a checker"
        }
        (Outputs::Several | Outputs::Checked, Some(package)) if package.validator.is_none() => {
            "the rules allow several outputs, but the package has no checker, so its judge would reject right ones: `perfectplay package` writes one"
        }
        (Outputs::Interactive, Some(package)) if !package.is_interactive() => {
            "the rules have an interactor, but the package is not interactive: `perfectplay package` writes one that is"
        }
        (Outputs::Approximate, None) if trusts_answers => {
            "an answer file does not say which numbers `Approx` allows: leave out --trust-answers, or grade a package that states a tolerance"
        }
        (Outputs::Several | Outputs::Checked | Outputs::Interactive, None) if trusts_answers => {
            "the rules allow other outputs than that of an answer file: leave out --trust-answers, or grade a package that has a validator"
        }
        _ => return None,
    })
}

fn may_be_of_a_game(solver: &FileSolver, tests: &[Test]) -> bool {
    let answered =
        tests.iter().map(|test| (&test.input, test.answer.as_ref().and_then(first_line_of)));
    tests.iter().all(|test| test.answer.is_none()) || likely_game(solver, answered).is_some()
}
