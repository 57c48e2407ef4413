//! `table`: the values of a game of one or two integers, with its losing positions and its period.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use perfectplay_judge::{File, Progress};
use perfectplay_problem::text::printable;
use perfectplay_problem::value_table::{TableRequest, ValueTable};
use perfectplay_problem::{Method, SolveError};
use perfectplay_search::Cancelled;
use tokio_util::sync::CancellationToken;

use crate::cli::flags::{GameChoice, GameParser, defaults, values};
use crate::cli::output::{
    Destination, ProgressDisplay, TableFormat, TableWriter, allow_closed_pipe, remark,
    report_trouble,
};
use crate::cli::session::{interrupt, start_runtime};
use crate::cli::{CommandError, Exit, help};

const EXAMPLES: &[(&str, &str)] = &[(
    "List the values and the losing heaps of your own game",
    "perfectplay table --game rules.py --to 100",
)];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct TableArgs {
    /// A rules file FILE.py, octal:0.77, subtraction:1,3,4 or pile-pairs
    #[arg(long, value_parser = GameParser, hide_possible_values = true)]
    game: GameChoice,
    /// The largest value of each integer: up to 25000000 for one, or 5000 for two [default: for
    /// octal and subtraction games, until the period is proved]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: Option<u64>,
    /// A keyword-only parameter of `moves`, written as in Python: takes=1,3,4; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::parameter)]
    param: Vec<(String, String)>,
    /// How to write the table
    #[arg(long, default_value = "text", value_parser = values::table_format())]
    format: TableFormat,
    /// Write the table here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// `search` tries every move, as a cross-check, and proves no period
    #[arg(long, default_value = "direct", value_parser = values::method())]
    method: Method,
    /// Stop after this long, and write the table as far as it has come [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    time_limit: Option<Duration>,
    /// The most time for one state of a rules file
    #[arg(long, value_name = "TIME", env = "PERFECTPLAY_MAX_CASE_TIME")]
    #[arg(default_value = defaults::CASE_TIME.as_str(), value_parser = values::time_limit)]
    #[arg(help_heading = help::RESOURCES)]
    max_case_time: Duration,
    /// The most memory for a rules file and its solved positions
    #[arg(long, value_name = "SIZE", env = "PERFECTPLAY_TABLE_MEMORY")]
    #[arg(default_value = defaults::TABLE_MEMORY.as_str(), value_parser = values::size)]
    #[arg(help_heading = help::RESOURCES)]
    table_memory: u64,
}

pub(super) fn table(args: TableArgs) -> Result<Exit, CommandError> {
    let contest = args.game.load(args.max_case_time)?;
    let rules_file = match &args.game {
        GameChoice::File(path) => Some(File::at(path)),
        GameChoice::BuiltIn(_) | GameChoice::Short(..) => None,
    };
    let out = Destination::new(args.output.as_deref(), args.format.into(), &[], rules_file.iter())?;
    let mut writer = TableWriter::new(out, args.format, contest.name(), &args.param);
    let request = TableRequest {
        to: args.to,
        parameters: args.param,
        method: args.method,
        table_memory: args.table_memory.try_into().unwrap_or(usize::MAX),
        max_case_time: args.max_case_time,
        time_limit: args.time_limit,
    };
    let interrupted = CancellationToken::new();
    start_runtime(1, 0)?
        .block_on(async { interrupt::watch(interrupted.clone()) })
        .map_err(CommandError::cannot_start)?;

    let progress = Arc::new(Progress::default());
    let (display, mut written) = (ProgressDisplay::start(Arc::clone(&progress)), Ok(()));
    let table = contest.tabulate(&request, &mut |table: &ValueTable| {
        progress.count("positions", table.len(), request.to.map(|_| table.whole_len()));
        written = writer.write_new_rows(table);
        if written.is_err() || interrupted.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    });
    drop(display);
    let table =
        table.map_err(|refusal| CommandError::Usage(printable(refusal.message()).into_owned()))?;

    let was_interrupted = written.is_ok() && matches!(table.stop, Some(SolveError::Interrupted(_)));
    let written = written.and_then(|()| writer.finish(&table));
    let exit = report_trouble(&table);
    allow_closed_pipe(written)?;
    if was_interrupted {
        remark(format_args!(
            "interrupted: the table stops before state {}",
            table.state(table.len())
        ));
        return Ok(Exit::Interrupted);
    }
    Ok(exit)
}
