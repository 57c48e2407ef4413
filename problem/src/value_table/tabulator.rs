//! Collects the values of a table in order, and ends the work when its time or its watcher says so.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::{ExactValue, FoundPeriod, TableFault, TableRequest, ValueTable, Watch};
use crate::{Refusal, RefusalCode, SolveError};

/// Reading the clock at every state would cost more than most values do.
const STATES_PER_CHECK: usize = 1_024;
/// Each message takes hundreds of bytes, so the faults after these share one.
const MOST_FAULTS: usize = 10_000;
/// What an exact value takes beside the two copies of its text.
const EXACT_BYTES: usize = 150;

/// A table that is being filled.
pub struct Tabulator<'a> {
    /// The table so far.
    pub table: ValueTable,
    watch: Watch<'a>,
    started: Instant,
    time_limit: Option<Duration>,
    fault_indices: HashMap<String, usize>,
    exact_indices: HashMap<String, i64>,
    /// What the exact values may still take.
    bytes_left: usize,
}

impl<'a> Tabulator<'a> {
    /// The time of `request` starts now.
    pub fn new(table: ValueTable, request: &TableRequest, watch: Watch<'a>) -> Self {
        let (started, time_limit) = (Instant::now(), request.time_limit);
        Self {
            table,
            watch,
            started,
            time_limit,
            fault_indices: HashMap::new(),
            exact_indices: HashMap::new(),
            bytes_left: request.table_memory,
        }
    }

    /// Shows the table to its watcher, and fails if the work must end.
    pub fn check(&mut self) -> Result<(), SolveError> {
        (self.watch)(&self.table)?;
        match self.time_limit {
            Some(limit) if self.started.elapsed() > limit => {
                let message = format!("this takes more than {limit:?} (--time-limit)");
                Err(Refusal::new(RefusalCode::OverLimit, message).into())
            }
            _ => Ok(()),
        }
    }

    /// Adds the value of the next state.
    #[inline]
    pub fn push(&mut self, value: i64) -> Result<(), SolveError> {
        self.push_cell(value, false)
    }

    /// The same, with the exact value that `value` stands for.
    pub fn push_exact(&mut self, value: i64, exact: ExactValue) -> Result<(), SolveError> {
        if !self.exact_indices.contains_key(&exact.text) {
            let message = "the exact values need more memory than --table-memory allows";
            self.bytes_left = self
                .bytes_left
                .checked_sub(2 * exact.text.len() + EXACT_BYTES)
                .ok_or_else(|| Refusal::new(RefusalCode::OverLimit, message))?;
        }
        let ValueTable { values, exact_values, exact_indices, .. } = &mut self.table;
        let index = *self.exact_indices.entry(exact.text.clone()).or_insert_with(|| {
            exact_values.push(exact);
            exact_values.len() as i64 - 1
        });
        // States that have failed have no entry yet.
        exact_indices.resize(values.len() + 1, index);
        self.push_cell(value, false)
    }

    /// Notes that the next state has no value.
    pub fn push_fault(&mut self, cause: impl FnOnce() -> Refusal) -> Result<(), SolveError> {
        let first = self.table.state(self.table.len());
        let faults = &mut self.table.faults;
        let refusal = if faults.len() < MOST_FAULTS {
            cause()
        } else {
            Refusal::new(RefusalCode::Rules, "a fault in the rules; there are too many to list")
        };
        let index = *self.fault_indices.entry(refusal.message().into()).or_insert(faults.len());
        if index == faults.len() {
            faults.push(TableFault { refusal, first, states: 0 });
        }
        faults[index].states += 1;
        self.push_cell(index as i64, true)
    }

    #[inline]
    fn push_cell(&mut self, value: i64, has_failed: bool) -> Result<(), SolveError> {
        self.table.values.push(value);
        self.table.has_failed.push(has_failed);
        if self.table.len().is_multiple_of(STATES_PER_CHECK) { self.check() } else { Ok(()) }
    }

    /// The table, with the period that its values show.
    pub fn finish(self, outcome: Result<(), SolveError>) -> ValueTable {
        let mut table = self.table;
        table.stop = outcome.err();
        if !table.is_square() {
            let start = table.has_failed.iter().rposition(|&has| has).map_or(0, |last| last + 1);
            table.period = match table.period {
                Some(proved) => Some(proved.least(&table.values, start)),
                None if table.exact_indices.is_empty() => {
                    FoundPeriod::observed(&table.values, start)
                }
                // The indices of new values rise, and that says nothing of the values.
                None => FoundPeriod::observed(&table.exact_indices, start)
                    .filter(|found| found.rise == 0),
            };
        }
        table
    }
}
