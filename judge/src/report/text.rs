//! A report for a terminal.

use std::io::{self, Write};

use perfectplay_problem::text::{printable, write_table};

use super::Report;
use crate::verdict::{Blame, Usage};
use crate::{Finding, Verdict};

pub(super) fn write(report: &Report, out: &mut impl Write, is_verbose: bool) -> io::Result<()> {
    if report.is_graded() {
        return write_grades(report, out, is_verbose);
    }
    for author in &report.authors {
        for (test, finding) in report.tests.iter().zip(&author.findings) {
            match finding.verdict {
                Verdict::Ok if is_verbose => writeln!(out, "ok: {}", printable(test))?,
                Verdict::Ok => {}
                _ => write_finding(out, "", finding)?,
            }
        }
        writeln!(out, "{}", author.summary())?;
    }
    Ok(())
}

pub(super) fn write_finding(
    out: &mut impl Write,
    label: &str,
    finding: &Finding,
) -> io::Result<()> {
    writeln!(out, "{label}{}: {finding}", finding.verdict.name())?;
    if let Some(evidence) = &finding.evidence {
        writeln!(out, "  {evidence}")?;
    }
    for line in finding.shown_dialogue() {
        writeln!(out, "  | {line}")?;
    }
    // A single line is in the message already.
    let has_words = matches!(finding.verdict, Verdict::RuntimeError | Verdict::CompileError);
    if has_words && finding.stderr_tail.len() > 1 {
        let speaker = if finding.dialogue.is_empty() { "" } else { "stderr:  " };
        for line in &finding.stderr_tail {
            writeln!(out, "  | {speaker}{line}")?;
        }
    }
    Ok(())
}

fn write_grades(report: &Report, out: &mut impl Write, is_verbose: bool) -> io::Result<()> {
    let has_runs = report.has_runs();
    let usage_names = if has_runs { &Usage::HEADINGS[..] } else { &[] };
    let subtask_names = report.subtasks.iter().map(|subtask| subtask.name.as_str());
    let names =
        ["submission", "score"].into_iter().chain(subtask_names).chain(usage_names.iter().copied());
    let mut rows: Vec<Vec<String>> =
        vec![names.chain(["first failure"]).map(str::to_owned).collect()];
    for (author, graded) in report.graded() {
        let mut row = vec![printable(&graded.name).into_owned(), graded.score.cell()];
        row.extend(graded.score.standings.iter().map(|standing| standing.cell()));
        if has_runs {
            row.extend(author.peak_usage().map(Usage::cells).unwrap_or_default());
        }
        if let Some((_, failure)) = report.first_failure(author) {
            row.push(failure);
        }
        rows.push(row);
    }
    write_table(out, &rows, |column| (1..rows[0].len() - 1).contains(&column))?;

    let mut details = Vec::new();
    if let Some(caveat) = report.setup.caveat() {
        writeln!(details, "{caveat}")?;
    }
    for (author, graded) in report.graded() {
        let failures = report
            .tests
            .iter()
            .zip(&author.findings)
            .filter(|(_, finding)| finding.verdict.is_fault());
        let shown = match is_verbose {
            true if !graded.is_unstartable => usize::MAX,
            false if graded.is_as_declared() == Some(true) => 0,
            _ => 1,
        };
        for (test, finding) in failures.take(shown) {
            let place = if graded.is_unstartable {
                String::new()
            } else {
                format!(" on {}", printable(test))
            };
            write_finding(&mut details, &format!("{}{place}: ", printable(&graded.name)), finding)?;
        }
        if let Some(failure) = &graded.smallest_failure {
            let (name, failure) = (printable(&graded.name), failure.to_text());
            writeln!(details, "{name} on the smallest input found: {failure}\n")?;
        }
    }
    for error in report.authors.iter().filter_map(|author| report.grader_error(author)) {
        writeln!(details, "{error}")?;
    }
    for finding in &report.faults {
        let label = match finding.verdict.blame() {
            Some(Blame::Service) => "the service's fault: ",
            Some(Blame::Grader) => "not judged: ",
            _ => "the jury's fault: ",
        };
        write_finding(&mut details, label, finding)?;
    }
    for line in report.declarations() {
        writeln!(details, "{line}")?;
    }
    if !details.is_empty() {
        writeln!(out)?;
    }
    let end = details.len() - usize::from(details.ends_with(b"\n\n"));
    out.write_all(&details[..end])
}
