//! An input on which a program fails, and the parts in which it is shown.

use std::io;

use perfectplay_problem::Sample;

use super::excerpt;
use crate::Finding;
use crate::solving::Truth;

#[derive(Clone)]
pub(crate) struct FailingInput {
    pub(crate) sample: Sample,
    /// The whole right output.
    pub(crate) expected: String,
    pub(crate) finding: Finding,
    /// Why that output is right, in the game's terms.
    pub(crate) reason: Option<String>,
    /// Whether every smaller input that shrinking knows of was tried, and passed.
    pub(crate) is_smallest: bool,
    /// How often the program was run on it, and how often it failed.
    pub(crate) runs: u32,
    pub(crate) failures: u32,
}

impl FailingInput {
    pub(crate) fn new(sample: Sample, truth: &Truth, finding: Finding) -> io::Result<Self> {
        let expected = io::read_to_string(truth.text())?;
        Ok(Self {
            sample,
            expected,
            finding,
            reason: None,
            is_smallest: false,
            runs: 1,
            failures: 1,
        })
    }

    /// Each part's label and lines.
    pub(super) fn parts(&self) -> Vec<(&'static str, Vec<String>)> {
        let mut found = excerpt(self.finding.output.as_bytes());
        if found.is_empty() {
            found.push("(nothing)".to_owned());
        }
        let reason = self.reason.iter().flat_map(|reason| reason.lines()).map(str::to_owned);
        let mut parts = vec![
            ("input", excerpt(&self.sample.text)),
            ("expected", excerpt(self.expected.as_bytes())),
            ("found", found),
            ("standard error", self.finding.stderr_tail.clone()),
            ("why", reason.collect()),
        ];
        if !self.finding.dialogue.is_empty() {
            parts.splice(1..3, [("dialogue", self.finding.shown_dialogue())]);
        }
        parts.retain(|(_, lines)| !lines.is_empty());
        parts
    }

    /// What a reader might wrongly take for granted.
    pub(super) fn caveats(&self) -> Vec<String> {
        let Self { runs, failures, .. } = *self;
        let mut caveats = Vec::new();
        if failures < runs {
            caveats.push(format!(
                "The program fails only now and then: in {failures} of {runs} runs on this input."
            ));
        }
        if !self.is_smallest {
            caveats.push("Shrinking was cut short, so a smaller input may fail too.".to_owned());
        }
        caveats
    }

    pub(crate) fn to_text(&self) -> String {
        let mut text = vec![format!("{}: {}", self.finding.verdict.name(), self.finding)];
        for (label, lines) in self.parts() {
            text.push(format!("{label}:"));
            text.extend(lines.iter().map(|line| format!("  {line}").trim_end().to_owned()));
        }
        text.extend(self.caveats());
        text.join("\n")
    }
}
