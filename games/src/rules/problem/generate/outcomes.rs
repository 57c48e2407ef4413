//! Counts the kinds of answer, so that tests do not all have the same.

use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub(super) struct AnswerTally {
    counts: BTreeMap<String, u64>,
    total: u64,
    commonest: (u64, String),
}

/// The last word, which tells `Case #1: Yes` from `Case #2: No`.
fn outcome_of(answer: &str) -> &str {
    let word = answer.split_whitespace().next_back().unwrap_or_default();
    &word[..word.floor_char_boundary(32)]
}

impl AnswerTally {
    pub(super) fn total(&self) -> u64 {
        self.total
    }

    pub(super) fn count(&mut self, answer: &str) {
        self.add(outcome_of(answer), 1);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (outcome, &count) in &other.counts {
            self.add(outcome, count);
        }
    }

    fn add(&mut self, outcome: &str, more: u64) {
        let count = self.counts.entry(outcome.to_owned()).or_default();
        (*count, self.total) = (*count + more, self.total + more);
        if *count > self.commonest.0 {
            self.commonest = (*count, outcome.to_owned());
        }
    }

    /// Whether most answers so far are like this one.
    pub(super) fn is_usual(&self, answer: &str) -> bool {
        2 * self.commonest.0 > self.total && self.commonest.1 == outcome_of(answer)
    }

    /// The outcome that a program could always print and be right nine times in ten, with its percentage.
    pub(super) fn dominant(&self) -> Option<(&str, u64)> {
        let percent = (100 * self.commonest.0).checked_div(self.total)?;
        if percent >= 90 { Some((&self.commonest.1, percent)) } else { None }
    }
}
