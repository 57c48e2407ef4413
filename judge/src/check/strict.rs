//! `check --strict`: holds each test to the contest's limits and exact format.

use std::collections::HashMap;
use std::io::Write;

use perfectplay_problem::text::{InputError, printable};
use perfectplay_problem::{GameId, LineBreaks, Subtask};
use sha2::{Digest, Sha256};

use super::coverage::Coverage;
use super::exact_format::same_bytes;
use super::strength::{StrengthReport, positions_in};
use crate::files::{Kept, Spool};
use crate::solving::Truth;
use crate::{File, FileSolver, Finding, JudgeError, Test, Verdict};

#[derive(Default)]
pub(crate) struct Strict {
    coverage: HashMap<GameId, Coverage>,
    by_digest: HashMap<[u8; 32], File>,
    /// Duplicates, and tests in the wrong group.
    of_tests: Vec<String>,
    /// Those of a rules file, to try its mutants on.
    inputs: Vec<Kept>,
    spool: Spool,
}

impl Strict {
    /// Holds a valid input to the contest's rules.
    pub(crate) fn check_input(
        &mut self,
        solver: &FileSolver,
        test: &Test,
        truth: &Truth,
    ) -> Result<(), InputError> {
        let input = &test.input;
        let coverage = self.coverage.entry(truth.game).or_default();
        // The contest's limits bound this.
        let mut plain = Vec::new();
        let rewritten =
            input.read(|source| solver.reader(source).rewrite(LineBreaks::Exact, &mut plain))??;
        coverage.bounds.merge(rewritten.bounds);
        coverage.note_answers(truth)?;
        if truth.game == GameId::Rules {
            self.spool.write_all(&plain)?;
            self.inputs.push(self.spool.finish()?);
        }
        let first =
            self.by_digest.entry(Sha256::digest(&plain).into()).or_insert_with(|| input.clone());
        // A link is how Kattis puts one test in several groups.
        if first.name() != input.name() && !first.is_same_as(input) {
            let [input, first] = [input, first].map(|file| printable(file.name()));
            self.of_tests.push(format!("{input} is a duplicate of {first}"));
        }
        if let Some(warning) = misplaced(test, truth, &solver.problem_of(truth.game).subtasks()) {
            self.of_tests.push(warning);
        }
        input.read(|source| same_bytes(&plain[..], source))?
    }

    /// Holds a right answer file to the contest's format, if only one text is right.
    pub(crate) fn check_answer(answer: &File, truth: &Truth) -> Finding {
        if truth.has_alternatives() {
            return Finding::default();
        }
        let result = answer.read(|source| same_bytes(truth.text(), source));
        match result.unwrap_or_else(|error| Err(error.into())) {
            Ok(()) => Finding::default(),
            Err(error) if !error.code.is_illegal_input() => Finding::of_input(error, answer.name()),
            Err(error) => {
                Finding { verdict: Verdict::Wrong, ..Finding::of_input(error, answer.name()) }
            }
        }
    }

    pub(crate) fn strength(
        &self,
        solver: &FileSolver,
    ) -> Result<Option<StrengthReport>, JudgeError> {
        let Some(problem) = solver.problem.filter(|_| !self.inputs.is_empty()) else {
            return Ok(None);
        };
        let may_go_on = || !solver.oracle.is_interrupted();
        match problem.strength(&mut positions_in(solver, self.inputs.iter()), &may_go_on) {
            Ok(strength) => Ok(strength.as_ref().map(StrengthReport::of)),
            Err(_) if !may_go_on() => Err(JudgeError::Interrupted),
            Err(refusal) => Err(JudgeError::Usage(refusal.to_string())),
        }
    }

    pub(crate) fn warnings(self, solver: &FileSolver) -> Vec<String> {
        let mut warnings = self.of_tests;
        for (game, coverage) in
            GameId::ALL.iter().filter_map(|&game| Some((game, self.coverage.get(&game)?)))
        {
            warnings.extend(coverage.warnings(&solver.problem_of(game)));
        }
        warnings
    }
}

/// A warning if the test lies in a folder such as `group2`, and does not fit that subtask.
fn misplaced(test: &Test, truth: &Truth, subtasks: &[Subtask]) -> Option<String> {
    let (folder, index) = test.folders.iter().rev().find_map(|folder| {
        let name = folder.to_lowercase();
        let number = ["group", "subtask"].iter().find_map(|word| name.strip_prefix(word))?;
        Some((folder, number.trim_start_matches(['_', '-']).parse::<usize>().ok()?.checked_sub(1)?))
    })?;
    let subtask = subtasks.get(index)?;
    if truth.subtasks.contains(index) {
        return None;
    }
    let (file, number) = (printable(test.input.name()), index + 1);
    Some(format!(
        "{file} is in {folder}, but does not fit subtask {number} ({})",
        printable(&subtask.name)
    ))
}
