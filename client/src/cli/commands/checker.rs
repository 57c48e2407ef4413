//! `checker`: judges one output for a judge system.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use perfectplay_judge::checker::{self, CheckerCall, CheckerReply, FAILURE, Protocol, Ruling};
use perfectplay_judge::{FileSolver, JudgeError, LocalOracle, Progress};

use crate::cli::flags::{Solving, values};
use crate::cli::output::remark;
use crate::cli::session::Session;
use crate::cli::{CommandError, help};

const EXAMPLES: &[(&str, &str)] = &[(
    "Judge one output, as a testlib checker does",
    "perfectplay checker --game rules.py --protocol testlib tests/1.in output.txt tests/1.ans",
)];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct CheckerArgs {
    /// The judge system's way of calling
    #[arg(long, value_parser = values::protocol())]
    protocol: Protocol,
    /// testlib: INPUT OUTPUT ANSWER; kattis: INPUT ANSWER FEEDBACK_DIR; cms: INPUT ANSWER OUTPUT;
    /// and whatever else that system passes
    #[arg(value_name = "ARGS", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    arguments: Vec<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

/// Returns the exit status.
pub(super) fn checker(args: CheckerArgs) -> u8 {
    serve_judge(&args.solving, CheckerCall::parse(args.protocol, &args.arguments), checker::rule)
}

/// Gives a judge system the ruling on its `call`, and returns the exit status.
pub(super) fn serve_judge(
    solving: &Solving,
    call: Result<CheckerCall, JudgeError>,
    rule: impl FnOnce(&FileSolver, &CheckerCall) -> Result<Ruling, JudgeError>,
) -> u8 {
    let reply = match call {
        Ok(call) => {
            let ruling = with_solver(solving, |solver| rule(solver, &call));
            CheckerReply::to(
                &call,
                &ruling.unwrap_or_else(|error| Ruling::Failed(error.to_string())),
            )
        }
        Err(usage) => CheckerReply::failure(usage),
    };
    remark(reply.stderr);
    io::stdout().write_all(reply.stdout.as_bytes()).map_or(FAILURE, |()| reply.status)
}

fn with_solver(
    solving: &Solving,
    rule: impl FnOnce(&FileSolver) -> Result<Ruling, JudgeError>,
) -> Result<Ruling, CommandError> {
    let ruling = match solving.connection.embedded() {
        Some(config) => {
            let oracle = &LocalOracle::new(config.limits, config.table_memory, solving.method);
            let (problem, progress) = (solving.problem()?, &Progress::default());
            rule(&FileSolver { oracle, problem: problem.as_ref(), progress, finds_subtasks: false })
        }
        None => rule(&Session::start_carefully(solving)?.solver()),
    };
    Ok(ruling?)
}

/// Puts `--` between our own flags and the judge system's arguments, which may look like flags too.
pub(crate) fn separate_arguments(checker: &clap::Command, words: &[OsString]) -> Vec<OsString> {
    let (mut ours, mut theirs, mut words) = (Vec::new(), Vec::new(), words.iter().cloned());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let name = text.strip_prefix("--").and_then(|flag| flag.split('=').next());
        match checker.get_arguments().find(|flag| name.is_some() && flag.get_long() == name) {
            Some(flag) if flag.get_action().takes_values() && !text.contains('=') => {
                ours.push(word);
                ours.extend(words.next());
            }
            Some(_) => ours.push(word),
            None if text == "-h" || text == "--help" => ours.push(word),
            None if text == "--" => theirs.extend(words.by_ref()),
            None => theirs.push(word),
        }
    }
    [ours, vec!["--".into()], theirs].concat()
}
