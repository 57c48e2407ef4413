//! Writes the report of `check` or `grade`.

use std::io::{self, Write};

use perfectplay_judge::report::Report;
use perfectplay_judge::{Exit, Halt};
use perfectplay_solver::text::printable;
use serde_json::Value;

use super::csv::{csv_cell, csv_line};
use super::{Destination, Format, ReportFormat, complain, remark, warn};

pub(crate) fn publish(
    report: &Report,
    out: Destination,
    format: ReportFormat,
    is_verbose: bool,
) -> Result<Exit, Halt> {
    if report.stopped_at.is_some() && report.is_empty() && out.has_old_file() {
        return Err(Halt::Interrupted);
    }
    report.warnings.iter().for_each(warn);
    let mut content = Vec::new();
    match format {
        ReportFormat::Rows(Format::Text) => report.write_text(&mut content, is_verbose)?,
        ReportFormat::Rows(Format::Jsonl) => write_jsonl(report, &mut content)?,
        ReportFormat::Rows(Format::Csv) => write_csv(report, &mut content)?,
        ReportFormat::Junit => content = report.to_junit().into(),
        ReportFormat::Html => content = report.to_html().into(),
    }
    out.write_whole(&content)?;
    report.grader_errors().for_each(complain);
    if let Some(test) = &report.stopped_at {
        remark(format_args!("interrupted: the report stops before {}", printable(test)));
    }
    Ok(report.exit())
}

const COLUMNS: [&str; 20] = [
    "type",
    "submission",
    "test",
    "verdict",
    "score",
    "tests",
    "passed",
    "subtasks",
    "file",
    "line",
    "column",
    "case",
    "expected",
    "found",
    "message",
    "evidence",
    "seconds",
    "memory_bytes",
    "cpu_seconds",
    "stderr",
];

fn write_jsonl(report: &Report, out: &mut impl Write) -> io::Result<()> {
    report.records().try_for_each(|mut record| {
        record
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| !value.is_null()));
        writeln!(out, "{record}")
    })
}

fn write_csv(report: &Report, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&csv_line(COLUMNS))?;
    report.records().try_for_each(|record| {
        out.write_all(&csv_line(COLUMNS.map(|column| cell(&record[column]))))
    })
}

fn cell(value: &Value) -> String {
    match value {
        Value::Array(subtasks) => {
            csv_cell(&subtasks.iter().map(|subtask| subtask["status"].clone()).collect())
        }
        other => csv_cell(other),
    }
}
