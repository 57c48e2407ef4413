//! `status`: shows each server's limits, load and tables.

use clap::Args;
use futures_util::future::join_all;
use perfectplay_proto::v1::GetStatusResponse;

use crate::Error;
use crate::cli::flags::{ConnectionFlags, RowOutput};
use crate::cli::output::{Printer, StatusRecord, complain};
use crate::cli::session::start_runtime;
use crate::cli::{CommandError, Exit};
use crate::net::{Target, reach};

#[derive(Args)]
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
        Ok::<_, Error>(join_all(targets.iter().map(ask)).await.concat())
    });
    let (mut out, mut seen, mut exit) = (Vec::new(), Vec::new(), Exit::Ok);
    let mut printer = Printer::new(args.output.format);
    for reply in replies? {
        match reply {
            Ok((_, status)) if seen.contains(&status.replica) => {}
            Ok((server, status)) => {
                seen.push(status.replica.clone());
                printer
                    .print(&mut out, &StatusRecord::new(server, status))
                    .map_err(CommandError::Output)?;
            }
            Err(error) => {
                complain(error);
                exit = Exit::Service;
            }
        }
    }
    if !seen.is_empty() {
        destination.write_whole(&out)?;
    }
    Ok(exit)
}

/// The status at each address that answers, or one error if none does. `localhost` often has an
/// address where nothing listens.
async fn ask(target: &Target) -> Vec<Result<(String, GetStatusResponse), Error>> {
    let mut routes = match target.routes().await {
        Ok(routes) => routes,
        Err(error) => return vec![Err(error)],
    };
    routes.sort_by(|a, b| a.name.cmp(&b.name));
    let replies =
        join_all(routes.iter().map(async |route| Ok((route.name.clone(), route.status().await?))))
            .await;
    let (answers, errors): (Vec<_>, Vec<_>) = replies.into_iter().partition(Result::is_ok);
    let telling = errors.into_iter().max_by_key(|error| error.as_ref().is_err_and(Error::is_final));
    if answers.is_empty() { Vec::from_iter(telling) } else { answers }
}
