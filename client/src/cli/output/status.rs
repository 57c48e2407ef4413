//! The output of `status`.

use std::io::{self, Write};

use bytesize::ByteSize;
use perfectplay_proto::v1::GetStatusResponse;
use perfectplay_solver::text::printable;
use serde::Serialize;

use super::{OutputRecord, Printable};

/// The status of one replica.
#[derive(Serialize)]
pub(crate) struct StatusRecord {
    server: String,
    version: String,
    replica: String,
    workers: u32,
    busy_workers: u32,
    queued_positions: u64,
    answered_positions: u64,
    table_entries: u64,
    table_bytes: u64,
    table_hits: u64,
    table_misses: u64,
    table_evictions: u64,
    search_entries: u64,
    search_bytes: u64,
    #[serde(skip)]
    search_hits: u64,
    #[serde(skip)]
    search_misses: u64,
    grundy_pile: u32,
    grundy_bytes: u64,
    max_stones: u32,
    max_pile: u32,
    max_pairs: u32,
    max_message_size: u64,
    max_batch: u32,
    table_memory: u64,
}

impl StatusRecord {
    pub(crate) fn new(server: String, status: GetStatusResponse) -> Self {
        let limits = status.limits.unwrap_or_default();
        let [table, search] = [status.table, status.search_table].map(Option::unwrap_or_default);
        Self {
            server,
            version: status.version,
            replica: status.replica,
            workers: status.workers,
            busy_workers: status.busy_workers,
            queued_positions: status.queued_positions,
            answered_positions: status.answered_positions,
            table_entries: table.entries,
            table_bytes: table.bytes,
            table_hits: table.hits,
            table_misses: table.misses,
            table_evictions: table.evictions,
            search_entries: search.entries,
            search_bytes: search.bytes,
            search_hits: search.hits,
            search_misses: search.misses,
            grundy_pile: status.grundy_pile,
            grundy_bytes: status.grundy_bytes,
            max_stones: limits.max_stones,
            max_pile: limits.max_pile,
            max_pairs: limits.max_pairs,
            max_message_size: limits.max_message_size,
            max_batch: limits.max_batch,
            table_memory: limits.table_memory,
        }
    }
}

impl OutputRecord for StatusRecord {
    fn csv_rows(&self) -> Vec<impl Serialize> {
        vec![self]
    }
}

impl Printable for StatusRecord {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { server, workers, busy_workers, queued_positions, answered_positions, .. } = self;
        let Self { table_evictions, grundy_pile, max_stones, max_pile, max_pairs, .. } = self;
        let (version, replica) = (printable(&self.version), printable(&self.replica));
        let traffic = |entries: u64, hits: u64, misses: u64, bytes: u64| {
            format!("{entries} entries, {hits} hits, {misses} misses, {}", ByteSize(bytes))
        };
        let table =
            traffic(self.table_entries, self.table_hits, self.table_misses, self.table_bytes);
        let search =
            traffic(self.search_entries, self.search_hits, self.search_misses, self.search_bytes);
        let [memory, grundy, message] =
            [self.table_memory, self.grundy_bytes, self.max_message_size].map(ByteSize);
        for (name, value) in [
            ("server", format!("{server}, version {version}, replica {replica}")),
            ("workers", format!("{workers}, {busy_workers} busy")),
            ("positions", format!("{queued_positions} queued, {answered_positions} answered")),
            ("table", format!("{table} of {memory}, {table_evictions} evictions")),
            ("search table", search),
            ("Grundy table", format!("piles to {grundy_pile}, {grundy}")),
            ("limits", format!("{max_stones} stones, piles of {max_pile}, {max_pairs} pairs")),
            ("messages", format!("{message}, {} positions", self.max_batch)),
        ] {
            writeln!(out, "{name:<14}{value}")?;
        }
        Ok(())
    }
}
