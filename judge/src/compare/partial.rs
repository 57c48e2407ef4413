//! Compares an answer file with the solved cases of a test whose other cases are over a limit.
//!
//! All answers of a built-in game have the same number of tokens, so each has a known place. An
//! answer of a rules file may have any number, so only the cases before the first unsolved one and
//! after the last have a known place: at the start of the file, and at its end.

use std::io::{self, Read};
use std::ops::ControlFlow;

use perfectplay_problem::GameId;
use perfectplay_problem::text::{Dialect, Location, Tokens};

use super::output::{is_right, mismatch};
use crate::files::Recorder;
use crate::solving::PartialTruth;
use crate::{File, Finding, Verdict};

/// The finding on a wrong answer if there is one, and otherwise `over_limit`. Either says how many
/// cases agree.
pub(crate) fn compare_solved(
    partial: &PartialTruth,
    answer: &File,
    over_limit: Finding,
) -> Finding {
    if partial.unsolved.len() as u64 == partial.truth.cases {
        return over_limit;
    }
    let (agreed, compared, wrong) = match tally(partial, answer) {
        Ok(tally) => tally,
        Err(error) => return Finding::of_output(error, answer.name()),
    };
    let (first, others) = (partial.unsolved[0], partial.truth.cases - 1);
    let mut finding = wrong.map_or(over_limit, |wrong| wrong.in_file(answer.name()));
    finding.message += &format!(
        "; case {first} is over a limit; other cases: {agreed} right, {} wrong, {} not compared",
        compared - agreed,
        others - compared,
    );
    finding
}

/// How many cases agree, how many were compared, and what is wrong.
fn tally(
    PartialTruth { truth, unsolved }: &PartialTruth,
    answer: &File,
) -> io::Result<(u64, u64, Option<Finding>)> {
    let (first, last) = (unsolved[0], unsolved[unsolved.len() - 1]);
    let is_rules = truth.game == GameId::Rules;
    let width = |answer: &str| answer.split_terminator(' ').count();
    let (mut placed, mut widest) = (0, 0);
    truth.for_each_answer(|case, expected| {
        widest = widest.max(width(expected.text));
        placed += if (first..=last).contains(&case) { 0 } else { width(expected.text) };
        Ok(ControlFlow::Continue(()))
    })?;
    // The file is read twice, and it may be a pipe.
    let answer = answer.recorded_by(&Recorder::default());
    let total = answer.read(|source| {
        let mut tokens = Tokens::new(source, Dialect::Output);
        let mut total = 0_usize;
        while tokens.next_token(usize::MAX / 2)?.is_some() {
            total += 1;
        }
        io::Result::Ok(total)
    })??;

    let (mut agreed, mut compared, mut wrong, mut wrong_at_end) = (0, 0, None, None);
    answer.read(|source| {
        let (mut tokens, mut unsolved) =
            (Tokens::new(source, Dialect::Output), unsolved.iter().peekable());
        truth.for_each_answer(|case, expected| {
            if is_rules && case == last {
                let Some(between) = total.checked_sub(placed) else {
                    return Ok(ControlFlow::Break(()));
                };
                take(&mut tokens, between)?;
            } else if !is_rules && unsolved.next_if_eq(&&case).is_some() {
                take(&mut tokens, widest)?;
            } else if !is_rules || !(first..=last).contains(&case) {
                let (location, found) = take(&mut tokens, width(expected.text))?;
                compared += 1;
                if is_right(&expected, &found) {
                    agreed += 1;
                } else if is_rules && case > last {
                    // Counted from the end, an answer of a wrong length shifts those before it.
                    wrong_at_end = Some(mismatch(truth, case, location, &expected, &found));
                } else if wrong.is_none() {
                    wrong = Some(mismatch(truth, case, location, &expected, &found));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    })??;
    // Reading may have stopped at the last case, so the input may have more.
    let is_too_long = !is_rules && last < truth.cases && total > widest * truth.cases as usize;
    let wrong_length = (total < placed)
        .then_some("the file is too short for the solved cases")
        .or(is_too_long.then_some("extra output after the last answer"))
        .map(|message| Finding::new(Verdict::Wrong, message));
    Ok((agreed, compared, wrong.or(wrong_at_end).or(wrong_length)))
}

/// Where the next `count` tokens start, and those of them that are there.
fn take(tokens: &mut Tokens<impl Read>, count: usize) -> io::Result<(Location, String)> {
    let (mut start, mut text) = (None, String::new());
    for _ in 0..count {
        let Some(token) = tokens.next_token(usize::MAX / 2)? else { break };
        start.get_or_insert(token.location);
        text.extend([if text.is_empty() { "" } else { " " }, token.text]);
    }
    Ok((start.unwrap_or(tokens.location()), text))
}
