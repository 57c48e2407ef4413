//! The results of `check` and `grade`, in five formats.

mod html;
mod junit;
mod records;
mod table;
mod text;

use std::io::{self, Write};

pub use self::records::{csv_cell, csv_line};
pub(crate) use self::table::write_table;
use crate::contest::Subtask;
use crate::finding::Usage;
use crate::{Exit, Finding, Verdict, rows};

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One of the formats that every command has.
    Rows(rows::Format),
    /// JUnit XML, for CI systems.
    Junit,
    /// One self-contained page.
    Html,
}

/// Findings on every test, for the jury's answers or for each submission.
#[derive(Default)]
pub struct Report {
    pub(crate) tests: Vec<String>,
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) subtasks: &'static [Subtask],
    /// Faults of the test set that grading came across.
    pub(crate) jury: Vec<Finding>,
    /// Weak spots of the test set.
    pub warnings: Vec<String>,
    /// The first test that was not judged, after Ctrl-C.
    pub stopped_at: Option<String>,
}

/// One finding for each test.
pub(crate) struct Sheet {
    pub(crate) findings: Vec<Finding>,
    /// Absent if the sheet is about the jury's answers.
    pub(crate) graded: Option<Graded>,
}

pub(crate) struct Graded {
    name: String,
    score: u32,
    standings: Vec<Standing>,
}

/// How a submission did in one subtask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Passed,
    Failed,
    Untested,
}

impl Standing {
    fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Untested => "untested",
        }
    }

    fn points(self, subtask: &Subtask) -> u32 {
        if self == Self::Passed { subtask.points } else { 0 }
    }

    fn cell(self, subtask: &Subtask) -> String {
        if self == Self::Untested {
            self.name().to_owned()
        } else {
            self.points(subtask).to_string()
        }
    }
}

impl Graded {
    pub(crate) fn new(name: String, subtasks: &[Subtask], standings: Vec<Standing>) -> Self {
        let score = standings
            .iter()
            .zip(subtasks)
            .map(|(standing, subtask)| standing.points(subtask))
            .sum();
        Self { name, score, standings }
    }
}

impl Sheet {
    fn name(&self) -> Option<&str> {
        self.graded.as_ref().map(|graded| graded.name.as_str())
    }

    fn count(&self, is_counted: impl Fn(Verdict) -> bool) -> usize {
        self.findings.iter().filter(|finding| is_counted(finding.verdict)).count()
    }

    /// As in `5 tests: 4 ok, 1 wrong`.
    fn summary(&self) -> String {
        let counts =
            Verdict::ALL.map(|verdict| (self.count(|other| other == verdict), verdict.name()));
        let parts: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, name)| format!("{count} {name}"))
            .collect();
        match self.findings.len() {
            0 => "0 tests".to_owned(),
            1 => format!("1 test: {}", parts[0]),
            tests => format!("{tests} tests: {}", parts.join(", ")),
        }
    }

    fn first_failure(&self) -> Option<(usize, &Finding)> {
        self.findings.iter().enumerate().find(|(_, finding)| finding.verdict.is_fault())
    }

    /// The longest time and the most memory of any run.
    fn peak_usage(&self) -> Option<Usage> {
        let usages = self.findings.iter().filter_map(|finding| finding.usage);
        usages.reduce(|a, b| Usage { time: a.time.max(b.time), memory: a.memory.max(b.memory) })
    }
}

impl Usage {
    fn cells(self) -> [String; 2] {
        [format!("{:.2} s", self.time.as_secs_f64()), bytesize::ByteSize(self.memory).to_string()]
    }
}

impl Report {
    /// Writes the report. In text, `is_verbose` lists the tests that pass too.
    pub fn write(&self, out: &mut impl Write, format: Format, is_verbose: bool) -> io::Result<()> {
        match format {
            Format::Rows(rows::Format::Text) => text::write(self, out, is_verbose),
            Format::Rows(rows::Format::Jsonl) => records::write_jsonl(self, out),
            Format::Rows(rows::Format::Csv) => records::write_csv(self, out),
            Format::Junit => out.write_all(junit::render(self).as_bytes()),
            Format::Html => out.write_all(html::render(self).as_bytes()),
        }
    }

    /// The exit status that the findings call for.
    pub fn exit(&self) -> Exit {
        let of_sheet = |sheet: &Sheet| match sheet.graded {
            Some(_) => sheet.first_failure().map(|_| Exit::Wrong),
            None => sheet.findings.iter().map(Finding::exit).max(),
        };
        let all =
            self.sheets.iter().filter_map(of_sheet).chain(self.jury.iter().map(Finding::exit));
        all.chain(self.stopped_at.as_ref().map(|_| Exit::Interrupted)).max().unwrap_or_default()
    }

    fn graded(&self) -> impl Iterator<Item = (&Sheet, &Graded)> {
        self.sheets.iter().filter_map(|sheet| Some((sheet, sheet.graded.as_ref()?)))
    }

    fn is_graded(&self) -> bool {
        self.graded().next().is_some()
    }

    fn has_runs(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.peak_usage().is_some())
    }
}
