//! Compares an output with the truth, token by token.

use std::io::{self, Read};
use std::ops::ControlFlow;

use perfectplay_games::built_in_problem;
use perfectplay_problem::text::{Dialect, InputError, Location, Tokens, cut_short, shorten};
use perfectplay_problem::{GameId, Objection};

use super::case::{CaseEnd, CaseReader, SLACK, is_same_in_any_case};
use crate::solving::{RightAnswer, Truth};
use crate::{File, Finding, Test, Verdict};

/// The most that is shown of a checker's or a validator's message.
pub(crate) const MESSAGE_CHARS: usize = 300;

/// The verdict on a test's answer file, if it has one. That of an interactive test is never judged.
pub(crate) fn compare_answer_file(truth: &Truth, test: &Test) -> Option<Finding> {
    let answer = test.answer.as_ref().filter(|_| !truth.is_interactive())?;
    Some(compare_file(truth, answer))
}

/// The verdict on a file.
pub(crate) fn compare_file(truth: &Truth, output: &File) -> Finding {
    match output.read(|output| compare(truth, output)).flatten() {
        Ok(finding) => finding.in_file(output.name()),
        Err(error) => Finding::of_output(error, output.name()),
    }
}

/// The verdict on an output: its first wrong case, and how many follow.
pub(crate) fn compare(truth: &Truth, mut output: impl Read) -> io::Result<Finding> {
    match &truth.refereed {
        None => compare_tokens(truth, output),
        Some(referee) if referee.is_interactive() => Err(io::Error::other(
            "the problem is interactive, so only a running program can be judged",
        )),
        Some(checker) => match checker.judge(&mut output, &mut io::sink()) {
            Ok(Some(objection)) => rejection(truth, objection),
            judged => finding_of(judged),
        },
    }
}

/// What a referee has decided.
pub(crate) fn finding_of(judged: Result<Option<Objection>, InputError>) -> io::Result<Finding> {
    match judged {
        Ok(None) => Ok(Finding::default()),
        Ok(Some(Objection { case, location, message, found, better_move })) => Ok(Finding {
            location: Some(location),
            case: Some(case),
            found: found.map(|found| shorten(&found, "").into()),
            evidence: better_move.map(Into::into),
            ..Finding::new(Verdict::Wrong, cut_short(&message, MESSAGE_CHARS))
        }),
        Err(error) if error.code.is_unreadable() => Err(io::Error::other(error.message)),
        Err(error) => Ok(Finding::new(Verdict::of_error(error.code), error.message)),
    }
}

/// A checker's objection, with the words that it has read and a right output.
fn rejection(truth: &Truth, objection: Objection) -> io::Result<Finding> {
    let Some(found) = &objection.found else { return finding_of(Ok(Some(objection))) };
    let mut right = String::new();
    truth.for_each_answer(|case, answer| {
        answer.text.clone_into(&mut right);
        Ok(if case < objection.case { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let words = right.split(' ').zip(found.split(' '));
    let common = words.take_while(|(ours, theirs)| is_same_in_any_case(ours, theirs)).count();
    let (right, found) = around_word(&right, found, common);
    let (right, found) = (shorten(&right, &found), shorten(&found, &right));
    let mut finding = finding_of(Ok(Some(objection)))?;
    let read =
        if found.is_empty() { String::new() } else { format!("the output has `{found}`, and ") };
    finding.message += &format!("; {read}a right one is `{right}`");
    Ok(Finding { expected: Some(right.into()), found: Some(found.into()), ..finding })
}

fn compare_tokens(truth: &Truth, output: impl Read) -> io::Result<Finding> {
    let mut tokens = Tokens::new(output, Dialect::Output);
    let (mut found, mut last_expected) = (String::new(), String::new());
    let (mut first_wrong, mut later_wrong) = (None, 0);
    truth.for_each_answer(|case, expected| {
        let mut reader = CaseReader::new(&mut tokens, &mut found);
        let nearest = reader.read(&expected)?;
        let (location, end) = reader.finish();
        let expected = match &nearest {
            Some((text, alternatives)) => RightAnswer { text, alternatives },
            None => expected,
        };
        if is_right(&expected, &found) {
            if case == truth.cases {
                expected.text.clone_into(&mut last_expected);
            }
            return Ok(ControlFlow::Continue(()));
        }
        match first_wrong {
            None => first_wrong = Some(mismatch(truth, case, location, &expected, &found)),
            Some(_) => later_wrong += 1,
        }
        Ok(match end {
            CaseEnd::Complete => ControlFlow::Continue(()),
            CaseEnd::Ended => {
                later_wrong += truth.cases - case;
                ControlFlow::Break(())
            }
            CaseEnd::Lost => ControlFlow::Break(()),
        })
    })?;
    if let Some(mut finding) = first_wrong {
        if later_wrong > 0 {
            let cases = if later_wrong == 1 { "case is" } else { "cases are" };
            finding.message += &format!(" ({later_wrong} later {cases} wrong too)");
        }
        return Ok(finding);
    }
    let Some(extra) = tokens.next_token(SLACK)? else { return Ok(Finding::default()) };
    let shown = shorten(extra.text, "");
    let (expected, found) = around_word(&last_expected, &found, last_expected.split(' ').count());
    Ok(Finding {
        location: Some(extra.location),
        case: Some(truth.cases),
        expected: Some(shorten(&expected, "").into()),
        found: Some(format!("{} {shown}", shorten(&found, "")).into()),
        ..Finding::new(Verdict::Wrong, format!("extra output after the last answer: `{shown}`"))
    })
}

pub(super) fn is_right(expected: &RightAnswer, found: &str) -> bool {
    is_same_in_any_case(expected.text, found)
        || !expected.alternatives.tolerances.is_empty()
            && first_wrong_word(expected, found).is_none()
}

/// The index of the first word of `found` that is wrong or missing.
fn first_wrong_word(expected: &RightAnswer, found: &str) -> Option<usize> {
    let (mut found, mut tolerances) =
        (found.split(' '), expected.alternatives.tolerances.iter().peekable());
    expected.text.split(' ').enumerate().position(|(index, ours)| {
        let tolerance = tolerances.next_if(|tolerance| tolerance.word as usize == index);
        !found.next().is_some_and(|theirs| {
            is_same_in_any_case(ours, theirs)
                || tolerance.is_some_and(|tolerance| tolerance.allows(theirs))
        })
    })
}

/// Cuts two answers of many tokens down to those near the word with the index `common`.
fn around_word(expected: &str, found: &str, common: usize) -> (String, String) {
    const SHOWN: usize = 8;
    let skipped =
        if expected.split(' ').nth(SHOWN).is_some() { common.saturating_sub(SHOWN / 2) } else { 0 };
    let cut = |answer: &str| {
        let mut tokens = answer.split(' ').skip(skipped);
        let shown = tokens.by_ref().take(SHOWN).collect::<Vec<_>>().join(" ");
        let before = if skipped > 0 { "… " } else { "" };
        format!("{before}{shown}{}", if tokens.next().is_some() { " …" } else { "" })
    };
    (cut(expected), cut(found))
}

pub(super) fn mismatch(
    truth: &Truth,
    case: u64,
    location: Location,
    right: &RightAnswer,
    found: &str,
) -> Finding {
    let (expected, wrong_word) = (right.text, first_wrong_word(right, found).unwrap_or(0));
    let (near_expected, near_found) = around_word(expected, found, wrong_word);
    let shown_expected = shorten(&near_expected, &near_found);
    let shown_found = shorten(&near_found, &near_expected);
    let is_short = expected.strip_prefix(found).is_some_and(|rest| rest.starts_with(' '));
    let instead = match found {
        "" if case == 1 => "but the output is empty".to_owned(),
        "" => format!("but the output ends after {} of {} answers", case - 1, truth.cases),
        _ if is_short => format!("found only `{shown_found}`: the rest is missing"),
        _ => format!("found `{shown_found}`"),
    };
    let tolerance = right
        .alternatives
        .tolerances
        .iter()
        .find(|tolerance| tolerance.word as usize == wrong_word);
    let decimals = tolerance
        .filter(|_| !found.is_empty() && !is_short)
        .and_then(|_| expected.split(' ').nth(wrong_word)?.split_once('.'))
        .map(|(_, decimals)| decimals.len());
    let cause = decimals
        .map(|decimals| format!("the absolute or the relative error may be at most 1e-{decimals}"))
        .or_else(|| likely_cause(truth.game, expected, found))
        .map(|cause| format!("; {cause}"))
        .unwrap_or_default();
    let example = if right.alternatives.choices.is_empty() { "" } else { ", for example," };
    Finding {
        location: Some(location),
        case: Some(case),
        message: format!("expected{example} `{shown_expected}`, {instead}{cause}"),
        expected: Some(shown_expected.into()),
        found: Some(shown_found.into()),
        ..Finding::new(Verdict::Wrong, "")
    }
}

fn likely_cause(game: GameId, expected: &str, found: &str) -> Option<String> {
    let values = found.split([' ', ',', ';']).filter(|value| !value.is_empty());
    if found.contains([',', ';']) && values.eq(expected.split(' ')) {
        return Some("only white space may separate values".to_owned());
    }
    built_in_problem(game)?.likely_cause(expected, found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(output: &str) -> Finding {
        compare(&Truth::imagined("a b\nc d\ne f\n"), output.as_bytes()).unwrap()
    }

    #[test]
    fn neither_white_space_nor_letter_case_matters() {
        for output in ["a b\nc d\ne f\n", "A B c D e f", "\u{feff}\r\na\tb\r\n\r\nc\nd  e f \n\n"] {
            assert_eq!(judged(output).verdict, Verdict::Ok, "{output:?}");
        }
        assert_eq!(
            compare(&Truth::imagined("Först\n"), "FÖRST".as_bytes()).unwrap().verdict,
            Verdict::Ok
        );
    }

    #[test]
    fn the_first_wrong_case_is_shown_and_the_later_ones_are_counted() {
        for (output, shown) in [
            ("a b\nc x\ne f", "line 2: case 2: expected `c d`, found `c x`"),
            (
                "a x\nc d\nx f",
                "line 1: case 1: expected `a b`, found `a x` (1 later case is wrong too)",
            ),
            (
                "",
                "line 1: case 1: expected `a b`, but the output is empty (2 later cases are wrong too)",
            ),
            (
                "a b c d\n",
                "line 2: case 3: expected `e f`, but the output ends after 2 of 3 answers",
            ),
            ("a b c d\ne", "line 2: case 3: expected `e f`, found only `e`: the rest is missing"),
            ("a b c d e f\n\ng", "line 3: case 3: extra output after the last answer: `g`"),
        ] {
            let finding = judged(output);
            assert_eq!((finding.verdict, finding.to_string().as_str()), (Verdict::Wrong, shown));
        }
    }

    #[test]
    fn separators_that_judges_do_not_take_are_named_or_made_visible() {
        assert!(judged("a b c d e,f").message.ends_with("only white space may separate values"));
        assert_eq!(judged("a b c d e\u{a0}f").found.as_deref(), Some(r"e\u{a0}f"));
    }

    #[test]
    fn a_long_answer_is_shown_around_its_first_wrong_token() {
        let numbers = |wrong| {
            (1..=99).map(|n| format!("{} ", if n == wrong { 0 } else { n })).collect::<String>()
        };
        let truth = Truth::imagined(&format!("{}\n", numbers(0).trim_end()));
        let finding = compare(&truth, numbers(50).as_bytes()).unwrap();
        assert_eq!(
            finding.message,
            "expected `… 46 47 48 49 50 51 52 53 …`, found `… 46 47 48 49 0 51 52 53 …`"
        );
    }

    #[test]
    fn an_endless_token_is_wrong_without_being_read_to_its_end() {
        let finding = compare(&Truth::imagined("a\nb\n"), io::repeat(b'a')).unwrap();
        assert_eq!(finding.found, Some(("a".repeat(32) + "…").into()));
        assert!(!finding.message.contains("later"));
    }
}
