//! The command line. docs/commands.md is its manual.

mod args;
mod connection;
mod feed;
mod judging;
mod output;
mod progress;
mod serve;
mod session;
mod solve;
mod status;
mod values;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use perfectplay_judge::{Exit, Halt, checker, run};

use self::args::{Cli, Command};
use self::output::complain;

/// The `perfectplay` command. Not part of the library's API.
pub fn run_command_line() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let first = arguments.get(1).and_then(|first| first.to_str());
    if let (Some(run::SUPERVISE), Some(order)) = (first, arguments.get(2)) {
        return run::supervise(&order.to_string_lossy())
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    // A judge system must never take a checker's own trouble for a verdict.
    let failure =
        |usual: Exit| if first == Some("checker") { checker::FAILURE } else { usual as u8 };
    let parsed = Cli::command().try_get_matches_from(&arguments).and_then(|matches| {
        connection::refuse_resources_with_server(&matches)?;
        Cli::from_arg_matches(&matches)
    });
    let status = match parsed.map(|cli| execute(cli.command)) {
        Ok(Ok(status)) => status,
        Ok(Err(Halt::Output(error))) if error.kind() == io::ErrorKind::BrokenPipe => {
            failure(Exit::Ok)
        }
        Ok(Err(halt)) => {
            complain(&halt);
            failure(match halt {
                Halt::Interrupted => Exit::Interrupted,
                Halt::Output(_) | Halt::Usage(_) => Exit::BadInput,
                Halt::Service(_) => Exit::Service,
            })
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { failure(Exit::BadInput) } else { 0 }
        }
    };
    status.into()
}

fn execute(command: Command) -> Result<u8, Halt> {
    let exit = match command {
        Command::Solve(args) => solve::solve(args),
        Command::Analyze(args) => solve::analyze(args),
        Command::Check(args) => judging::check(args),
        Command::Grade(args) => judging::grade(args),
        Command::Generate(args) => judging::generate(args),
        Command::Checker(args) => return judging::checker(args),
        Command::Serve(args) => serve::serve(args),
        Command::Status(args) => status::status(args),
        Command::Ready(args) => serve::ready(args),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "perfectplay", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Exit::Ok)
        }
    };
    exit.map(|exit| exit as u8)
}
