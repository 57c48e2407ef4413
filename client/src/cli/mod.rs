//! The command line. docs/commands.md is its manual.

mod args;
mod checker;
mod connection;
mod destination;
mod feed;
mod interrupt;
mod judging;
mod output;
mod progress;
mod serve;
mod session;
mod single_thread;
mod solve;
mod status;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use perfectplay_judge::checker::FAILURE;
use perfectplay_judge::{Exit, Halt, run};

use self::args::{Cli, Command};
use self::destination::Destination;
use self::output::complain;

/// The `perfectplay` command. Not part of the library's API.
pub fn run_command_line() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let [_, first, order] = &arguments[..]
        && first == run::SUPERVISE
    {
        let supervised = run::supervise(&order.to_string_lossy());
        return if supervised.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let (cli, mut bad_usage) = (Cli::command(), Exit::BadInput as u8);
    if arguments.get(1).is_some_and(|first| first == "checker") {
        let checker = cli.find_subcommand("checker").expect("it is a command");
        let separated = checker::separate_arguments(checker, &arguments.split_off(2));
        arguments.extend(separated);
        // A judge system must never take a checker's own trouble for a verdict.
        bad_usage = FAILURE;
    }
    let parsed = cli.try_get_matches_from(arguments).and_then(|matches| {
        connection::refuse_resources_with_server(&matches)?;
        Cli::from_arg_matches(&matches)
    });
    match parsed {
        Ok(cli) => execute(cli.command).into(),
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { bad_usage.into() } else { ExitCode::SUCCESS }
        }
    }
}

/// Returns the exit status.
fn execute(command: Command) -> u8 {
    let result = match command {
        Command::Solve(args) => solve::solve(args),
        Command::Analyze(args) => solve::analyze(args),
        Command::Check(args) => judging::check(args),
        Command::Grade(args) => judging::grade(args),
        Command::Generate(args) => judging::generate(args),
        Command::Checker(args) => return checker::checker(args),
        Command::Serve(args) => serve::serve(args),
        Command::Status(args) => status::status(args),
        Command::Ready(args) => serve::ready(args),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "perfectplay", &mut script);
            Destination::STDOUT.write_whole(&script).map(|()| Exit::Ok)
        }
    };
    let exit = result.unwrap_or_else(|halt| {
        complain(&halt);
        match halt {
            Halt::Interrupted => Exit::Interrupted,
            Halt::Output(_) | Halt::Usage(_) => Exit::BadInput,
            Halt::Service(_) => Exit::Service,
        }
    });
    if exit == Exit::Interrupted { interrupt::exit_status() } else { exit as u8 }
}
