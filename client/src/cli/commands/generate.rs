//! `generate`: writes a seeded test set with its answers.

use std::path::PathBuf;

use clap::Args;
use perfectplay_judge::generate::{self, Generated};

use crate::cli::flags::Solving;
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
    /// Replace existing tests and answers that have the same names
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn generate(args: GenerateArgs) -> Result<Exit, CommandError> {
    let session = Session::start_carefully(&args.solving)?;
    let problem = session.problem.as_ref().expect("clap requires --game here");
    let generated =
        generate::generate(&session.solver(), problem, args.seed, &args.output, args.force)?;
    drop(session);
    match generated {
        Ok(Generated { tests, warnings }) => {
            for warning in warnings {
                warn(warning);
            }
            remark(format_args!("{tests} tests written, each with its answer"));
            Ok(Exit::Ok)
        }
        Err(fault) => {
            complain(format_args!("nothing was written, since a test has no answer: {fault}"));
            Ok(Exit::of_finding(&fault))
        }
    }
}
