//! `check`: compares a test set's answer files with the truth.

use std::path::PathBuf;

use clap::Args;
use perfectplay_judge::{self as judge, TestSet};
use perfectplay_problem::text::printable;

use crate::cli::flags::{ReportOutput, Solving, Zips};
use crate::cli::output::{complain, publish};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit, help};

const EXAMPLES: &[(&str, &str)] =
    &[("Check every answer file of a test set", "perfectplay check --game rules.py tests/")];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct CheckArgs {
    /// Folders, zips or input files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Also enforce the contest's limits and exact format, and warn of gaps in the tests
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    zips: Zips,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn check(args: CheckArgs) -> Result<Exit, CommandError> {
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
    let report = judge::check(&session.solver(), set, args.strict)?;
    drop(session);
    publish(&report, out, args.output.format, args.output.verbose)
}
