//! The command line. docs/commands.md is its manual.

mod commands;
mod error;
mod exit;
mod flags;
mod help;
mod output;
mod session;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Arg, Command, CommandFactory, FromArgMatches};
use perfectplay_judge::checker::FAILURE;
use perfectplay_judge::run;

use self::commands::{Cli, execute, separate_arguments};
use self::error::CommandError;
use self::exit::Exit;

/// The `perfectplay` command. Not part of the library's API.
pub fn run_command_line() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let Some(is_done) = run::run_as_helper(arguments.get(1..).unwrap_or_default()) {
        return if is_done { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let cli = help::with_short_help(without_empty_variables(Cli::command()));
    let mut bad_usage = Exit::BadInput as u8;
    if let Some(name) = arguments.get(1).filter(|&name| name == "checker" || name == "interactor") {
        let checker = cli.find_subcommand(name).expect("it is a command");
        let separated = separate_arguments(checker, &arguments.split_off(2));
        arguments.extend(separated);
        // A judge system must never take a checker's own trouble for a verdict.
        bad_usage = FAILURE;
    }
    let parsed = cli.try_get_matches_from(arguments).and_then(|matches| {
        flags::refuse_resources_with_server(&matches)?;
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

/// An environment variable that is empty counts as unset, as templates and `NAME= command` intend.
fn without_empty_variables(cli: Command) -> Command {
    let unset_if_empty = |flag: Arg| match flag.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => flag.env(None),
        _ => flag,
    };
    cli.mut_subcommands(|command| command.mut_args(unset_if_empty))
}
