//! The result of `stress`, as text and as records.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use perfectplay_problem::text::{counted, printable};
use perfectplay_problem::{Problem, Sample};
use serde::Serialize;
use serde_json::{Map, Value};

use super::text::write_finding;
use super::{FailingInput, ReportRecord};
use crate::Finding;

/// What a stress test has found.
#[derive(Default)]
pub struct StressReport {
    pub(crate) submission: String,
    pub(crate) problem: Option<Arc<dyn Problem>>,
    pub(crate) seed: u64,
    /// What passed before the first failure.
    pub(crate) coverage: PassedInputs,
    pub(crate) search_time: Duration,
    pub(crate) compile_error: Option<Finding>,
    pub(crate) failure: Option<FailingInput>,
    /// Where the failing input was saved.
    pub(crate) saved: Option<String>,
    /// What has ended it early, and is not the program's fault.
    pub fault: Option<Finding>,
    /// Whether the user has ended it early.
    pub is_interrupted: bool,
    /// What does not change the exit status.
    pub warnings: Vec<String>,
}

/// The names are released, and docs/setting.md describes them.
#[derive(Serialize)]
struct StressSummary<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    submission: &'a str,
    game: Option<&'a str>,
    seed: u64,
    failed: bool,
    inputs: usize,
    cases: usize,
    largest: Map<String, Value>,
    largest_bytes: usize,
    seconds: f64,
    saved: Option<&'a str>,
    message: String,
}

impl StressReport {
    /// Whether the program is at fault.
    pub fn has_failure(&self) -> bool {
        self.failure.is_some() || self.compile_error.is_some()
    }

    /// Whether there is anything to say of the program.
    pub fn has_result(&self) -> bool {
        self.has_failure() || (self.coverage.inputs > 0 && self.fault.is_none())
    }

    /// Writes it for a terminal.
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        if let Some(error) = &self.compile_error {
            return write_finding(out, "", error);
        }
        if let Some(failure) = &self.failure {
            writeln!(out, "{}", failure.to_text())?;
        }
        writeln!(out, "{}", self.summary())?;
        match &self.saved {
            Some(path) => writeln!(out, "Saved as {}, with its answer.", printable(path)),
            None => Ok(()),
        }
    }

    /// The record of its failure, if it has one.
    pub fn failure_record(&self) -> Option<ReportRecord<'_>> {
        match (&self.failure, &self.compile_error) {
            (Some(failure), _) => Some(ReportRecord::of_failure(&self.submission, failure)),
            (None, error) => {
                Some(ReportRecord::of_finding("failure", error.as_ref()?).by(&self.submission))
            }
        }
    }

    /// The record that ends the output.
    pub fn summary_record(&self) -> impl Serialize {
        let PassedInputs { inputs, cases, most_bytes, ref sizes, .. } = self.coverage;
        StressSummary {
            kind: "summary",
            submission: &self.submission,
            game: self.problem.as_ref().map(|problem| problem.name()),
            seed: self.seed,
            failed: self.has_failure(),
            inputs,
            cases,
            largest: sizes.iter().map(|(name, size)| (name.clone(), Value::from(*size))).collect(),
            largest_bytes: most_bytes,
            seconds: self.search_time.as_secs_f64(),
            saved: self.saved.as_deref(),
            message: self.summary(),
        }
    }

    fn summary(&self) -> String {
        let PassedInputs { inputs, cases, most_bytes, ref sizes, is_exhausted } = self.coverage;
        let game = printable(self.problem.as_ref().map_or("", |problem| problem.name()));
        let source = format!("{game} (--seed {})", self.seed);
        let passed = format!("{} of {source}", counted(inputs, "input"));
        if self.compile_error.is_some() {
            return "The source does not compile.".to_owned();
        }
        if let Some(failure) = &self.failure {
            let end =
                if failure.is_smallest { " No smaller input that was tried fails." } else { "" };
            return match inputs {
                0 => format!("The program failed on the first input of {source}.{end}"),
                _ => format!("The program passed {passed} before it failed.{end}"),
            };
        }
        let sizes = Vec::from_iter(sizes.iter().map(|(name, size)| format!("{size} for {name}")));
        let sizes = if sizes.is_empty() {
            String::new()
        } else {
            format!(" The greatest values were {}.", sizes.join(", "))
        };
        format!(
            "No failure on {passed}, with {} in all.{}\nThe largest input had {}.{sizes}",
            counted(cases, "case"),
            if is_exhausted { " The draws give no further input." } else { "" },
            ByteSize(most_bytes as u64),
        )
    }
}

/// The inputs that a program has passed.
#[derive(Default)]
pub(crate) struct PassedInputs {
    pub(crate) inputs: usize,
    pub(crate) cases: usize,
    pub(crate) most_bytes: usize,
    /// The greatest size of each thing that the problem bounds.
    pub(crate) sizes: Vec<(String, u64)>,
    /// Whether the draws had stopped giving new inputs.
    pub(crate) is_exhausted: bool,
}

impl PassedInputs {
    pub(crate) fn add(&mut self, sample: &Sample) {
        self.inputs += 1;
        self.cases += sample.positions.len();
        self.most_bytes = self.most_bytes.max(sample.text.len());
        for (name, size) in &sample.sizes {
            match self.sizes.iter_mut().find(|known| known.0 == *name) {
                Some(known) => known.1 = known.1.max(*size),
                None => self.sizes.push((name.clone(), *size)),
            }
        }
    }
}
