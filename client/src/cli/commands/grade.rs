//! `grade`: scores submissions on a test set.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use perfectplay_judge::{self as judge, Submission, TestSet};

use crate::cli::flags::{ReportOutput, Running, Solving, Zips};
use crate::cli::output::{complain, publish, warn};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit};

#[derive(Args)]
#[command(group = ArgGroup::new("submissions").required(true).multiple(true))]
#[command(override_usage = "perfectplay grade <TESTS> <--outputs <DIR>...|--run <CMD>> [OPTIONS]")]
pub(crate) struct GradeArgs {
    /// The test set: a folder, a zip or an input file
    tests: PathBuf,
    /// A folder or zip of outputs for each submission, named after it
    #[arg(long, value_name = "DIR", num_args = 1.., group = "submissions")]
    outputs: Vec<PathBuf>,
    /// A program to run on each test, with your rights and no shell; repeatable
    #[arg(long, value_name = "[NAME=]CMD", group = "submissions")]
    run: Vec<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    zips: Zips,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn grade(args: GradeArgs) -> Result<Exit, CommandError> {
    let set = TestSet::to_judge(&[args.tests], &args.outputs, args.zips.max_zip_size)
        .disregarding(args.output.output.as_deref());
    if set.tests.is_empty() {
        set.warnings().iter().for_each(warn);
        set.faults.iter().for_each(complain);
        return Ok(Exit::BadInput);
    }
    let submissions = Submission::all(&args.outputs, &args.run, &set, args.zips.max_zip_size)?;
    let runner = args.running.runner();
    let sources = set.files().chain(submissions.iter().flat_map(Submission::files));
    let out = args.output.destination(&args.solving.connection, sources)?;
    let session = Session::start_carefully(&args.solving)?;
    let report = judge::grade(&session.solver(), set, &submissions, &runner)?;
    drop(session);
    publish(&report, out, args.output.format, args.output.verbose)
}
