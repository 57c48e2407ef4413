//! `analyze`: values every move of each position in a file.

use std::io::{BufWriter, Write};
use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use perfectplay_judge::{File, Oracle};
use perfectplay_solver::problem::Detail;
use perfectplay_solver::text::{InputError, printable};

use crate::cli::flags::{RowOutput, Solving};
use crate::cli::output::{
    AnalysisRecord, Errors, Printer, allow_closed_pipe, complain, is_from_an_input,
};
use crate::cli::session::Session;
use crate::cli::{CommandError, Exit};

#[derive(Args)]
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
        (BufWriter::new(out.into_stream()), Printer::new(args.output.format));
    let (mut errors, wanted) = (Errors::default(), args.case.map(u64::from));
    let detail = if args.verbose { Detail::Full } else { Detail::Summary };

    let read = file.read(|source| {
        let (mut reader, mut case, mut last_error) = (session.solver().reader(source), 0, None);
        while wanted != Some(case) {
            let Some(item) = reader.next() else { break };
            case += 1;
            if wanted.is_some_and(|wanted| wanted != case) {
                last_error = item.err();
                continue;
            }
            let outcome = item.and_then(|(location, position)| {
                session
                    .oracle
                    .analyze(&position)
                    .map_err(|refusal| InputError::refused(location, &refusal))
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
            let record = AnalysisRecord::new(file.name(), case, reader.game(), &outcome, detail);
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
