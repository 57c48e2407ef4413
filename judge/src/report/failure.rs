//! The parts in which a smallest failing input is shown, in text and on a page.

use super::excerpt;
use crate::stress::Failure;

impl Failure {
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

    pub(super) fn to_text(&self) -> String {
        let mut text = vec![format!("{}: {}", self.finding.verdict.name(), self.finding)];
        for (label, lines) in self.parts() {
            text.push(format!("{label}:"));
            text.extend(lines.iter().map(|line| format!("  {line}").trim_end().to_owned()));
        }
        text.extend(self.caveats());
        text.join("\n")
    }
}
