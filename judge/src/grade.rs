//! Scores submissions against the solver's truth.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use perfectplay_solver::text::{InputError, printable};

use crate::check::check_answer;
use crate::compare::compare_file;
use crate::contest::{Contest, Subtask};
use crate::outputs::TestIndex;
use crate::report::{Graded, Report, Sheet, Standing};
use crate::run::{Program, Runner};
use crate::strict::write_plain;
use crate::truth::{Truth, for_each_truth};
use crate::{File, Finding, Halt, Service, Test, TestSet, Verdict, files};

/// One contestant's work.
pub struct Submission {
    name: String,
    /// The path or the command, for when names collide.
    source: String,
    work: Work,
}

enum Work {
    /// For each test, in order.
    Outputs(Vec<Result<File, Finding>>),
    Program(Program),
}

impl Submission {
    /// A folder or zip of outputs, named after it.
    pub fn of_outputs(path: &Path, set: &TestSet, max_zip_size: u64) -> Result<Self, Halt> {
        if !(files::is_container(path) && path.exists()) {
            return Err(Halt::Usage(format!(
                "{}: --outputs takes folders or zips, and this is neither",
                printable(&path.to_string_lossy())
            )));
        }
        let listing = crate::test_set::list(path, max_zip_size);
        let mut outputs = TestIndex::new(&set.tests).match_outputs(&listing.entries);
        if let Some((name, error)) = listing.errors.first() {
            for missing in outputs.iter_mut().filter_map(|output| output.as_mut().err()) {
                *missing = Finding::new(Verdict::Missing, format!("cannot be read: {error}"))
                    .in_file(name);
            }
        }
        let name =
            files::context_of(&if path.is_dir() { path.into() } else { path.with_extension("") })
                .pop();
        let source = path.to_string_lossy().into_owned();
        Ok(Self {
            name: name.unwrap_or_else(|| source.clone()),
            source,
            work: Work::Outputs(outputs),
        })
    }

    /// A program, given as `COMMAND` or `NAME=COMMAND`.
    pub fn of_command(command: &str) -> Result<Self, Halt> {
        let (name, program) = Program::parse(command).map_err(Halt::Usage)?;
        Ok(Self { name, source: command.to_owned(), work: Work::Program(program) })
    }
}

/// Judges every submission on every test. `progress` hears how many of how many are done.
pub fn grade(
    service: &dyn Service,
    set: TestSet,
    submissions: &[Submission],
    runner: &Runner,
    progress: &dyn Fn(usize, usize),
) -> Result<Report, Halt> {
    let warnings = set.warnings().into_iter().chain(set.unused_points()).collect();
    let (mut truths, mut jury) = (Vec::new(), set.faults);
    for_each_truth(service, &set.tests, |test, truth| {
        match (&truth, &test.answer) {
            (Err(fault), _) => jury.push(fault.clone()),
            (Ok(truth), Some(answer)) => {
                jury.push(check_answer(service, &test.input, answer, truth))
            }
            (Ok(_), None) => {}
        }
        truths.push(truth);
        Ok(())
    })?;
    jury.retain(|finding| finding.verdict != Verdict::Ok);
    let subtasks = subtasks_of(&set.tests, &truths)?;

    let has_programs =
        submissions.iter().any(|submission| matches!(submission.work, Work::Program(_)));
    let scratch = has_programs.then(tempfile::tempdir).transpose()?;
    let input_path = |test: usize| {
        scratch.as_ref().map(|folder| folder.path().join(test.to_string())).unwrap_or_default()
    };
    for (index, (test, truth)) in set.tests.iter().zip(&truths).enumerate().filter(|_| has_programs)
    {
        truth
            .as_ref()
            .map_or(Ok(()), |truth| write_input(service, test, truth, input_path(index)))?;
    }

    let judge = |task: usize| {
        let (test, submission) = (task / submissions.len(), &submissions[task % submissions.len()]);
        match (&truths[test], &submission.work) {
            (Err(fault), _) => Ok(fault.clone()),
            (Ok(truth), Work::Outputs(outputs)) => Ok(outputs[test]
                .as_ref()
                .map_or_else(Finding::clone, |output| compare_file(truth, output))),
            (Ok(truth), Work::Program(program)) => runner.run(program, &input_path(test), truth),
        }
    };
    let tasks = truths.len() * submissions.len();
    let findings = in_parallel(tasks, runner.jobs(), judge, |done| {
        progress(done, tasks);
        service.is_interrupted().then(|| runner.stop()).is_none()
    })?;

    let judged = findings.len() / submissions.len().max(1);
    let stopped_at = set.tests.get(judged).map(|test| test.input.name().to_owned());
    let sheet = |(column, name): (usize, String)| {
        let findings: Vec<Finding> =
            findings.iter().skip(column).step_by(submissions.len()).take(judged).cloned().collect();
        let standings =
            (0..subtasks.len()).map(|subtask| standing(subtask, &truths, &findings)).collect();
        Sheet { findings, graded: Some(Graded::new(name, subtasks, standings)) }
    };
    Ok(Report {
        tests: set.tests[..judged].iter().map(|test| test.input.name().to_owned()).collect(),
        sheets: distinct_names(submissions).into_iter().enumerate().map(sheet).collect(),
        subtasks,
        jury,
        warnings,
        stopped_at,
    })
}

fn subtasks_of(
    tests: &[Test],
    truths: &[Result<Truth, Finding>],
) -> Result<&'static [Subtask], Halt> {
    let mut games = tests.iter().zip(truths).filter_map(|(test, truth)| {
        Some((printable(test.input.name()), truth.as_ref().ok()?.game))
    });
    let Some((first, game)) = games.next() else { return Ok(&[]) };
    match games.find(|&(_, other)| other != game) {
        Some((second, other)) => Err(Halt::Usage(format!(
            "the tests mix games: {first} is {game}, but {second} is {other}"
        ))),
        None => Ok(Contest::of(game).subtasks),
    }
}

/// Programs read the contest's exact format, so a byte-order mark in the jury's file costs no
/// points.
fn write_input(service: &dyn Service, test: &Test, truth: &Truth, path: PathBuf) -> io::Result<()> {
    let mut file = BufWriter::new(fs::File::create(path)?);
    let written = write_plain::<InputError>(service, &test.input, truth, &mut file, |_, _| Ok(()));
    written.map_err(|error| io::Error::other(error.in_file(test.input.name())))?;
    file.flush()
}

/// The results of the first tasks: all of them, unless `may_go_on` says no.
fn in_parallel(
    tasks: usize,
    threads: usize,
    work: impl Fn(usize) -> io::Result<Finding> + Sync,
    may_go_on: impl Fn(usize) -> bool,
) -> io::Result<Vec<Finding>> {
    const POLL: Duration = Duration::from_millis(50);
    let results: Vec<OnceLock<io::Result<Finding>>> = (0..tasks).map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let (alive, all_ended) = std::sync::mpsc::channel::<()>();
    thread::scope(|scope| {
        for alive in std::iter::repeat_n(alive, threads) {
            scope.spawn(|| {
                let _alive = { alive };
                for task in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&task| task < tasks)
                {
                    results[task].get_or_init(|| work(task));
                }
            });
        }
        while all_ended.recv_timeout(POLL) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
            if !may_go_on(next.load(Relaxed).saturating_sub(threads).min(tasks)) {
                next.store(tasks, Relaxed);
            }
        }
    });
    let is_stopped = |result: &io::Result<Finding>| {
        result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted)
    };
    results
        .into_iter()
        .map_while(OnceLock::into_inner)
        .take_while(|result| !is_stopped(result))
        .collect()
}

fn standing(subtask: usize, truths: &[Result<Truth, Finding>], findings: &[Finding]) -> Standing {
    let counts =
        |&test: &usize| truths[test].as_ref().is_ok_and(|truth| truth.subtasks.contains(subtask));
    let verdicts: Vec<Option<Verdict>> =
        (0..truths.len()).filter(counts).map(|test| Some(findings.get(test)?.verdict)).collect();
    if verdicts.iter().flatten().any(|verdict| verdict.is_fault()) {
        Standing::Failed
    } else if verdicts.is_empty() || verdicts.contains(&None) {
        Standing::Untested
    } else {
        Standing::Passed
    }
}

fn distinct_names(submissions: &[Submission]) -> Vec<String> {
    let mut seen = HashMap::<&str, usize>::new();
    let distinct = submissions.iter().map(|Submission { name, source, .. }| {
        let is_shared = submissions.iter().filter(|other| other.name == *name).count() > 1;
        let name = if is_shared { source } else { name };
        match *seen.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.clone(),
            count => format!("{name} ({count})"),
        }
    });
    distinct.collect()
}
