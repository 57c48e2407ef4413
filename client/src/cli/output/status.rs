//! The output of `status`.

use std::io::{self, Write};
use std::time::Duration;

use bytesize::ByteSize;
use perfectplay_problem::text::printable;
use serde::Serialize;

use super::{OutputRecord, Printable};
use crate::Status;

impl OutputRecord for Status {
    fn csv_rows(&self) -> Vec<impl Serialize> {
        vec![self]
    }
}

impl Printable for Status {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { server, workers, busy_workers, queued_positions, answered_positions, .. } = self;
        let Self { table_evictions, grundy_pile, max_stones, max_pile, max_pairs, .. } = self;
        let (version, replica) = (printable(&self.version), printable(&self.replica));
        let traffic = |entries: u64, hits: u64, misses: u64, bytes: u64| {
            format!("entries: {entries}, hits: {hits}, misses: {misses}, {}", ByteSize(bytes))
        };
        let table =
            traffic(self.table_entries, self.table_hits, self.table_misses, self.table_bytes);
        let search =
            traffic(self.search_entries, self.search_hits, self.search_misses, self.search_bytes);
        let [memory, grundy, message] =
            [self.table_memory, self.grundy_bytes, self.max_message_size].map(ByteSize);
        let rules = if self.takes_rules {
            let time = Duration::from_millis(self.max_case_millis);
            format!("files: {}, games: {}, {time:?} for a case", self.rules_files, self.rules_games)
        } else {
            "not taken".to_owned()
        };
        for (name, value) in [
            ("server", format!("{server}, version {version}, replica {replica}")),
            ("workers", format!("{workers}, {busy_workers} busy")),
            ("positions", format!("{queued_positions} queued, {answered_positions} answered")),
            ("table", format!("{table} of {memory}, evictions: {table_evictions}")),
            ("search table", search),
            ("Grundy table", format!("piles to {grundy_pile}, {grundy}")),
            ("limits", format!("{max_stones} stones, piles of {max_pile}, {max_pairs} pairs")),
            ("messages", format!("{message}, {} positions", self.max_batch)),
            ("rules", rules),
        ] {
            writeln!(out, "{name:<14}{value}")?;
        }
        Ok(())
    }
}
