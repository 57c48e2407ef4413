//! `grade`: scores submissions on a test set.

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::{ArgGroup, Args};
use perfectplay_judge::run::{RunSettings, Runner};
use perfectplay_judge::{self as judge, Submission, TestSet};

use crate::cli::flags::{ReportOutput, Solving, Zips, values};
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
    /// The wall-clock time that one run may take
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = values::time_limit)]
    run_time_limit: Duration,
    /// The resident memory that one run may take
    #[arg(long, value_name = "SIZE", default_value = "512MiB", value_parser = values::memory_limit)]
    run_memory_limit: u64,
    /// The most that one run may write, standard error included
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = values::size)]
    run_output_limit: u64,
    /// Start each run in a new folder of its own, instead of the current one
    #[arg(long)]
    run_fresh_folder: bool,
    /// How many runs go on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<u16>>,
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
    let report = judge::grade(&session.solver(), set, &submissions, &runner)?;
    drop(session);
    publish(&report, out, args.output.format, args.output.verbose)
}
