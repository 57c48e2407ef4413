//! `status`: shows each server's limits, load and tables.

use clap::Args;

use crate::Error;
use crate::cli::flags::{ConnectionFlags, RowOutput};
use crate::cli::output::{RecordPrinter, complain};
use crate::cli::session::start_runtime;
use crate::cli::{CommandError, Exit, help};
use crate::net::reach;
use crate::status::ask_all;

const EXAMPLES: &[(&str, &str)] =
    &[("Ask a server on this machine", "perfectplay status --server http://127.0.0.1:50051")];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
// Other commands rarely name a server, but this one is about servers.
#[command(mut_arg("server", |flag| flag.help_heading(None)))]
#[command(mut_arg("token_file", |flag| flag.help_heading(None)))]
#[command(mut_arg("ca_cert", |flag| flag.help_heading(None)))]
pub(crate) struct StatusArgs {
    #[command(flatten)]
    output: RowOutput,
    #[command(flatten)]
    connection: ConnectionFlags,
}

pub(super) fn status(args: StatusArgs) -> Result<Exit, CommandError> {
    let destination = args.output.destination(&args.connection, std::iter::empty())?;
    let builder = args.connection.builder()?;
    let replies = start_runtime(1, 0)?.block_on(async {
        let (targets, _) = builder.targets()?;
        if let Some(retry_for) = args.connection.retry_for {
            reach(&targets, retry_for).await?;
        }
        Ok::<_, Error>(ask_all(&targets).await)
    });
    let (found, errors) = replies?;
    errors.iter().for_each(complain);
    let (mut out, mut printer) = (Vec::new(), RecordPrinter::new(args.output.format));
    for status in &found {
        printer.print(&mut out, status).map_err(CommandError::Output)?;
    }
    if !found.is_empty() {
        destination.write_whole(&out)?;
    }
    Ok(if errors.is_empty() { Exit::Ok } else { Exit::Service })
}
