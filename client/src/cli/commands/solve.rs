//! `solve`: prints the answer to each position, or saves answer files.

use std::path::PathBuf;

use clap::Args;
use perfectplay_judge::{File, Step, Test, TestSet, Written, write_answers};
use perfectplay_problem::text::printable;

use crate::cli::flags::{RowOutput, Solving, Zips};
use crate::cli::output::{Errors, Rows, allow_closed_pipe, is_from_an_input, remark, warn};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit, help};

const EXAMPLES: &[(&str, &str)] = &[
    (
        "Double Move with 3 stones, after the announcement 1 3",
        "printf '3 1\\n1 3\\n' | perfectplay solve",
    ),
    ("A heap of 7 in your own game", "echo 7 | perfectplay solve --game rules.py"),
];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct SolveArgs {
    /// Files, folders or zips; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: RowOutput,
    /// Save the missing answer files beside their inputs, instead of printing; needs --game
    #[arg(long, requires = "game", conflicts_with_all = ["format", "output"])]
    write_answers: bool,
    /// Replace answer files that exist
    #[arg(long, requires = "write_answers")]
    force: bool,
    #[command(flatten)]
    zips: Zips,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn solve(args: SolveArgs) -> Result<Exit, CommandError> {
    let find = if args.write_answers { TestSet::to_answer } else { TestSet::inputs };
    let (set, mut errors) = (find(&args.paths, args.zips.max_zip_size), Errors::default());
    let set = set.disregarding(args.output.output.as_deref());
    set.warnings().iter().for_each(warn);
    set.faults.iter().for_each(|fault| errors.of_finding(fault));
    let session = Session::start(&args.solving)?;
    if args.write_answers {
        return Ok(save_answers(&session, &set.tests, args.force)?.max(errors.exit));
    }

    let out = args.output.destination(&args.solving.connection, set.files())?;
    let mut rows =
        Rows::new(out.into_stream(), args.output.format, session.game(), !set.is_single_file);
    let inputs: Vec<File> = set.tests.into_iter().map(|test| test.input).collect();
    let (mut file, mut case) = (0, 0);
    let mut write = |step: Step| match step {
        Step::Row(row) => {
            if case == 0 {
                rows.begin_file(inputs[file].name());
            }
            case += 1;
            if let Err(error) = &row.outcome {
                errors.of_position(inputs[file].name(), case, error);
            }
            if is_from_an_input(&row.outcome) {
                rows.get_mut().open()?;
            }
            rows.write(case, &row)
        }
        Step::EndOfFile => {
            (file, case) = (file + 1, 0);
            Ok(())
        }
        Step::Pause => rows.flush(),
    };
    let solved =
        session.solver().solve(inputs.clone(), |step| write(step).map_err(CommandError::Output));
    errors.end_run();
    if let (Err(CommandError::Interrupted), Some(input)) = (&solved, inputs.get(file)) {
        remark(format_args!(
            "interrupted: the results stop before case {} of {}",
            case + 1,
            printable(input.name())
        ));
        return Ok(Exit::Interrupted);
    }
    allow_closed_pipe(solved).map(|()| errors.exit)
}

fn save_answers(session: &Session, tests: &[Test], force: bool) -> Result<Exit, CommandError> {
    let (mut count, mut errors) = (Written::default(), Errors::default());
    let result = write_answers(&session.solver(), tests, force, &mut count, &mut |fault| {
        errors.of_finding(&fault)
    });
    let hint = if count.kept > 0 && !force { " (--force replaces them)" } else { "" };
    remark(format_args!("answer files: {} written, {} kept{hint}", count.written, count.kept));
    result?;
    Ok(errors.exit)
}
