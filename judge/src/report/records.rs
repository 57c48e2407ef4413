//! JSON Lines and CSV, which hold the same fields.

use std::io::{self, Write};

use perfectplay_solver::text::printable;
use serde_json::{Value, json};

use super::{Report, Sheet};
use crate::{Finding, Verdict};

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

/// One line of CSV, in which no cell is a formula to a spreadsheet.
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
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
pub fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

fn of_finding(
    kind: &str,
    submission: Option<&str>,
    test: Option<&str>,
    finding: &Finding,
) -> Value {
    json!({
        "type": kind,
        "submission": submission,
        "test": test,
        "verdict": finding.verdict.name(),
        "file": finding.file,
        "line": finding.location.map(|at| at.line),
        "column": finding.location.map(|at| at.column),
        "case": finding.case,
        "expected": finding.expected,
        "found": finding.found,
        "message": (!finding.message.is_empty()).then_some(&finding.message),
        "evidence": finding.evidence,
        "seconds": finding.usage.map(|usage| usage.time.as_secs_f64()),
        "memory_bytes": finding.usage.map(|usage| usage.memory),
        "cpu_seconds": finding.usage.map(|usage| usage.cpu.as_secs_f64()),
        "stderr": (!finding.stderr_tail.is_empty()).then(|| finding.stderr_tail.join("\n")),
    })
}

fn of_sheet(report: &Report, sheet: &Sheet) -> Value {
    let subtasks = sheet.graded.as_ref().map(|graded| {
        let standings = graded.score.standings.iter().zip(&report.subtasks);
        let record = standings.map(|(standing, subtask)| {
            let (status, points) = (standing.name(), standing.points(subtask));
            json!({ "name": subtask.name, "status": status, "points": points })
        });
        record.collect::<Value>()
    });
    json!({
        "type": "summary",
        "submission": sheet.name(),
        "score": sheet.graded.as_ref().and_then(|graded| graded.score.total),
        "tests": sheet.findings.len(),
        "passed": sheet.count(|verdict| verdict == Verdict::Ok),
        "subtasks": subtasks,
        "message": sheet.summary(),
        "seconds": sheet.peak_usage().map(|usage| usage.time.as_secs_f64()),
        "memory_bytes": sheet.peak_usage().map(|usage| usage.memory),
        "cpu_seconds": sheet.peak_usage().map(|usage| usage.cpu.as_secs_f64()),
    })
}

fn records(report: &Report) -> impl Iterator<Item = Value> {
    let faults =
        report.faults.iter().map(|fault| of_finding(Report::party(fault), None, None, fault));
    let warnings =
        report.warnings.iter().map(|warning| json!({ "type": "warning", "message": warning }));
    let tests = report.sheets.iter().flat_map(|sheet| {
        let findings = report.tests.iter().zip(&sheet.findings);
        findings.map(|(test, finding)| of_finding("test", sheet.name(), Some(test), finding))
    });
    let stop = report.stopped_at.iter().map(|test| json!({ "type": "interrupted", "test": test }));
    tests
        .chain(stop)
        .chain(faults)
        .chain(warnings)
        .chain(report.sheets.iter().map(|sheet| of_sheet(report, sheet)))
}

pub(super) fn write_jsonl(report: &Report, out: &mut impl Write) -> io::Result<()> {
    records(report).try_for_each(|mut record| {
        record
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| !value.is_null()));
        writeln!(out, "{record}")
    })
}

pub(super) fn write_csv(report: &Report, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&csv_line(COLUMNS))?;
    records(report).try_for_each(|record| {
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
