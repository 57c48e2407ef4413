//! Solves the tests once for all submissions, and finds the subtasks that each counts in.

use std::io::{self, BufRead, BufReader, Read, Write};

use perfectplay_problem::text::{InputError, decoded};
use perfectplay_problem::{GameId, Limits, LineBreaks, Method, Reader, Rewritten, Subtasks};

use crate::compare::{JuryFindings, compare_answer_file};
use crate::files::{Kept, Spool};
use crate::report::EXCERPT_BYTES;
use crate::solving::{Outline, Truth, for_each_solved_test};
use crate::{File, FileSolver, Finding, JudgeError, TestSet, Verdict};

/// A test once the solver has seen it.
pub(super) struct Prepared {
    pub(super) game: Option<GameId>,
    /// The subtasks that it belongs to, or may.
    pub(super) subtasks: Subtasks,
    pub(super) truth: Result<Truth, Finding>,
    /// A package's answer file, if it agrees with the solver.
    pub(super) answer: Option<Kept>,
    /// What programs are given: the contest's exact format, so that a byte-order mark in the
    /// jury's file costs nobody points.
    pub(super) plain_input: Option<Result<Kept, Finding>>,
    /// Whether that has other lines than its rules file describes.
    pub(super) has_other_layout: bool,
    /// Whether its answer file bears the game out, if it has one and that can be told.
    pub(super) confirms_game: Option<bool>,
    /// For reports.
    pub(super) start: Vec<u8>,
}

/// Which texts of each test are kept for later.
#[derive(Clone, Copy)]
pub(super) struct Keeping {
    pub(super) inputs: bool,
    /// As a package has them, since it may mind their spacing and letter case.
    pub(super) answers: bool,
}

/// Solves the tests, and adds what is wrong with them to `faults`.
pub(super) fn prepare(
    solver: &FileSolver,
    set: &TestSet,
    keeping: Keeping,
    faults: &mut Vec<Finding>,
) -> Result<Vec<Prepared>, JudgeError> {
    let (mut prepared, mut spool) = (Vec::new(), Spool::default());
    let mut jury = JuryFindings::new(solver);
    let solved =
        for_each_solved_test(solver, &set.tests, &set.manifests, |test, truth, _| match truth {
            Ok(truth) => {
                let compared = compare_answer_file(&truth, test);
                let confirms_game = compared.as_ref().map(|finding| finding.verdict == Verdict::Ok);
                compared.into_iter().for_each(|finding| jury.add_comparison(&test.input, finding));
                let outline = Outline { game: truth.game, subtasks: truth.subtasks };
                let answer = test
                    .answer
                    .as_ref()
                    .filter(|_| keeping.answers && confirms_game != Some(false));
                let answer = answer.and_then(|answer| keep_text(answer, &mut spool).ok());
                let spool = keeping.inputs.then_some(&mut spool);
                prepared.push(Prepared {
                    answer,
                    confirms_game,
                    ..Prepared::new(solver, &test.input, outline, truth, spool)
                });
            }
            Err(fault) => {
                let has_answer = test.answer.is_some();
                let mut test = Prepared::without_truth(solver, &test.input, fault);
                if let Err(fault) = &test.truth {
                    test.confirms_game =
                        (has_answer && fault.verdict == Verdict::Invalid).then_some(false);
                    jury.add(fault.clone());
                }
                prepared.push(test);
            }
        });
    faults.extend(jury.finish().into_iter().filter(|finding| finding.verdict != Verdict::Ok));
    solved.map(|()| prepared)
}

impl Prepared {
    /// If there are programs, `spool` gets their input.
    pub(super) fn new(
        solver: &FileSolver,
        input: &File,
        Outline { game, subtasks }: Outline,
        truth: Truth,
        spool: Option<&mut Spool>,
    ) -> Self {
        let plain = spool.map(|spool| keep_plain(solver, input, spool));
        let has_other_layout =
            matches!(plain, Some(Ok((_, Rewritten { has_other_layout: true, .. }))));
        let plain_input = plain.map(|plain| plain.map(|(kept, _)| kept));
        Self {
            game: Some(game),
            subtasks,
            truth: Ok(truth),
            answer: None,
            plain_input,
            has_other_layout,
            confirms_game: None,
            start: start_of(input),
        }
    }

    /// Reads a test that has no answer again, to see which subtasks it would count in.
    pub(super) fn without_truth(solver: &FileSolver, input: &File, mut fault: Finding) -> Self {
        // What is illegal or cannot be read may be meant for any subtask.
        let (mut game, mut subtasks) = (None, Subtasks::ALL);
        let _ = input.read(|source| {
            let mut reader = reader_without_limits(solver, source);
            while let Some(item) = reader.next() {
                match item {
                    Ok((_, position)) => {
                        game = Some(GameId::of(&position));
                        subtasks = subtasks.and(reader.subtasks().unwrap_or(Subtasks::ALL));
                    }
                    Err(error) if error.code.is_illegal_input() => {
                        (game, subtasks) = (None, Subtasks::ALL);
                        if fault.verdict != Verdict::Invalid {
                            fault = Finding::of_input(error, input.name());
                        }
                        break;
                    }
                    Err(_) => {}
                }
            }
        });
        Self {
            game,
            subtasks,
            truth: Err(fault),
            answer: None,
            plain_input: None,
            has_other_layout: false,
            confirms_game: None,
            start: Vec::new(),
        }
    }
}

/// It is empty if the file cannot be read, which the test's verdict then tells.
pub(super) fn start_of(input: &File) -> Vec<u8> {
    let mut start = Vec::new();
    let _ =
        input.read(|source| decoded(source).take(EXCERPT_BYTES as u64 + 1).read_to_end(&mut start));
    start.shrink_to_fit();
    start
}

/// The file as it is, but in UTF-8, with no byte-order mark and with LF line ends.
pub(super) fn keep_text(file: &File, spool: &mut Spool) -> io::Result<Kept> {
    let copied = file.read(|source| {
        let (mut source, mut line) = (BufReader::new(decoded(source)), Vec::new());
        while source.read_until(b'\n', &mut line)? > 0 {
            if line.ends_with(b"\r\n") {
                line.remove(line.len() - 2);
            }
            spool.write_all(&line)?;
            line.clear();
        }
        Ok(())
    });
    copied.flatten().and(spool.finish())
}

/// For positions that need not be solved.
pub(super) fn reader_without_limits<'a>(
    solver: &FileSolver,
    source: impl Read + 'a,
) -> Box<dyn Reader + 'a> {
    let limits = Limits { max_case_time: solver.oracle.limits().max_case_time, ..Limits::NONE };
    perfectplay_games::reader(source, solver.problem.map(AsRef::as_ref), limits, Method::Direct)
}

fn keep_plain(
    solver: &FileSolver,
    input: &File,
    spool: &mut Spool,
) -> Result<(Kept, Rewritten), Finding> {
    let written = input
        .read(|source| reader_without_limits(solver, source).rewrite(LineBreaks::AsInFile, spool));
    let written = written.unwrap_or_else(|error| Err(error.into()));
    let kept = spool.finish().map_err(InputError::from);
    let both = written.and_then(|rewritten| Ok((kept?, rewritten)));
    both.map_err(|error| Finding::new(Verdict::GraderError, error.message))
}
