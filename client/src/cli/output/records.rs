//! Writes records as JSON Lines or CSV. A record is a struct, whose fields give the names and
//! the order in both formats.

use std::io::{self, Write};

use perfectplay_problem::text::printable;
use serde::Serialize;
use serde_json::{Map, Value};

use super::RecordFormat;

/// One line of JSON, and one or more of CSV.
pub(crate) trait OutputRecord: Serialize {
    /// Whether JSON leaves out the fields that have no value, instead of writing null.
    const OMITS_NULLS: bool = false;

    /// Its lines of CSV. Their fields are values or lists of values, and none is ever skipped.
    fn csv_rows(&self) -> Vec<impl Serialize>;
}

pub(crate) struct RecordWriter {
    format: RecordFormat,
    has_header: bool,
}

impl RecordWriter {
    pub(crate) fn new(format: RecordFormat) -> Self {
        Self { format, has_header: false }
    }

    pub(crate) fn write<R: OutputRecord>(
        &mut self,
        out: &mut impl Write,
        record: &R,
    ) -> io::Result<()> {
        match self.format {
            RecordFormat::Jsonl => {
                let mut fields = fields_of(record);
                if R::OMITS_NULLS {
                    fields.retain(|_, value| !value.is_null());
                }
                writeln!(out, "{}", Value::Object(fields))?;
            }
            RecordFormat::Csv => {
                for row in record.csv_rows() {
                    let fields = fields_of(&row);
                    if !self.has_header {
                        out.write_all(&csv_line(fields.keys()))?;
                        self.has_header = true;
                    }
                    out.write_all(&csv_cells(&fields))?;
                }
            }
        }
        Ok(())
    }
}

/// The fields of a struct, in the order of their declaration.
pub(super) fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(record) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("every record is a struct of plain data"),
    }
}

/// The line of CSV that holds the values of `fields`.
pub(super) fn csv_cells(fields: &Map<String, Value>) -> Vec<u8> {
    csv_line(fields.values().map(csv_cell))
}

/// One line of CSV, in which no cell is a formula to a spreadsheet.
pub(super) fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let defuse = |cell: &str| {
        let is_negative_number = cell.starts_with('-') && cell.parse::<i64>().is_ok();
        let may_be_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
        let guard = if may_be_formula && !is_negative_number { "'" } else { "" };
        // Where the list separator is a semicolon, a spreadsheet starts a new cell at each.
        ['=', '+', '-', '@'].iter().fold(format!("{guard}{}", printable(cell)), |cell, sign| {
            cell.replace(&format!(";{sign}"), &format!(";'{sign}"))
        })
    };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer
        .write_record(cells.into_iter().map(|cell| defuse(cell.as_ref())))
        .expect("memory takes any write");
    writer.into_inner().expect("memory takes any write")
}

/// A JSON value as the text of a cell. The items of a list are separated by spaces.
fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize)]
    struct Example {
        name: &'static str,
        score: Option<u32>,
        list: Vec<u32>,
    }

    impl OutputRecord for Example {
        const OMITS_NULLS: bool = true;

        fn csv_rows(&self) -> Vec<impl Serialize> {
            vec![self]
        }
    }

    fn written(format: RecordFormat) -> String {
        let (mut writer, mut out) = (RecordWriter::new(format), Vec::new());
        writer.write(&mut out, &Example { name: "=a,\n", score: None, list: vec![1, 2] }).unwrap();
        writer.write(&mut out, &Example { name: "b;+c", score: Some(7), list: vec![] }).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn both_formats_have_the_fields_in_order_and_text_stays_text() {
        let lines = [r#"{"name":"=a,\n","list":[1,2]}"#, r#"{"name":"b;+c","score":7,"list":[]}"#];
        assert_eq!(written(RecordFormat::Jsonl), lines.join("\n") + "\n");
        assert_eq!(written(RecordFormat::Csv), "name,score,list\n\"'=a,\\n\",,1 2\nb;'+c,7,\n");
    }
}
