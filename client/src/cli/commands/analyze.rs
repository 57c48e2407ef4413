//! `analyze`: values every move of each position in a file.

use std::collections::VecDeque;
use std::io::{BufWriter, Write};
use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use perfectplay_judge::{ANALYSES_AHEAD, File, Oracle};
use perfectplay_problem::Detail;
use perfectplay_problem::text::{InputError, printable};

use crate::cli::flags::{RowOutput, Solving};
use crate::cli::output::{
    AnalysisRecord, Errors, RecordPrinter, allow_closed_pipe, complain, is_from_an_input,
};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit, help};

const EXAMPLES: &[(&str, &str)] = &[(
    "Value every move of a position of your own game",
    "echo 10 | perfectplay analyze --game rules.py",
)];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct AnalyzeArgs {
    /// A file of positions; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Only this position of the file, counting from 1
    #[arg(long, value_name = "N")]
    case: Option<NonZero<u64>>,
    /// In text, list everything, where a long analysis would be summarised
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: RowOutput,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn analyze(args: AnalyzeArgs) -> Result<Exit, CommandError> {
    let (file, session) = (File::at(&args.file), Session::start(&args.solving)?);
    session.oracle.exit_on_interrupt();
    let out = args.output.destination(&args.solving.connection, std::iter::once(&file))?;
    let (mut out, mut printer) =
        (BufWriter::new(out.into_stream()), RecordPrinter::new(args.output.format));
    let (mut errors, wanted) = (Errors::default(), args.case.map(u64::from));
    let detail = if args.verbose { Detail::Full } else { Detail::Summary };
    // Whoever writes to a pipe may wait for each analysis before sending the next position.
    let most_ahead = if file.size().is_some() { ANALYSES_AHEAD } else { 1 };

    let read = file.read(|source| {
        let (mut reader, mut case, mut last_error) = (session.solver().reader(source), 0, None);
        let (mut pending, mut has_more) = (VecDeque::new(), true);
        loop {
            while has_more && wanted != Some(case) && pending.len() < most_ahead {
                let Some(item) = reader.next() else {
                    has_more = false;
                    break;
                };
                case += 1;
                if wanted.is_some_and(|wanted| wanted != case) {
                    last_error = item.err();
                    continue;
                }
                let started = item.map(|(location, position)| {
                    (location, session.oracle.start_analysis(&position))
                });
                pending.push_back((case, reader.game(), started));
            }
            let Some((case, game, started)) = pending.pop_front() else { break };
            let outcome = started.and_then(|(location, analysis)| {
                analysis().map_err(|refusal| InputError::refused(location, &refusal))
            });
            if session.oracle.is_interrupted() {
                return Err(CommandError::Interrupted);
            }
            if let Err(error) = &outcome {
                errors.of_position(file.name(), case, error);
            }
            if is_from_an_input(&outcome) {
                out.get_mut().open().map_err(CommandError::Output)?;
            }
            let record = AnalysisRecord::new(file.name(), case, game, &outcome, detail);
            printer
                .print(&mut out, &record)
                .and_then(|()| out.flush())
                .map_err(CommandError::Output)?;
        }
        let Some(wanted) = wanted.filter(|&wanted| wanted > case) else { return Ok(()) };
        if let Some(error) = last_error {
            complain(error.in_file(file.name()));
        }
        Err(CommandError::Usage(format!(
            "--case {wanted}: {} ends with case {case}",
            printable(file.name())
        )))
    });
    errors.end_run();
    let analyzed =
        read.map_err(|error| CommandError::Usage(InputError::from(error).in_file(file.name())))?;
    allow_closed_pipe(analyzed).map(|()| errors.exit)
}
