//! `solve` and `analyze`.

use std::io::BufWriter;

use perfectplay_judge::explain::Explainer;
use perfectplay_judge::rows::Rows;
use perfectplay_judge::{
    Exit, File, Finding, Halt, Service, Step, Test, TestSet, Written, write_answers,
};
use perfectplay_solver::RefusalCode;
use perfectplay_solver::text::{InputError, InputErrorCode, printable};

use super::args::{Analyze, Solve};
use super::destination::allow_closed_pipe;
use super::output::{complain, remark, warn};
use super::session::Session;

/// Reports errors as they come, and keeps the exit status that they add up to.
#[derive(Default)]
struct Errors {
    exit: Exit,
    /// A lost service fails every later position for one reason, so those are reported as a run.
    unsolved: Option<UnsolvedRun>,
}

struct UnsolvedRun {
    first: String,
    last: String,
    cause: String,
    count: u64,
}

impl Errors {
    fn of_finding(&mut self, finding: &Finding) {
        self.exit = self.exit.max(finding.exit());
        complain(finding);
    }

    fn of_position(&mut self, file: &str, case: u64, error: &InputError) {
        self.exit = self.exit.max(error.code.into());
        if error.code != InputErrorCode::Refused(RefusalCode::Unsolved) {
            return complain(error.in_file(file));
        }
        let place = format!("case {case} of {}", printable(file));
        match &mut self.unsolved {
            Some(run) if run.cause == error.message => {
                (run.last, run.count) = (place, run.count + 1)
            }
            _ => {
                self.end_run();
                self.unsolved = Some(UnsolvedRun {
                    first: place.clone(),
                    last: place,
                    cause: error.message.clone(),
                    count: 1,
                });
            }
        }
    }

    fn end_run(&mut self) {
        match self.unsolved.take() {
            Some(UnsolvedRun { first, cause, count: 1, .. }) => {
                complain(format_args!("{first} has no answer: {cause}"))
            }
            Some(UnsolvedRun { first, last, cause, count }) => {
                complain(format_args!(
                    "{count} positions have no answer, from {first} to {last}: {cause}"
                ));
            }
            None => {}
        }
    }
}

pub(super) fn solve(args: Solve) -> Result<Exit, Halt> {
    let find = if args.write_answers { TestSet::to_answer } else { TestSet::inputs };
    let (set, mut errors) = (find(&args.paths, args.zips.max_zip_size), Errors::default());
    let set = set.disregarding(args.output.output.as_deref());
    set.warnings().iter().for_each(warn);
    set.faults.iter().for_each(|fault| errors.of_finding(fault));
    let session = Session::start(&args.solving)?;
    if args.write_answers {
        return Ok(save_answers(&session, &set.tests, args.force)?.max(errors.exit));
    }

    let out = args.output.destination(&args.solving.connection, set.files())?;
    let mut rows = Rows::new(out.into_stream(), args.output.format, !set.is_single_file);
    let inputs: Vec<File> = set.tests.into_iter().map(|test| test.input).collect();
    let (mut file, mut case) = (0, 0);
    let solved = session.solve(inputs.clone(), &mut |step| match step {
        Step::Row(row) => {
            if case == 0 {
                rows.begin_file(inputs[file].name());
            }
            case += 1;
            if let Err(error) = &row.outcome {
                errors.of_position(inputs[file].name(), case, error);
            }
            if is_from_an_input(&row.outcome) {
                rows.get_mut().open()?;
            }
            rows.write(case, &row)
        }
        Step::EndOfFile => {
            (file, case) = (file + 1, 0);
            Ok(())
        }
        Step::Pause => rows.flush(),
    });
    errors.end_run();
    if let (Err(Halt::Interrupted), Some(input)) = (&solved, inputs.get(file)) {
        remark(format_args!(
            "interrupted: the results stop before case {} of {}",
            case + 1,
            printable(input.name())
        ));
        return Ok(Exit::Interrupted);
    }
    allow_closed_pipe(solved).map(|()| errors.exit)
}

/// A mistyped path should not cost the user the old content of `-o`.
fn is_from_an_input<T>(outcome: &Result<T, InputError>) -> bool {
    !outcome.as_ref().is_err_and(|error| error.code.is_unreadable())
}

fn save_answers(session: &Session, tests: &[Test], force: bool) -> Result<Exit, Halt> {
    let (mut count, mut errors) = (Written::default(), Errors::default());
    let result =
        write_answers(session, tests, force, &mut count, &mut |fault| errors.of_finding(&fault));
    let hint = if count.kept > 0 && !force { " (--force replaces them)" } else { "" };
    remark(format_args!("answer files: {} written, {} kept{hint}", count.written, count.kept));
    result.map(|()| errors.exit)
}

pub(super) fn analyze(args: Analyze) -> Result<Exit, Halt> {
    let (file, session) = (File::at(&args.file), Session::start(&args.solving)?);
    session.exit_on_interrupt();
    let out = args.output.destination(&args.solving.connection, std::iter::once(&file))?;
    let mut explainer = Explainer::new(BufWriter::new(out.into_stream()), args.output.format);
    let (mut errors, wanted) = (Errors::default(), args.case.map(u64::from));

    let read = file.read(|source| {
        let (mut reader, mut case, mut last_error) = (session.reader(source), 0, None);
        while wanted != Some(case) {
            let Some(item) = reader.next() else { break };
            case += 1;
            if wanted.is_some_and(|wanted| wanted != case) {
                last_error = item.err();
                continue;
            }
            let outcome = item.and_then(|(location, position)| {
                let analysis = session
                    .analyze(&position)
                    .map_err(|refusal| InputError::refused(location, &refusal))?;
                Ok((position, analysis))
            });
            if let Err(error) = &outcome {
                errors.of_position(file.name(), case, error);
            }
            if is_from_an_input(&outcome) {
                explainer.get_mut().get_mut().open()?;
            }
            explainer.write(file.name(), case, reader.game(), &outcome)?;
        }
        let Some(wanted) = wanted.filter(|&wanted| wanted > case) else { return Ok(()) };
        last_error.iter().for_each(|error| complain(error.in_file(file.name())));
        Err(Halt::Usage(format!(
            "--case {wanted}: {} ends with case {case}",
            printable(file.name())
        )))
    });
    errors.end_run();
    let analyzed =
        read.map_err(|error| Halt::Usage(InputError::from(error).in_file(file.name())))?;
    allow_closed_pipe(analyzed).map(|()| errors.exit)
}
