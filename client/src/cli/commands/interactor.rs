//! `interactor`: plays one test against a program that a judge system runs.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use perfectplay_judge::checker::{CheckerCall, Protocol, interact};

use super::checker::serve_judge;
use crate::cli::flags::{Solving, values};
use crate::cli::help;

const EXAMPLES: &[(&str, &str)] = &[(
    "Play one test against a program whose only move is `2`, as a testlib interactor does",
    "echo 2 | perfectplay interactor --game match.py --protocol testlib tests/1.in result.txt",
)];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct InteractorArgs {
    /// The judge system's way of calling
    #[arg(long, value_parser = values::interactor_protocol())]
    protocol: Protocol,
    /// testlib: INPUT OUTPUT; kattis: INPUT ANSWER FEEDBACK_DIR; and whatever else that system passes
    #[arg(value_name = "ARGS", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    arguments: Vec<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

/// Returns the exit status.
pub(super) fn interactor(args: InteractorArgs) -> u8 {
    let call = CheckerCall::parse_for_interactor(args.protocol, &args.arguments);
    serve_judge(&args.solving, call, |solver, call| Ok(interact(solver, call)))
}
