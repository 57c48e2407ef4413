//! Solves the tests once for all submissions, and finds the subtasks that each counts in.

use perfectplay_solver::problem::{Subtask, Subtasks};
use perfectplay_solver::rules::{Layout, Rewritten};
use perfectplay_solver::text::{InputError, printable};
use perfectplay_solver::{Game, Limits, Method, PositionRef, Reader};

use crate::compare::check_answer;
use crate::files::{Kept, Spool};
use crate::solving::{Truth, for_each_solved_test};
use crate::{File, FileSolver, Finding, JudgeError, TestSet, Verdict};

/// A test once the solver has seen it.
pub(super) struct Prepared {
    pub(super) game: Option<Game>,
    /// The subtasks that it belongs to, or may.
    pub(super) subtasks: Subtasks,
    pub(super) truth: Result<Truth, Finding>,
    /// What programs are given: the contest's exact format, so that a byte-order mark in the
    /// jury's file costs nobody points.
    pub(super) plain_input: Option<Result<Kept, Finding>>,
    /// Whether that has other lines than its rules file describes.
    pub(super) has_other_layout: bool,
}

/// Solves the tests, and returns them with the faults of the set.
pub(super) fn prepare(
    solver: &FileSolver,
    set: &TestSet,
    has_programs: bool,
) -> Result<(Vec<Prepared>, Vec<Finding>), JudgeError> {
    let (mut prepared, mut faults, mut spool) = (Vec::new(), set.faults.clone(), Spool::default());
    for_each_solved_test(solver, &set.tests, |test, truth| match truth {
        Ok(truth) => {
            if let Some(answer) = &test.answer {
                faults.push(check_answer(solver, &test.input, answer, &truth));
            }
            let plain = if has_programs {
                Some(keep_plain(solver, &test.input, &truth, &mut spool))
            } else {
                None
            };
            let has_other_layout =
                matches!(plain, Some(Ok((_, Rewritten { has_other_layout: true, .. }))));
            let plain_input = plain.map(|plain| plain.map(|(kept, _)| kept));
            let (game, subtasks) = (Some(truth.game), truth.subtasks);
            prepared.push(Prepared {
                game,
                subtasks,
                truth: Ok(truth),
                plain_input,
                has_other_layout,
            });
        }
        Err(fault) => {
            let test = without_truth(solver, &test.input, fault);
            faults.extend(test.truth.as_ref().err().cloned());
            prepared.push(test);
        }
    })?;
    faults.retain(|finding| finding.verdict != Verdict::Ok);
    Ok((prepared, faults))
}

fn keep_plain(
    solver: &FileSolver,
    input: &File,
    truth: &Truth,
    spool: &mut Spool,
) -> Result<(Kept, Rewritten), Finding> {
    let written = input.read(|source| {
        solver.reader(source).write_plain(truth.cases, Layout::AsInFile, spool, |_, _| Ok(()))
    });
    let written = written.unwrap_or_else(|error| Err(error.into()));
    let kept = spool.finish().map_err(InputError::from);
    let both = written.and_then(|rewritten| Ok((kept?, rewritten)));
    both.map_err(|error| Finding::new(Verdict::GraderError, error.message))
}

/// Reads a test that has no answer again, with no limits, to see which subtasks it would count in.
fn without_truth(solver: &FileSolver, input: &File, mut fault: Finding) -> Prepared {
    let (mut game, mut subtasks) = (None, Subtasks::ALL);
    // What cannot be read may belong to any subtask.
    let limits = Limits { max_case_time: solver.oracle.limits().max_case_time, ..Limits::NONE };
    let _ = input.read(|source| {
        let mut reader = Reader::new(source, solver.contest, limits, Method::Direct);
        while let Some(item) = reader.next() {
            match item {
                Ok((location, position)) => {
                    game = Some(PositionRef::of(&position).game());
                    subtasks = subtasks
                        .and(reader.subtasks_of(location, &position).unwrap_or(Subtasks::ALL));
                }
                Err(error) if error.code.is_illegal_input() => {
                    (game, subtasks) = (None, Subtasks::NONE);
                    if fault.verdict != Verdict::Invalid {
                        fault = Finding::of_input(error, input.name());
                    }
                    break;
                }
                Err(_) => {}
            }
        }
    });
    Prepared { game, subtasks, truth: Err(fault), plain_input: None, has_other_layout: false }
}

pub(super) fn subtasks_of(
    solver: &FileSolver,
    set: &TestSet,
    prepared: &[Prepared],
) -> Result<Vec<Subtask>, JudgeError> {
    let tests = set.tests.iter().zip(prepared);
    let mut games =
        tests.filter_map(|(test, prepared)| Some((printable(test.input.name()), prepared.game?)));
    let Some((first, game)) = games.next() else { return Ok(Vec::new()) };
    match games.find(|&(_, other)| other != game) {
        Some((second, other)) => Err(JudgeError::Usage(format!(
            "the tests mix games: {first} is {game}, but {second} is {other}"
        ))),
        None => Ok(solver.contest_of(game).subtasks()),
    }
}
