//! `check`, `grade` and `generate`.

use std::cell::OnceCell;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use perfectplay_judge::report::Report;
use perfectplay_judge::run::{RunSettings, Runner};
use perfectplay_judge::{self as judge, Exit, Halt, Submission, TestSet};
use perfectplay_solver::text::printable;

use super::args::{Check, Generate, Grade, ReportOutput};
use super::destination::Destination;
use super::output::{complain, remark, warn};
use super::progress::{Measure, Progress};
use super::session::Session;

fn publish(report: &Report, out: Destination, output: &ReportOutput) -> Result<Exit, Halt> {
    if report.stopped_at.is_some() && report.is_empty() && out.has_old_file() {
        return Err(Halt::Interrupted);
    }
    report.warnings.iter().for_each(warn);
    let mut content = Vec::new();
    report.write(&mut content, output.format, output.verbose)?;
    out.write_whole(&content)?;
    report.grader_errors().for_each(complain);
    if let Some(test) = &report.stopped_at {
        remark(format_args!("interrupted: the report stops before {}", printable(test)));
    }
    Ok(report.exit())
}

pub(super) fn check(args: Check) -> Result<Exit, Halt> {
    let set = TestSet::to_judge(&args.paths, &[], args.zips.max_zip_size)
        .disregarding(args.output.output.as_deref());
    let out = args.output.destination(&args.solving.connection, set.files())?;
    if !set.has_an_input() && out.has_old_file() {
        let missing = set.tests.iter().map(|test| printable(test.input.name()));
        missing.for_each(|name| complain(format_args!("{name}: no such file")));
        set.faults.iter().for_each(complain);
        return Ok(Exit::BadInput);
    }
    let session = Session::start_carefully(&args.solving)?;
    publish(&judge::check(&session, set, args.strict)?, out, &args.output)
}

pub(super) fn grade(args: Grade) -> Result<Exit, Halt> {
    let set = TestSet::to_judge(&[args.tests], &args.outputs, args.zips.max_zip_size)
        .disregarding(args.output.output.as_deref());
    if set.tests.is_empty() {
        set.warnings().iter().for_each(warn);
        set.faults.iter().for_each(complain);
        return Ok(Exit::BadInput);
    }
    let submissions = Submission::all(&args.outputs, &args.run, &set, args.zips.max_zip_size)?;
    let settings = RunSettings {
        time: args.run_time_limit,
        memory: args.run_memory_limit,
        output: args.run_output_limit,
        has_fresh_folder: args.run_fresh_folder,
    };
    let jobs = args.jobs.map(Into::into).or_else(|| thread::available_parallelism().ok());
    let runner = Runner::new(settings, jobs.map_or(1, usize::from));
    let sources = set.files().chain(submissions.iter().flat_map(Submission::files));
    let out = args.output.destination(&args.solving.connection, sources)?;
    let session = Session::start_carefully(&args.solving)?;

    let (counts, bar) = (Arc::new(Mutex::new(None)), OnceCell::new());
    let report = judge::grade(&session, set, &submissions, &runner, &|done, total| {
        *counts.lock() = Some(Measure { done: done as u64, total: Some(total as u64) });
        let shown = Arc::clone(&counts);
        bar.get_or_init(|| Progress::start("runs", move || *shown.lock()));
    })?;
    drop(bar);
    publish(&report, out, &args.output)
}

pub(super) fn generate(args: Generate) -> Result<Exit, Halt> {
    let game = args.solving.game.expect("clap requires --game here");
    let session = Session::start_carefully(&args.solving)?;
    match judge::generate::generate(&session, game, args.seed, &args.output, args.force)? {
        Ok(tests) => {
            remark(format_args!("{tests} tests written, each with its answer"));
            Ok(Exit::Ok)
        }
        Err(fault) => {
            complain(format_args!("nothing was written, since a test has no answer: {fault}"));
            Ok(fault.exit())
        }
    }
}
