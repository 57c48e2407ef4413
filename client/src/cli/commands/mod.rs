//! The commands. Each has a file with its flags and its work.

mod analyze;
mod check;
mod checker;
mod completions;
mod generate;
mod grade;
mod interactor;
mod package;
mod ready;
mod serve;
mod solve;
mod status;
mod stress;
mod table;

use clap::{CommandFactory, Parser, Subcommand};

pub(super) use self::checker::separate_arguments;
use super::output::complain;
use super::session::interrupt;
use crate::cli::Exit;

/// Exact solver and grader for two-player games: your own rules, Double Move and pile pairs
#[derive(Parser)]
#[command(name = "perfectplay", version, after_help = AFTER_HELP)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

const AFTER_HELP: &str = "`perfectplay COMMAND -h` shows a command's own flags and an example.\n\
    `perfectplay COMMAND --help` adds the flags for remote servers and resources.\n\n\
    Exit status: 0 success, 1 wrong answers, 2 bad input or usage, 3 the service failed, \
    130 interrupted.";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Answer the positions in files, folders, zips or standard input
    Solve(solve::SolveArgs),
    /// Check that a test set's answer files are right
    Check(check::CheckArgs),
    /// Score submissions: source files, programs, or folders of outputs
    Grade(grade::GradeArgs),
    /// Find an input on which a program fails, and shrink it
    Stress(stress::StressArgs),
    /// Show every move's value, the best line, and the mistakes made so far
    Analyze(analyze::AnalyzeArgs),
    /// Tabulate a game of one or two integers: its values, losing positions and period
    Table(table::TableArgs),
    /// Write a seeded test set with answers
    Generate(generate::GenerateArgs),
    /// Write a complete problem for Kattis, DOMjudge or CMS
    Package(package::PackageArgs),
    /// Act as a judge system's checker
    Checker(checker::CheckerArgs),
    /// Act as a judge system's interactor
    Interactor(interactor::InteractorArgs),
    /// Run the server
    Serve(serve::ServeArgs),
    /// Show each server's limits, load and caches
    Status(status::StatusArgs),
    /// Ask a server's metrics port whether it is ready, as a container's health check
    Ready(ready::ReadyArgs),
    /// Print a shell's completion script
    Completions(completions::CompletionsArgs),
}

/// Returns the exit status.
pub(super) fn execute(command: Command) -> u8 {
    let result = match command {
        Command::Solve(args) => solve::solve(args),
        Command::Analyze(args) => analyze::analyze(args),
        Command::Table(args) => table::table(args),
        Command::Check(args) => check::check(args),
        Command::Grade(args) => grade::grade(args),
        Command::Stress(args) => stress::stress(args),
        Command::Generate(args) => generate::generate(args),
        Command::Package(args) => package::package(args),
        Command::Checker(args) => return checker::checker(args),
        Command::Interactor(args) => return interactor::interactor(args),
        Command::Serve(args) => serve::serve(args),
        Command::Status(args) => status::status(args),
        Command::Ready(args) => ready::ready(args),
        Command::Completions(args) => completions::completions(args, Cli::command()),
    };
    let exit = result.unwrap_or_else(|error| {
        complain(&error);
        error.exit()
    });
    if exit == Exit::Interrupted { interrupt::exit_status() } else { exit as u8 }
}
