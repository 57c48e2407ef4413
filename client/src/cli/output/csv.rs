//! Writes CSV that is safe to open in a spreadsheet.

use perfectplay_solver::text::printable;
use serde_json::Value;

/// One line of CSV, in which no cell is a formula to a spreadsheet.
pub(crate) fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let defuse = |cell: &str| {
        let guard = if cell.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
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
pub(crate) fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
