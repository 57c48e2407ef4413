//! Finds out whether one tolerance for all numbers accepts just the outputs that the rules do.
//! A judge can then compare with the answer files, and need not solve anything.

use std::io;
use std::ops::ControlFlow;

use perfectplay_problem::Tolerance;

use super::checked::CheckedTest;
use crate::solving::Truth;

/// Judges compare doubles, which have about 16 digits.
const MOST_DIGITS: usize = 12;
/// Answer files get so many more digits than the tolerance has, since judges measure from them.
const SPARE_DIGITS: usize = 4;

/// The `d` of such a tolerance 10^-d, if there is one. The answers are then written more precisely.
pub(super) fn share_tolerance(tests: &mut [CheckedTest]) -> Option<usize> {
    let mut digits = None;
    let answers = tests.iter().map(|test| precise_answer(&test.truth, &mut digits));
    let answers = answers.collect::<Option<Vec<_>>>()?;
    digits?;
    tests.iter_mut().zip(answers).for_each(|(test, answer)| test.answer = answer.into_bytes());
    digits
}

/// Nothing if it has a number that must be exact, or a tolerance of other `digits` than the earlier ones.
fn precise_answer(truth: &Truth, digits: &mut Option<usize>) -> Option<String> {
    let mut precise = Vec::new();
    let visited = truth.for_each_answer(|_, answer| {
        let mut tolerances = answer.alternatives.tolerances.iter().peekable();
        for (index, word) in (0..).zip(answer.text.split_ascii_whitespace()) {
            precise.push(match tolerances.next_if(|tolerance| tolerance.word == index) {
                Some(tolerance) => middle_of(tolerance, digits),
                // C's `scanf` reads hexadecimal numbers too.
                None => (word.parse::<f64>().is_err() && !word.to_lowercase().contains("0x"))
                    .then(|| word.to_owned()),
            });
        }
        Ok(ControlFlow::Continue(()))
    });
    let (text, mut words) =
        (visited.and_then(|()| io::read_to_string(truth.text())).ok()?, precise.into_iter());
    let line = |line: &str| {
        let own = words.by_ref().take(line.split_ascii_whitespace().count());
        Some(own.collect::<Option<Vec<_>>>()?.join(" ") + "\n")
    };
    text.lines().map(line).collect()
}

/// The middle of a tolerance is the exact value.
fn middle_of(tolerance: &Tolerance, digits: &mut Option<usize>) -> Option<String> {
    let (least, most): (f64, f64) = (tolerance.least.parse().ok()?, tolerance.most.parse().ok()?);
    let middle = least.midpoint(most);
    let own = -((most - middle) / middle.abs().max(1.0)).log10().round() as usize;
    ((1..=MOST_DIGITS).contains(&own) && *digits.get_or_insert(own) == own)
        .then(|| format!("{middle:.*}", own + SPARE_DIGITS))
}
