//! Judges submissions against the solver's truth.

mod parallel;
mod submission;

use perfectplay_solver::problem::{Subtask, Subtasks};
use perfectplay_solver::text::{InputError, printable};
use perfectplay_solver::{Game, Limits, Method, PositionRef, Reader};

use self::parallel::in_parallel;
pub use self::submission::Submission;
use self::submission::Work;
use crate::check::{check_answer, write_plain};
use crate::compare::compare_file;
use crate::files::{Kept, Spool};
use crate::progress::Stage;
use crate::report::{Graded, Report, Sheet};
use crate::run::Runner;
use crate::score::Score;
use crate::solving::{Truth, for_each_solved_test};
use crate::{File, FileSolver, Finding, JudgeError, TestSet, Verdict};

/// A test once the solver has seen it.
struct Prepared {
    game: Option<Game>,
    /// The subtasks that it belongs to, or may.
    subtasks: Subtasks,
    truth: Result<Truth, Finding>,
    /// What programs are given: the contest's exact format, so that a byte-order mark in the
    /// jury's file costs nobody points.
    plain_input: Option<Result<Kept, Finding>>,
}

/// Judges every submission on every test.
pub fn grade(
    solver: &FileSolver,
    set: TestSet,
    submissions: &[Submission],
    runner: &Runner,
) -> Result<Report, JudgeError> {
    let mut warnings = set.warnings();
    warnings.extend(set.unused_points());
    let has_programs =
        submissions.iter().any(|submission| matches!(submission.work, Work::Program(_)));
    let (prepared, faults) = prepare(solver, &set, has_programs)?;
    let subtasks = subtasks_of(&set, &prepared)?;

    let judging = Judging { solver, tests: &prepared, submissions, runner };
    let findings = judging.judge_all(&mut warnings)?;
    let judged = findings.len() / submissions.len().max(1);

    let mut memberships: Vec<Subtasks> = prepared.iter().map(|test| test.subtasks).collect();
    if set.is_incomplete {
        memberships.push(Subtasks::ALL);
    }
    let sheet = |(column, submission): (usize, &Submission)| {
        let findings: Vec<Finding> =
            findings.iter().skip(column).step_by(submissions.len()).take(judged).cloned().collect();
        let verdicts: Vec<Verdict> = findings.iter().map(|finding| finding.verdict).collect();
        let score = Score::new(&subtasks, &memberships, &verdicts);
        Sheet { findings, graded: Some(Graded { name: submission.name.clone(), score }) }
    };
    let mut names = set.tests.iter().map(|test| test.input.name().to_owned());
    Ok(Report {
        tests: names.by_ref().take(judged).collect(),
        stopped_at: names.next(),
        sheets: submissions.iter().enumerate().map(sheet).collect(),
        subtasks,
        faults,
        warnings,
    })
}

/// Solves the tests, and returns them with the faults of the set.
fn prepare(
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
            let plain_input =
                has_programs.then(|| keep_plain(solver, &test.input, &truth, &mut spool));
            let (game, subtasks) = (Some(truth.game), truth.subtasks);
            prepared.push(Prepared { game, subtasks, truth: Ok(truth), plain_input });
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
) -> Result<Kept, Finding> {
    let written = write_plain::<InputError>(solver, input, truth, spool, |_, _| Ok(()));
    let kept = spool.finish().map_err(InputError::from);
    written.and(kept).map_err(|error| Finding::new(Verdict::GraderError, error.message))
}

/// Reads a test that has no answer again, with no limits, to see which subtasks it would count in.
fn without_truth(solver: &FileSolver, input: &File, mut fault: Finding) -> Prepared {
    let (mut game, mut subtasks) = (None, Subtasks::ALL);
    // What cannot be read may belong to any subtask.
    let _ = input.read(|source| {
        for item in Reader::new(source, solver.game, Limits::NONE, Method::Direct) {
            match item {
                Ok((_, position)) => {
                    let position = PositionRef::of(&position);
                    game = Some(position.game());
                    subtasks = subtasks.and(position.subtasks());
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
    Prepared { game, subtasks, truth: Err(fault), plain_input: None }
}

fn subtasks_of(set: &TestSet, prepared: &[Prepared]) -> Result<Vec<Subtask>, JudgeError> {
    let tests = set.tests.iter().zip(prepared);
    let mut games =
        tests.filter_map(|(test, prepared)| Some((printable(test.input.name()), prepared.game?)));
    let Some((first, game)) = games.next() else { return Ok(Vec::new()) };
    match games.find(|&(_, other)| other != game) {
        Some((second, other)) => Err(JudgeError::Usage(format!(
            "the tests mix games: {first} is {game}, but {second} is {other}"
        ))),
        None => Ok(game.subtasks()),
    }
}

/// Every submission on every test, as tasks that are numbered test by test.
struct Judging<'a> {
    solver: &'a FileSolver<'a>,
    tests: &'a [Prepared],
    submissions: &'a [Submission],
    runner: &'a Runner,
}

impl Judging<'_> {
    /// The findings of all tasks, or of the first ones if the user interrupts.
    fn judge_all(&self, warnings: &mut Vec<String>) -> Result<Vec<Finding>, JudgeError> {
        let Self { tests, submissions, runner, .. } = *self;
        let judge = |task: usize| {
            let test = task / submissions.len();
            judge(test, &tests[test], &submissions[task % submissions.len()], runner)
        };
        let findings = self.spread(tests.len() * submissions.len(), runner.jobs(), judge)?;
        let Some(interference) = runner.interference() else { return Ok(findings) };
        warnings.push(interference.warning);
        self.spread(findings.len(), 1, |task| {
            let finding = &findings[task];
            let is_in_doubt = interference.may_have_helped || finding.verdict.is_fault();
            if finding.usage.is_some() && is_in_doubt { judge(task) } else { Some(finding.clone()) }
        })
    }

    fn spread(
        &self,
        tasks: usize,
        threads: usize,
        work: impl Fn(usize) -> Option<Finding> + Sync,
    ) -> Result<Vec<Finding>, JudgeError> {
        let may_go_on = |done: usize| {
            self.solver.progress.set(Stage::Grading { done, total: tasks });
            let is_interrupted = self.solver.oracle.is_interrupted();
            if is_interrupted {
                self.runner.stop();
            }
            !is_interrupted
        };
        let findings = in_parallel(tasks, threads, work, may_go_on);
        self.solver.progress.set(Stage::Idle);
        findings.map_err(JudgeError::NoThreads)
    }
}

/// Nothing if the run was stopped.
fn judge(
    index: usize,
    test: &Prepared,
    submission: &Submission,
    runner: &Runner,
) -> Option<Finding> {
    let truth = match &test.truth {
        Ok(truth) => truth,
        Err(fault) => return Some(fault.clone()),
    };
    match &submission.work {
        Work::Outputs(outputs) => Some(match &outputs[index] {
            Ok(output) => compare_file(truth, output),
            Err(fault) => fault.clone(),
        }),
        Work::Program(program) => match test.plain_input.as_ref().expect("kept for programs") {
            Ok(input) => runner.run(program, input, truth),
            Err(fault) => Some(fault.clone()),
        },
        Work::Unstartable(fault) => Some(fault.clone()),
    }
}
