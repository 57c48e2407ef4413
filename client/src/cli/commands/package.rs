//! `package`: writes a complete problem for a judge.

use std::path::{Path, PathBuf};
use std::slice;

use clap::Args;
use perfectplay_judge::export::{self, Exporting, PackageFormat};
use perfectplay_judge::{File, OtherPaths, TestSet};

use super::generate::{conclude, programs_at};
use crate::cli::flags::{Running, Solving, Zips, values};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit, help};

const GAME_HELP: &str = "A rules file FILE.py, octal:0.77 or subtraction:1,3,4";

const EXAMPLES: &[(&str, &str)] = &[(
    "Write the problem `heaps`, for problemtools and DOMjudge",
    "perfectplay package --game rules.py tests/ --format kattis-legacy -o heaps --solution solution.c",
)];

#[derive(Args)]
#[command(mut_arg("game", |game| game.required(true).help(GAME_HELP)))]
#[command(mut_arg("run_time_limit", |limit| limit.help("The problem's time limit [default: derived from the solutions]")))]
#[command(mut_arg("run_memory_limit", |limit| limit.help("The problem's memory limit [default: 512MiB]")))]
#[command(mut_arg("run_output_limit", |limit| limit.help("The problem's output limit [default: 64MiB]")))]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct PackageArgs {
    /// The test set: a folder or a zip
    tests: PathBuf,
    /// `kattis` is the format 2025-09, which BAPCtools takes; problemtools takes `kattis-legacy`
    #[arg(long, value_parser = values::package_format())]
    format: PackageFormat,
    /// The problem's folder, whose name is the problem's short name
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Right programs, from which the time limit is derived
    #[arg(long, value_name = "SOURCE", num_args = 1..)]
    solution: Vec<PathBuf>,
    /// Wrong or slow programs, or a folder of them, to file by their verdicts
    #[arg(long, value_name = "SOURCE", num_args = 1..)]
    wrong: Vec<PathBuf>,
    /// The statement in English [default: a skeleton with the input's bounds]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    zips: Zips,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn package(args: PackageArgs) -> Result<Exit, CommandError> {
    let languages = &args.running.languages()?.as_on_a_judge(args.format != PackageFormat::Cms);
    let max_zip_size = args.zips.max_zip_size;
    let mut settings = vec![File::at(&args.tests)];
    settings.extend(args.solving.rules_file());
    settings.extend(args.running.languages_file());
    let others = OtherPaths { read: &settings, written: slice::from_ref(&args.output) };
    let secrets = args.solving.connection.files();
    let private = settings.iter().chain(&secrets).filter_map(File::path).map(Path::to_owned);
    let exporting = Exporting {
        format: args.format,
        folder: &args.output,
        statement: args.statement.as_deref(),
        runner: args.running.runner(private.chain([args.output.clone()]).collect())?,
        compiler: args.running.compiler(),
        languages,
    };
    let solutions = programs_at(&args.solution, others, languages, max_zip_size)?;
    let wrong = programs_at(&args.wrong, others, languages, max_zip_size)?;
    let set = TestSet::to_judge(slice::from_ref(&args.tests), &[], max_zip_size);
    let session = Session::start_carefully(&args.solving)?;
    let problem = session.problem.as_ref().expect("clap requires --game here");
    let written = export::export(&session.solver(), problem, set, solutions, wrong, &exporting);
    drop(session);
    conclude(written)
}
