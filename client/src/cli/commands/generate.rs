//! `generate`: writes a seeded test set with its answers.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use perfectplay_judge::generate::{self, Generated, Generating, Programs, Stop};
use perfectplay_judge::{
    Entries, File, Grouping, JudgeError, Languages, OtherPaths, Submission, TestSet,
};

use crate::cli::flags::{Running, Solving, Zips, values};
use crate::cli::output::{complain, remark, warn};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit, help};

const GAME_HELP: &str =
    "A rules file FILE.py, octal:0.77, subtraction:1,3,4, double-move or pile-pairs";

const EXAMPLES: &[(&str, &str)] = &[(
    "Write tests for your own game into new/data/",
    "perfectplay generate --game rules.py -o new/",
)];

#[derive(Args)]
#[command(mut_arg("game", |game| game.required(true).help(GAME_HELP)))]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct GenerateArgs {
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The folder that gets `data/sample` and `data/secret`
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace the tests that were generated there before
    #[arg(long)]
    force: bool,
    /// Right and fast programs, to answer tests that are beyond the solver
    #[arg(long, value_name = "SOURCE", num_args = 1..)]
    solution: Vec<PathBuf>,
    /// Wrong or slow programs, or a folder of them, to find tests against
    #[arg(long, value_name = "SOURCE", num_args = 1..)]
    wrong: Vec<PathBuf>,
    /// Add inputs from this command or source file, which gets a seed as its last argument; repeatable
    #[arg(long, value_name = "CMD")]
    generator: Vec<String>,
    /// The longest that one search for a program's failure may take
    #[arg(long = "for", value_name = "TIME", default_value = "30s", value_parser = values::time_limit)]
    time: Duration,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    zips: Zips,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn generate(args: GenerateArgs) -> Result<Exit, CommandError> {
    let (languages, max_zip_size) = (&args.running.languages()?, args.zips.max_zip_size);
    let settings =
        Vec::from_iter(args.solving.rules_file().into_iter().chain(args.running.languages_file()));
    let data = [args.output.join("data")];
    let others = OtherPaths { read: &settings, written: &data };
    let programs_at = |paths| programs_at(paths, others, languages, max_zip_size);
    let generators =
        args.generator.iter().map(|text| Submission::of_generator(text, languages, max_zip_size));
    let programs = Programs {
        solutions: programs_at(&args.solution)?,
        wrong: programs_at(&args.wrong)?,
        generators: generators.collect::<Result<_, _>>()?,
    };
    let secrets = args.solving.connection.files();
    let private = settings.iter().chain(&secrets).filter_map(File::path).map(Path::to_owned);
    let generating = Generating {
        runner: args.running.runner(private.chain(data).collect())?,
        compiler: args.running.compiler(),
        seed: args.seed,
        force: args.force,
        time: args.time,
    };
    let session = Session::start_carefully(&args.solving)?;
    let problem = session.problem.as_ref().expect("clap requires --game here");
    let generated =
        generate::generate(&session.solver(), problem, &args.output, programs, &generating);
    drop(session);
    conclude(generated)
}

/// The setter's programs. A folder may hold several.
pub(super) fn programs_at(
    paths: &[PathBuf],
    others: OtherPaths,
    languages: &Languages,
    max_zip_size: u64,
) -> Result<Vec<Submission>, JudgeError> {
    let entries = Entries {
        sources: paths,
        grouping: Grouping::ByConvention,
        outputs: &[],
        commands: &[],
        others,
        languages,
        max_zip_size,
    };
    if paths.is_empty() {
        Ok(Vec::new())
    } else {
        Submission::all(&entries, &TestSet::default(), None)
    }
}

/// Says what was written, or why nothing was.
pub(super) fn conclude(written: Result<Generated, Stop>) -> Result<Exit, CommandError> {
    match written {
        Ok(Generated { warnings, remarks }) => {
            warnings.iter().for_each(warn);
            remarks.iter().for_each(remark);
            Ok(Exit::Ok)
        }
        Err(Stop::Judge(error)) => Err(error.into()),
        Err(Stop::Fault(fault)) => {
            complain(format_args!("nothing was written: {fault}"));
            Ok(Exit::of_finding(&fault))
        }
        Err(Stop::Refuted { cause, failure }) => {
            complain(format_args!("nothing was written, since {cause}\n{failure}"));
            Ok(Exit::Wrong)
        }
    }
}
