//! The commands and their flags.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand};
use perfectplay_judge::checker::Protocol;
use perfectplay_judge::{File, Halt, report, rows};
use perfectplay_solver::{Game, Method};

use super::connection::Connection;
use super::destination::Destination;
use super::serve::{Ready, Serve};
use super::values;

/// Exact solver and grader for Double Move (EGOI 2021) and pile pairs (CodeChef REC19D)
#[derive(Parser)]
#[command(name = "perfectplay", version, after_help = EXIT_STATUSES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

const EXIT_STATUSES: &str = "Exit status: 0 all well, 1 wrong answers, 2 bad input or usage, \
    3 the service failed, 130 interrupted.";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Answer the positions in files, folders, zips or standard input
    Solve(Solve),
    /// Compare a test set's answer files with the truth
    Check(Check),
    /// Score submissions: folders of outputs, or programs
    Grade(Grade),
    /// Show every move's value, the best line, and the mistakes made so far
    Analyze(Analyze),
    /// Write a seeded test set with answers
    Generate(Generate),
    /// Act as a judge system's checker
    Checker(Checker),
    /// Run the server
    Serve(Serve),
    /// Show each server's limits, load and table
    Status(Status),
    /// Ask a server's metrics port whether it is ready, as a container's health check
    Ready(Ready),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How positions are read and solved.
#[derive(Args)]
pub(super) struct Solving {
    /// The game [default: told from the first lines]
    #[arg(long, value_parser = values::game())]
    pub(super) game: Option<Game>,
    /// `search` tries every move, as a second opinion: up to 45 stones or piles of 500
    #[arg(long, default_value = "direct", value_parser = values::method())]
    pub(super) method: Method,
    #[command(flatten)]
    pub(super) connection: Connection,
}

#[derive(Args)]
pub(super) struct Zips {
    /// The most that a zip or a gzipped file may expand to
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = values::size)]
    pub(super) max_zip_size: u64,
}

#[derive(Args)]
pub(super) struct RowOutput {
    /// How to write the results
    #[arg(long, default_value = "text", value_parser = values::row_format())]
    pub(super) format: rows::Format,
    /// Write the results here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct ReportOutput {
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = values::report_format())]
    pub(super) format: report::Format,
    /// Write the report here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// In text, list every test of `check` and every failure of `grade`
    #[arg(short, long)]
    pub(super) verbose: bool,
}

impl RowOutput {
    pub(super) fn destination<'a>(
        &self,
        connection: &Connection,
        sources: impl Iterator<Item = &'a File>,
    ) -> Result<Destination, Halt> {
        Destination::new(
            self.output.as_deref(),
            report::Format::Rows(self.format),
            connection,
            sources,
        )
    }
}

impl ReportOutput {
    pub(super) fn destination<'a>(
        &self,
        connection: &Connection,
        sources: impl Iterator<Item = &'a File>,
    ) -> Result<Destination, Halt> {
        Destination::new(self.output.as_deref(), self.format, connection, sources)
    }
}

#[derive(Args)]
pub(super) struct Solve {
    /// Files, folders or zips; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) output: RowOutput,
    /// Save the missing answer files beside their inputs, instead of printing
    #[arg(long, conflicts_with_all = ["format", "output"])]
    pub(super) write_answers: bool,
    /// Replace answer files that exist
    #[arg(long, requires = "write_answers")]
    pub(super) force: bool,
    #[command(flatten)]
    pub(super) zips: Zips,
    #[command(flatten)]
    pub(super) solving: Solving,
}

#[derive(Args)]
pub(super) struct Check {
    /// Folders, zips or input files
    #[arg(value_name = "PATH", required = true)]
    pub(super) paths: Vec<PathBuf>,
    /// Also enforce the contest's limits and exact format, and warn of weak spots
    #[arg(long)]
    pub(super) strict: bool,
    #[command(flatten)]
    pub(super) output: ReportOutput,
    #[command(flatten)]
    pub(super) zips: Zips,
    #[command(flatten)]
    pub(super) solving: Solving,
}

#[derive(Args)]
#[command(group = ArgGroup::new("submissions").required(true).multiple(true))]
#[command(override_usage = "perfectplay grade <TESTS> <--outputs <DIR>...|--run <CMD>> [OPTIONS]")]
pub(super) struct Grade {
    /// The test set: a folder, a zip or an input file
    pub(super) tests: PathBuf,
    /// A folder or zip of outputs for each submission, named after it
    #[arg(long, value_name = "DIR", num_args = 1.., group = "submissions")]
    pub(super) outputs: Vec<PathBuf>,
    /// A program to run on each test, with your rights and no shell; repeatable
    #[arg(long, value_name = "[NAME=]CMD", group = "submissions")]
    pub(super) run: Vec<String>,
    /// The wall-clock time that one run may take
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = values::time_limit)]
    pub(super) run_time_limit: Duration,
    /// The resident memory that one run may take
    #[arg(long, value_name = "SIZE", default_value = "512MiB", value_parser = values::memory_limit)]
    pub(super) run_memory_limit: u64,
    /// The most that one run may write, standard error included
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = values::size)]
    pub(super) run_output_limit: u64,
    /// Start each run in a new folder of its own, instead of the current one
    #[arg(long)]
    pub(super) run_fresh_folder: bool,
    /// How many runs go on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub(super) jobs: Option<NonZero<u16>>,
    #[command(flatten)]
    pub(super) output: ReportOutput,
    #[command(flatten)]
    pub(super) zips: Zips,
    #[command(flatten)]
    pub(super) solving: Solving,
}

#[derive(Args)]
pub(super) struct Analyze {
    /// A file of positions; `-` is standard input
    #[arg(default_value = "-")]
    pub(super) file: PathBuf,
    /// Only this position of the file, counting from 1
    #[arg(long, value_name = "N")]
    pub(super) case: Option<NonZero<u64>>,
    #[command(flatten)]
    pub(super) output: RowOutput,
    #[command(flatten)]
    pub(super) solving: Solving,
}

#[derive(Args)]
#[command(mut_arg("game", |game| game.required(true).help("The game")))]
pub(super) struct Generate {
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// The folder that gets `data/sample` and `data/secret`
    #[arg(short, long, value_name = "DIR")]
    pub(super) output: PathBuf,
    /// Replace other tests and answers of the same names
    #[arg(long)]
    pub(super) force: bool,
    #[command(flatten)]
    pub(super) solving: Solving,
}

#[derive(Args)]
pub(super) struct Checker {
    /// The judge system's way of calling
    #[arg(long, value_parser = values::protocol())]
    pub(super) protocol: Protocol,
    /// testlib: INPUT OUTPUT ANSWER; kattis: INPUT ANSWER FEEDBACK_DIR; cms: INPUT ANSWER OUTPUT;
    /// and whatever else that system passes
    #[arg(value_name = "ARGS", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    pub(super) arguments: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) solving: Solving,
}

#[derive(Args)]
pub(super) struct Status {
    #[command(flatten)]
    pub(super) output: RowOutput,
    #[command(flatten)]
    pub(super) connection: Connection,
}
