//! `status`: shows each server's limits, load and tables.

use std::io::{self, Write};

use bytesize::ByteSize;
use clap::Args;
use futures_util::future::join_all;
use perfectplay_judge::{Exit, Halt};
use perfectplay_proto::v1::{GetStatusResponse, TableStatus};
use perfectplay_solver::text::printable;
use serde_json::{Value, json};

use crate::Error;
use crate::cli::flags::{ConnectionFlags, RowOutput, halt};
use crate::cli::output::csv::{csv_cell, csv_line};
use crate::cli::output::{Format, complain};
use crate::cli::session::start_runtime;
use crate::net::{Target, reach};

#[derive(Args)]
pub(crate) struct Status {
    #[command(flatten)]
    output: RowOutput,
    #[command(flatten)]
    connection: ConnectionFlags,
}
pub(super) fn status(args: Status) -> Result<Exit, Halt> {
    let destination = args.output.destination(&args.connection, std::iter::empty())?;
    let builder = args.connection.builder()?;
    let replies = start_runtime(1, 0)?.block_on(async {
        let (targets, _) = builder.targets()?;
        if let Some(retry_for) = args.connection.retry_for {
            reach(&targets, retry_for).await?;
        }
        Ok(join_all(targets.iter().map(ask)).await.concat())
    });
    let (mut out, mut seen, mut exit) = (Vec::new(), Vec::new(), Exit::Ok);
    for reply in replies.map_err(halt)? {
        match reply {
            Ok((_, status)) if seen.contains(&status.replica) => {}
            Ok((server, status)) => {
                write(&mut out, args.output.format, seen.is_empty(), &server, &status)?;
                seen.push(status.replica);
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

fn write(
    out: &mut impl Write,
    format: Format,
    is_first: bool,
    server: &str,
    status: &GetStatusResponse,
) -> io::Result<()> {
    let record = to_json(server, status);
    let fields = record.as_object().into_iter().flatten();
    match format {
        Format::Text => {
            write!(out, "{}{}", if is_first { "" } else { "\n" }, describe(server, status))
        }
        Format::Jsonl => writeln!(out, "{record}"),
        Format::Csv => {
            if is_first {
                out.write_all(&csv_line(fields.clone().map(|(name, _)| name)))?;
            }
            out.write_all(&csv_line(fields.map(|(_, value)| csv_cell(value))))
        }
    }
}

fn describe(server: &str, status: &GetStatusResponse) -> String {
    let (limits, table) = (status.limits.unwrap_or_default(), status.table.unwrap_or_default());
    let traffic = |TableStatus { entries, bytes, hits, misses, .. }| {
        format!("{entries} entries, {hits} hits, {misses} misses, {}", ByteSize(bytes))
    };
    [
        (
            "server",
            format!(
                "{server}, version {}, replica {}",
                printable(&status.version),
                printable(&status.replica)
            ),
        ),
        ("workers", format!("{}, {} busy", status.workers, status.busy_workers)),
        (
            "positions",
            format!("{} queued, {} answered", status.queued_positions, status.answered_positions),
        ),
        (
            "table",
            format!(
                "{} of {}, {} evictions",
                traffic(table),
                ByteSize(limits.table_memory),
                table.evictions
            ),
        ),
        ("search table", traffic(status.search_table.unwrap_or_default())),
        (
            "Grundy table",
            format!("piles to {}, {}", status.grundy_pile, ByteSize(status.grundy_bytes)),
        ),
        (
            "limits",
            format!(
                "{} stones, piles of {}, {} pairs",
                limits.max_stones, limits.max_pile, limits.max_pairs
            ),
        ),
        (
            "messages",
            format!("{}, {} positions", ByteSize(limits.max_message_size), limits.max_batch),
        ),
    ]
    .map(|(name, value)| format!("{name:<14}{value}\n"))
    .concat()
}

fn to_json(server: &str, status: &GetStatusResponse) -> Value {
    let (limits, table, search) = (
        status.limits.unwrap_or_default(),
        status.table.unwrap_or_default(),
        status.search_table.unwrap_or_default(),
    );
    json!({
        "server": server,
        "version": status.version,
        "replica": status.replica,
        "workers": status.workers,
        "busy_workers": status.busy_workers,
        "queued_positions": status.queued_positions,
        "answered_positions": status.answered_positions,
        "table_entries": table.entries,
        "table_bytes": table.bytes,
        "table_hits": table.hits,
        "table_misses": table.misses,
        "table_evictions": table.evictions,
        "search_entries": search.entries,
        "search_bytes": search.bytes,
        "grundy_pile": status.grundy_pile,
        "grundy_bytes": status.grundy_bytes,
        "max_stones": limits.max_stones,
        "max_pile": limits.max_pile,
        "max_pairs": limits.max_pairs,
        "max_message_size": limits.max_message_size,
        "max_batch": limits.max_batch,
        "table_memory": limits.table_memory,
    })
}
