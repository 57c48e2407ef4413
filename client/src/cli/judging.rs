//! `check`, `grade`, `generate` and `checker`.

use std::cell::OnceCell;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use perfectplay_judge::report::Report;
use perfectplay_judge::run::{RunSettings, Runner};
use perfectplay_judge::{self as judge, Exit, Halt, Submission, TestSet};
use perfectplay_solver::text::printable;

use super::args::{Check, Checker, Generate, Grade, ReportOutput};
use super::output::{self, complain, remark, warn};
use super::progress::{Measure, Progress};
use super::session::Session;
use super::solve::save_answers;

fn publish(report: &Report, out: impl Write, output: &ReportOutput) -> Result<Exit, Halt> {
    report.warnings.iter().for_each(warn);
    let mut out = BufWriter::new(out);
    report.write(&mut out, output.format, output.verbose)?;
    out.flush()?;
    report.grader_errors().for_each(complain);
    if let Some(test) = &report.stopped_at {
        remark(format_args!("interrupted: the report stops before {}", printable(test)));
    }
    Ok(report.exit())
}

pub(super) fn check(args: Check) -> Result<Exit, Halt> {
    let set = TestSet::to_judge(&args.paths, args.zips.max_zip_size);
    let session = Session::start(&args.solving)?;
    let out = output::open(args.output.output.as_deref(), set.files())?;
    publish(&judge::check(&session, set, args.strict)?, out, &args.output)
}

pub(super) fn grade(args: Grade) -> Result<Exit, Halt> {
    let set = TestSet::to_judge(&[args.tests], args.zips.max_zip_size);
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
    let session = Session::start(&args.solving)?;
    let out = output::open(args.output.output.as_deref(), set.files())?;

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
    let session = Session::start(&args.solving)?;
    save_answers(
        &session,
        judge::generate::write_inputs(game, args.seed, &args.output, args.force)?,
        true,
    )
}

pub(super) fn checker(args: Checker) -> Result<u8, Halt> {
    let ruling =
        judge::checker::rule(&Session::start(&args.solving)?, args.protocol, &args.arguments)?;
    io::stdout().write_all(ruling.stdout.as_bytes())?;
    remark(ruling.message);
    Ok(ruling.status)
}
