//! `stress`: finds the smallest input on which a program fails.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args};
use perfectplay_judge::stress::{self, Stressing};
use perfectplay_judge::{File, Submission};
use perfectplay_problem::text::printable;

use crate::cli::flags::{Running, Solving, Zips, values};
use crate::cli::output::{Destination, OutputFormat, ReportFormat, publish_stress};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit, help};

const GAME_HELP: &str =
    "A rules file FILE.py, octal:0.77, subtraction:1,3,4, double-move or pile-pairs";

const EXAMPLES: &[(&str, &str)] = &[(
    "Look for a failure of a solution to your own game",
    "perfectplay stress --game rules.py solution.c",
)];

#[derive(Args)]
#[command(group = ArgGroup::new("program").required(true))]
#[command(mut_arg("game", |game| game.help(GAME_HELP).required(true)))]
#[command(override_usage = "perfectplay stress --game <GAME> <SOURCE|--run <CMD>> [OPTIONS]")]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct StressArgs {
    /// A source file, or a folder or zip that holds one program
    #[arg(group = "program")]
    source: Option<PathBuf>,
    /// A command to run instead, with no shell
    #[arg(long, value_name = "[NAME=]CMD", group = "program")]
    run: Option<String>,
    /// Take the inputs from this command or source file, which gets a seed as its last argument
    #[arg(long, value_name = "CMD")]
    generator: Option<String>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to look for a failure
    #[arg(long = "for", value_name = "TIME", default_value = "30s", value_parser = values::time_limit)]
    time: Duration,
    /// Add the failing input to the test set in this folder, with its answer
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// How to write the result
    #[arg(long, default_value = "text", value_parser = values::stress_format())]
    format: OutputFormat,
    /// Write the result here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    zips: Zips,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn stress(args: StressArgs) -> Result<Exit, CommandError> {
    let submission = match (&args.source, &args.run) {
        (Some(path), _) => {
            Submission::of_path(path, &args.running.languages()?, args.zips.max_zip_size)
        }
        (None, command) => Submission::of_command(command.as_deref().expect("clap requires one"))?,
    };
    let of_generator = |text| {
        Ok::<_, CommandError>(Submission::of_generator(
            text,
            &args.running.languages()?,
            args.zips.max_zip_size,
        )?)
    };
    let generator = args.generator.as_deref().map(of_generator).transpose()?;
    if let Some(folder) = args.save.as_ref().filter(|folder| folder.is_file()) {
        let folder = folder.to_string_lossy();
        return Err(CommandError::Usage(format!(
            "--save {}: this is no folder",
            printable(&folder)
        )));
    }
    let settings =
        Vec::from_iter(args.solving.rules_file().into_iter().chain(args.running.languages_file()));
    let out = Destination::new(
        args.output.as_deref(),
        ReportFormat::Common(args.format),
        &args.solving.connection.files(),
        submission.files().chain(generator.iter().flat_map(Submission::files)).chain(&settings),
    )?;
    let secrets = args.solving.connection.files();
    let private = settings.iter().chain(&secrets).filter_map(File::path).map(Path::to_owned);
    let stressing = Stressing {
        runner: args.running.runner(private.chain(args.save.clone()).collect())?,
        compiler: args.running.compiler(),
        seed: args.seed,
        time: args.time,
    };
    let session = Session::start_carefully(&args.solving)?;
    let problem = session.problem.as_ref().expect("clap requires a game");
    let mut report = stress::stress(&session.solver(), problem, submission, generator, &stressing)?;
    drop(session);
    // The failure is shown even if it cannot be saved.
    let saved = args.save.map(|folder| stress::save(&mut report, &folder)).transpose();
    let exit = publish_stress(&report, out, args.format)?;
    saved?;
    Ok(exit)
}
