//! A table as JSON Lines or CSV.
//!
//! There can be millions of rows, so those with a value are put together without serde.

use std::io::{self, Write};

use perfectplay_problem::Refusal;
use perfectplay_problem::value_table::{Coordinates, ValueKind, ValueTable};
use serde_json::json;

use crate::cli::output::RecordFormat;
use crate::cli::output::records::csv_line;
use crate::cli::output::stream::Stream;

const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct RowWriter {
    out: Stream,
    format: RecordFormat,
    buffer: Vec<u8>,
    written_rows: usize,
}

impl RowWriter {
    pub(super) fn new(out: Stream, format: RecordFormat) -> Self {
        Self { out, format, buffer: Vec::new(), written_rows: 0 }
    }

    /// Writes the rows that the table has gained since the last call.
    pub(super) fn write_new(&mut self, table: &ValueTable) -> io::Result<()> {
        for index in self.written_rows..table.len() {
            match self.format {
                RecordFormat::Jsonl => self.add_json(table, index),
                RecordFormat::Csv => self.add_csv(table, index),
            }
            if self.buffer.len() >= BUFFER_BYTES {
                self.flush()?;
            }
        }
        self.written_rows = table.len();
        self.flush()
    }

    pub(super) fn finish(mut self, game: &str, table: &ValueTable) -> io::Result<()> {
        self.write_new(table)?;
        if self.format == RecordFormat::Jsonl {
            writeln!(self.buffer, "{}", summary(game, table))?;
        }
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.buffer.is_empty() {
            self.out.open()?;
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    fn add_json(&mut self, table: &ValueTable, index: usize) {
        match table.state(index) {
            Coordinates::One(n) => self.add_number(r#"{"type":"value","n":"#, n),
            Coordinates::Two(a, b) => {
                self.add_number(r#"{"type":"value","a":"#, a);
                self.add_number(r#","b":"#, b);
            }
        }
        match table.cell(index) {
            Ok(value) => {
                match table.exact(index) {
                    Some(exact) => self.add(&format!(r#","value":{}"#, json!(exact.text))),
                    None => self.add_number(r#","value":"#, value),
                }
                let is_losing = table.kind.is_losing(value);
                self.add(if is_losing { r#","losing":true}"# } else { r#","losing":false}"# });
            }
            Err(refusal) => {
                let error = error_object(refusal);
                self.add(&format!(r#","value":null,"losing":null,"error":{error}}}"#));
            }
        }
        self.add("\n");
    }

    fn add_csv(&mut self, table: &ValueTable, index: usize) {
        if index == 0 {
            self.add(if table.is_square() { "a,b" } else { "n" });
            self.add(",value,losing,error_code,error_message\n");
        }
        match table.state(index) {
            Coordinates::One(n) => self.add_number("", n),
            Coordinates::Two(a, b) => {
                self.add_number("", a);
                self.add_number(",", b);
            }
        }
        match table.cell(index) {
            Ok(value) => {
                match table.exact(index) {
                    Some(exact) if exact.text.contains(',') => {
                        self.add(&format!(",\"{}\"", exact.text))
                    }
                    Some(exact) => self.add(&format!(",{}", exact.text)),
                    None => self.add_number(",", value),
                }
                self.add(if table.kind.is_losing(value) { ",true,,\n" } else { ",false,,\n" });
            }
            Err(refusal) => {
                self.add(",,,");
                self.buffer.extend(csv_line([refusal.code().name(), refusal.message()]));
            }
        }
    }

    fn add(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    fn add_number(&mut self, before: &str, number: impl itoa::Integer) {
        self.add(before);
        self.add(itoa::Buffer::new().format(number));
    }
}

fn error_object(refusal: &Refusal) -> serde_json::Value {
    json!({ "code": refusal.code().name(), "message": refusal.message() })
}

fn summary(game: &str, table: &ValueTable) -> serde_json::Value {
    let (summary, period) = (table.summary(), table.period);
    let largest =
        summary.largest.filter(|_| matches!(table.kind, ValueKind::Grundy | ValueKind::Score));
    let largest_at = largest.map(|largest| match largest.state {
        Coordinates::One(n) => vec![n],
        Coordinates::Two(a, b) => vec![a, b],
    });
    json!({
        "type": "summary",
        "game": game,
        "kind": match table.kind {
            ValueKind::Grundy => "grundy",
            ValueKind::Wins => "wins",
            ValueKind::Score => "score",
            ValueKind::Outcome => "outcome",
            ValueKind::Conway => "value",
            ValueKind::Probability => "probability",
            ValueKind::Mean => "mean",
        },
        "to": if table.is_square() { table.to } else { table.len() - 1 },
        "complete": table.stop.is_none(),
        "states": table.len(),
        "losing_states": summary.losing,
        "failed_states": summary.failed,
        "largest": largest.map(|largest| largest.value),
        "largest_at": largest_at,
        "period": period.map(|found| found.period),
        "preperiod": period.map(|found| found.preperiod),
        "rise": period.map(|found| found.rise),
        "proved": period.is_some_and(|found| found.is_proved),
    })
}
