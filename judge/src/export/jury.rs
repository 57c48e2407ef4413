//! Measures the jury's programs, derives the time limit, and files each program by its verdict.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use perfectplay_problem::text::printable;

use super::bench::{Bench, score_of};
use super::checked::CheckedSet;
use super::job::{Exporting, PackageFormat, refusal};
use crate::files::text_of;
use crate::generate::Stop;
use crate::report::AuthorResults;
use crate::score::Points;
use crate::sources::HEADERS;
use crate::submission::SubmittedWork;
use crate::{Finding, Submission, Verdict};

/// One of the jury's programs, as the package has it.
pub(super) struct FiledProgram {
    /// What the user knows it by.
    pub(super) name: String,
    /// Its file or folder, as in `accepted/fast.cpp`.
    pub(super) path: String,
    /// Each starts with that path.
    pub(super) files: Vec<(String, Vec<u8>)>,
    pub(super) score: Points,
}

pub(super) struct Jury {
    /// The solutions come first.
    pub(super) programs: Vec<FiledProgram>,
    pub(super) time_limit: Duration,
    /// The results of each solution.
    pub(super) solutions: Vec<AuthorResults>,
}

/// A program's files, with the main one first.
type Sources = Vec<(String, Vec<u8>)>;

/// The processor time on each test.
fn times_of(results: &AuthorResults) -> impl Iterator<Item = Duration> {
    results.findings.iter().map(|finding| finding.usage.map_or(Duration::ZERO, |usage| usage.cpu))
}

/// The limit for solutions that take at most `time`.
fn time_limit_for(time: Duration, format: PackageFormat) -> Duration {
    Duration::from_secs_f64((time.as_secs_f64() * format.time_factor()).ceil().max(1.0))
}

impl Jury {
    pub(super) fn of_solutions(
        bench: &Bench,
        solutions: Vec<Submission>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Stop> {
        let Exporting { format, runner, .. } = bench.exporting;
        let (sources, given) = (sources_of(&solutions)?, runner.settings().limits.time);
        let solutions = bench.grade(solutions, Some(given), true)?;
        let slowest = solutions.iter().flat_map(times_of).max();
        let derived = slowest.map(|slowest| time_limit_for(slowest, *format));
        let time_limit = derived.filter(|_| !runner.has_time_limit()).unwrap_or(given);
        match derived {
            None => warnings.push(format!(
                "there is no --solution to derive a time limit from{}",
                if *format == PackageFormat::Cms { "" } else { ", and Kattis's tools want an accepted program" }
            )),
            Some(derived) if derived != time_limit && *format == PackageFormat::KattisLegacy => warnings.push(format!(
                "only DOMjudge reads a fixed time limit in this format; problemtools derives {derived:?}, unless you give it `-t {}`",
                time_limit.as_secs_f64()
            )),
            Some(derived) if derived > time_limit => warnings.push(format!("the time limit is tight: the solutions' times suggest {derived:?}")),
            Some(_) => {}
        }
        let mut jury = Self { programs: Vec::new(), time_limit, solutions: Vec::new() };
        for ((name, sources), results) in sources.into_iter().zip(solutions) {
            if let Some((test, finding)) = results.first_failure() {
                let cause = format!("the solution `{}` fails", printable(&name));
                return Err(Stop::Refuted { cause, failure: bench.describe(test, finding) });
            }
            jury.add(name, sources, "accepted", score_of(&results));
            jury.solutions.push(results);
        }
        Ok(jury)
    }

    /// They run with the safety margin, and must get the same with it as without.
    pub(super) fn add_wrong(
        &mut self,
        bench: &Bench,
        checked: &CheckedSet,
        wrong: Vec<Submission>,
    ) -> Result<(), Stop> {
        let (format, limit) = (bench.exporting.format, self.time_limit);
        let (sources, generous) = (sources_of(&wrong)?, limit.mul_f64(format.safety_margin()));
        // Only in the format 2025-09 does a folder say something of the tests after the first failure.
        let results = bench.grade(wrong, Some(generous), format != PackageFormat::Kattis)?;
        for ((name, sources), results) in sources.into_iter().zip(results) {
            let times = Vec::from_iter(times_of(&results));
            let outcome = |limit: Duration| {
                let verdict = |(finding, &time): (&Finding, _)| {
                    if time > limit { Verdict::TimeLimit } else { finding.verdict }
                };
                let verdicts = Vec::from_iter(results.findings.iter().zip(&times).map(verdict));
                outcome_of(checked, &verdicts, format)
            };
            let ((points, mut folder), lenient) = (outcome(limit), outcome(Duration::MAX));
            let refuted = |cause: &str, failure: String| {
                Err(Stop::Refuted {
                    cause: format!("the wrong program `{}` {cause}", printable(&name)),
                    failure,
                })
            };
            if points == checked.most_points() {
                return refuted(
                    "gets full marks",
                    "`generate --wrong` looks for tests that it fails".to_owned(),
                );
            } else if (points, folder) != lenient {
                return refuted(
                    "is too near the time limit",
                    format!(
                        "its result with {limit:?} differs from that with {generous:?}, so judges would disagree; add larger tests, or set --run-time-limit"
                    ),
                );
            } else if folder == "rejected" && format == PackageFormat::KattisLegacy {
                return refuted(
                    "exceeds the output limit",
                    "the legacy format has no folder for that".to_owned(),
                );
            }
            // In the format 2025-09, a program that may not time out counts for the time limit.
            let is_slow = times.iter().any(|time| time.mul_f64(format.time_factor()) > limit);
            if format == PackageFormat::Kattis && is_slow && folder != "time_limit_exceeded" {
                folder = "rejected";
            }
            self.add(name, sources, folder, Points::new(points as f64));
        }
        Ok(())
    }

    /// The main file keeps its name as far as judges allow, since Java's class has the same.
    fn add(&mut self, name: String, mut files: Sources, folder: &str, score: Points) {
        let plain = |name: Option<&OsStr>| {
            let name = text_of(name.unwrap_or_default());
            let is_plain =
                |(at, c): (usize, char)| c.is_ascii_alphanumeric() || (at > 0 && ".-".contains(c));
            String::from_iter(
                name.char_indices().map(|pair| if is_plain(pair) { pair.1 } else { '_' }),
            )
        };
        let taken =
            HashSet::<&String>::from_iter(self.programs.iter().map(|program| &program.path));
        let mut path = format!("{folder}/{}", plain(Path::new(&files[0].0).file_name()));
        if files.len() == 1 && !taken.contains(&path) {
            files[0].0.clone_from(&path);
        } else {
            let first = format!("{folder}/{}", plain(Path::new(&name).file_stem()));
            let mut paths =
                [first.clone()].into_iter().chain((2..).map(|number| format!("{first}-{number}")));
            path = paths.find(|path| !taken.contains(path)).expect("the numbers do not end");
            files.iter_mut().for_each(|(own, _)| *own = format!("{path}/{own}"));
        }
        self.programs.push(FiledProgram { name, path, files, score });
    }
}

/// The name and the files of each program, which compiling forgets.
fn sources_of(programs: &[Submission]) -> Result<Vec<(String, Sources)>, Stop> {
    let of_program = |program: &Submission| {
        let SubmittedWork::Source(source) = &program.work else {
            return Err(program.needed_program().err().expect("it is no command").into());
        };
        let all = source.files.iter().chain(&source.companions);
        let mut files = Vec::from_iter(all.map(|file| (file.path.clone(), file.text.clone())));
        // Judges differ from us, and from each other, in which files they compile and which they start.
        let is_header = |path: &str| HEADERS.contains(&path.rsplit('.').next().unwrap_or_default());
        if let Some((other, _)) = files[1..].iter().find(|(path, _)| !is_header(path)) {
            let name = &program.name;
            return Err(refusal(format!(
                "`{name}` also has the file {other}; judges build a program alike only if it is one source file, with any headers"
            )));
        }
        files[0].0 = source.main_name();
        Ok((program.name.clone(), files))
    };
    programs.iter().map(of_program).collect()
}

/// The points and the folder of a program with these verdicts.
fn outcome_of(
    checked: &CheckedSet,
    verdicts: &[Verdict],
    format: PackageFormat,
) -> (u64, &'static str) {
    let folder_of = |test: usize| match verdicts[test] {
        verdict if !verdict.is_fault() => None,
        Verdict::TimeLimit => Some("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Some("run_time_error"),
        // Kattis's tools let such a program run on, so there it may fail in any way.
        Verdict::OutputLimit => Some("rejected"),
        _ => Some("wrong_answer"),
    };
    let first_failures = Vec::from_iter(
        (0..checked.subtasks.len())
            .map(|subtask| checked.members(subtask).into_iter().find_map(folder_of)),
    );
    let passed =
        checked.subtasks.iter().zip(&first_failures).filter(|(_, failure)| failure.is_none());
    let folder = match format {
        PackageFormat::Kattis => {
            let mut all = (0..verdicts.len()).filter_map(folder_of);
            all.next().filter(|&first| all.all(|other| other == first)).unwrap_or("rejected")
        }
        _ if first_failures.contains(&None) => "partially_accepted",
        _ => first_failures[0].expect("it fails every subtask"),
    };
    (passed.map(|(subtask, _)| u64::from(subtask.points)).sum(), folder)
}
