//! JSON Lines and CSV, which hold the same fields.

use serde_json::{Value, json};

use super::{Report, Sheet};
use crate::{Finding, Verdict};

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

pub(super) fn records(report: &Report) -> impl Iterator<Item = Value> {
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
