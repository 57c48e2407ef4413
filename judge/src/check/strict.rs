//! `check --strict`: the contest's limits and exact format, and weak spots of a test set.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};

use perfectplay_solver::problem::{Quantity, Subtasks};
use perfectplay_solver::text::{InputError, Location, printable};
use perfectplay_solver::{Game, PositionRef};
use sha2::{Digest, Sha256};

use crate::solving::Truth;
use crate::{File, FileSolver, Finding, Test, Verdict};

/// Writes a valid input again in the contest's exact format. `inspect` may object to a position.
pub(crate) fn write_plain<E: From<io::Error> + From<InputError>>(
    solver: &FileSolver,
    input: &File,
    truth: &Truth,
    out: &mut impl Write,
    mut inspect: impl FnMut(Location, PositionRef) -> Result<(), E>,
) -> Result<(), E> {
    truth.game.write_header(out, truth.cases)?;
    input.read(|source| {
        for item in solver.reader(source) {
            let (location, position) = item?;
            inspect(location, PositionRef::of(&position))?;
            PositionRef::of(&position).write(out)?;
        }
        Ok(())
    })?
}

/// What the tests of one game have covered so far.
#[derive(Default)]
struct Coverage {
    subtasks: Subtasks,
    /// Each bound, as in `n = 35`, and whether a test reaches it.
    bounds: BTreeMap<String, bool>,
    last_answer: String,
    answers: u64,
    answers_differ: bool,
}

impl Coverage {
    fn admit(&mut self, location: Location, quantity: &Quantity) -> Result<(), InputError> {
        let Quantity { ref name, value, ref range, ref top } = *quantity;
        let (least, most) = (*range.start(), *range.end());
        if !range.contains(&value) {
            return Err(InputError::invalid(
                location,
                format!("{name} is {value}, but the contest allows {least} to {most}"),
            ));
        }
        *self.bounds.entry(format!("{name} = {least}")).or_default() |= value == least;
        *self.bounds.entry(format!("{name} = {top}")).or_default() |= value == most;
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Strict {
    coverage: HashMap<Game, Coverage>,
    by_digest: HashMap<[u8; 32], File>,
    /// Duplicates, and tests in the wrong group.
    of_tests: Vec<String>,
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
        let (most_cases, coverage) =
            (truth.game.most_cases(), self.coverage.entry(truth.game).or_default());
        if let Some(most) = most_cases {
            coverage.admit(
                Location { line: 1, column: 1 },
                &Quantity::new("T", truth.cases, 1..=most),
            )?;
        }
        // The contest's limits keep this below 8 MB.
        let mut plain = Vec::new();
        let mut is_first = true;
        write_plain(solver, input, truth, &mut plain, |location, position| {
            if most_cases.is_none() && !std::mem::take(&mut is_first) {
                return Err(InputError::invalid(
                    location,
                    "the contest allows one position in a file",
                ));
            }
            for quantity in position.quantities() {
                coverage.admit(location, &quantity)?;
            }
            Ok(())
        })?;

        coverage.subtasks = coverage.subtasks.or(truth.subtasks);
        for answer in truth.text().lines() {
            let answer = answer?;
            coverage.answers_differ |= coverage.answers > 0 && answer != coverage.last_answer;
            (coverage.last_answer, coverage.answers) = (answer, coverage.answers + 1);
        }
        let first =
            self.by_digest.entry(Sha256::digest(&plain).into()).or_insert_with(|| input.clone());
        // A link is how Kattis puts one test in several groups.
        if first.name() != input.name() && !first.is_same_as(input) {
            let [input, first] = [input, first].map(|file| printable(file.name()));
            self.of_tests.push(format!("{input} is a duplicate of {first}"));
        }
        self.of_tests.extend(misplaced(test, truth));
        input.read(|source| same_bytes(&plain[..], source))?
    }

    /// Holds a right answer file to the contest's format.
    pub(crate) fn check_answer(answer: &File, truth: &Truth) -> Finding {
        let result = answer.read(|source| same_bytes(truth.text(), source));
        match result.unwrap_or_else(|error| Err(error.into())) {
            Ok(()) => Finding::default(),
            Err(error) if !error.code.is_illegal_input() => Finding::of_input(error, answer.name()),
            Err(error) => {
                Finding { verdict: Verdict::Wrong, ..Finding::of_input(error, answer.name()) }
            }
        }
    }

    pub(crate) fn warnings(self) -> Vec<String> {
        let mut warnings = self.of_tests;
        for (game, coverage) in
            Game::ALL.iter().filter_map(|&game| Some((game, self.coverage.get(&game)?)))
        {
            if coverage.answers > 1 && !coverage.answers_differ {
                warnings.push(format!("{game}: all answers are equal: `{}`", coverage.last_answer));
            }
            let subtasks = game.subtasks().into_iter().enumerate();
            let untested = subtasks.filter(|&(index, _)| !coverage.subtasks.contains(index));
            warnings.extend(untested.map(|(index, subtask)| {
                format!("{game}: subtask {} ({}) is untested", index + 1, subtask.name)
            }));
            let unreached = coverage.bounds.iter().filter(|&(_, &is_reached)| !is_reached);
            warnings.extend(
                unreached.map(|(bound, _)| format!("{game}: the bound {bound} is never reached")),
            );
        }
        warnings
    }
}

/// A warning if the test lies in a folder such as `group2`, and does not fit that subtask.
fn misplaced(test: &Test, truth: &Truth) -> Option<String> {
    let subtasks = truth.game.subtasks();
    let (folder, index) = test.folders.iter().rev().find_map(|folder| {
        let name = folder.to_lowercase();
        let number = ["group", "subtask"].iter().find_map(|word| name.strip_prefix(word))?;
        Some((folder, number.trim_start_matches(['_', '-']).parse::<usize>().ok()?.checked_sub(1)?))
    })?;
    let subtask = subtasks.get(index).filter(|_| !truth.subtasks.contains(index))?;
    let (file, number) = (printable(test.input.name()), index + 1);
    Some(format!("{file} is in {folder}, but does not fit subtask {number} ({})", subtask.name))
}

fn same_bytes(exact: impl BufRead, file: impl Read) -> Result<(), InputError> {
    let (mut exact, mut file) = (exact.bytes(), BufReader::new(file).bytes());
    let mut location = Location { line: 1, column: 1 };
    loop {
        let blemish = match (exact.next().transpose()?, file.next().transpose()?) {
            (None, None) => return Ok(()),
            (Some(b'\n'), Some(b'\n')) => {
                location = Location { line: location.line + 1, column: 1 };
                continue;
            }
            (wanted, found) if wanted == found => {
                location.column += 1;
                continue;
            }
            (_, None) => "no final newline",
            (_, Some(b'\r')) => "a carriage return",
            (_, Some(b'\n')) if location.column == 1 => "a blank line",
            (_, Some(b'\n')) => "a line break inside an answer",
            (Some(b'\n'), Some(b' ')) => "a space where the line should end",
            (_, Some(b' ')) => "an extra space",
            (_, Some(b'\t')) => "a tab",
            (_, Some(b'0')) => "a leading zero",
            (_, Some(b'#')) => "a comment",
            (_, Some(b',' | b';' | b'"')) => "a spreadsheet's punctuation",
            (_, Some(b'a'..=b'z')) => "a lower-case letter",
            (_, Some(0xef | 0xfe | 0xff)) => "a byte-order mark",
            _ => "a stray character",
        };
        return Err(InputError::invalid(
            location,
            format!("not the contest's exact format: {blemish}"),
        ));
    }
}
