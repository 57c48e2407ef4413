//! Compares an output with the truth, token by token.

use std::io::{self, BufRead, Read};

use perfectplay_solver::Game;
use perfectplay_solver::text::{Dialect, Location, Tokens, shorten};

use crate::solving::Truth;
use crate::{File, Finding, Verdict};

/// How much longer than the right token a wrong one is read.
const SLACK: usize = 64;

/// The verdict on a file.
pub(crate) fn compare_file(truth: &Truth, output: &File) -> Finding {
    match output.read(|output| compare(truth, output)).flatten() {
        Ok(finding) => finding.in_file(output.name()),
        Err(error) => Finding::of_output(error, output.name()),
    }
}

/// The verdict on an output: its first wrong case, and how many follow.
pub(crate) fn compare(truth: &Truth, output: impl Read) -> io::Result<Finding> {
    let (mut lines, mut tokens) = (truth.text(), Tokens::new(output, Dialect::Output));
    let (mut expected, mut found) = (String::new(), String::new());
    let (mut first_wrong, mut later_wrong) = (None, 0);
    for case in 1..=truth.cases {
        expected.clear();
        lines.read_line(&mut expected)?;
        let expected = expected.trim_end();
        let (location, end) = read_case(&mut tokens, expected, &mut found)?;
        if found.eq_ignore_ascii_case(expected) {
            continue;
        }
        match first_wrong {
            None => first_wrong = Some(mismatch(truth, case, location, expected, &found)),
            Some(_) => later_wrong += 1,
        }
        match end {
            CaseEnd::Complete => {}
            CaseEnd::Ended => {
                later_wrong += truth.cases - case;
                break;
            }
            CaseEnd::Lost => break,
        }
    }
    if let Some(mut finding) = first_wrong {
        if later_wrong > 0 {
            let cases = if later_wrong == 1 { "case is" } else { "cases are" };
            finding.message += &format!(" ({later_wrong} later {cases} wrong too)");
        }
        return Ok(finding);
    }
    let Some(extra) = tokens.next_token(SLACK)? else { return Ok(Finding::default()) };
    let shown = shorten(extra.text, "");
    Ok(Finding {
        location: Some(extra.location),
        case: Some(truth.cases),
        expected: Some(shorten(expected.trim_end(), "")),
        found: Some(format!("{} {shown}", shorten(&found, ""))),
        ..Finding::new(Verdict::Wrong, format!("extra output after the last answer: `{shown}`"))
    })
}

/// How the reading of one case's tokens went.
enum CaseEnd {
    Complete,
    /// The output has no more tokens.
    Ended,
    /// A token was too long to read to its end, so nothing is known of the later cases.
    Lost,
}

/// Reads as many tokens as `expected` has into `found`, and returns where they start.
fn read_case(
    tokens: &mut Tokens<impl Read>,
    expected: &str,
    found: &mut String,
) -> io::Result<(Location, CaseEnd)> {
    found.clear();
    let mut start = None;
    for wanted in expected.split(' ') {
        let Some(token) = tokens.next_token(wanted.len() + SLACK)? else {
            return Ok((start.unwrap_or(tokens.location()), CaseEnd::Ended));
        };
        let start = *start.get_or_insert(token.location);
        found.extend([if found.is_empty() { "" } else { " " }, token.text]);
        if token.is_cut {
            found.push('…');
            return Ok((start, CaseEnd::Lost));
        }
    }
    Ok((start.unwrap_or(tokens.location()), CaseEnd::Complete))
}

fn mismatch(truth: &Truth, case: u64, location: Location, expected: &str, found: &str) -> Finding {
    let (shown_expected, shown_found) = (shorten(expected, found), shorten(found, expected));
    let is_short = expected.strip_prefix(found).is_some_and(|rest| rest.starts_with(' '));
    let instead = match found {
        "" if case == 1 => "but the output is empty".to_owned(),
        "" => format!("but the output ends after {} of {} answers", case - 1, truth.cases),
        _ if is_short => format!("found only `{shown_found}`: the rest is missing"),
        _ => format!("found `{shown_found}`"),
    };
    let cause = likely_cause(truth.game, expected, found)
        .map(|cause| format!("; {cause}"))
        .unwrap_or_default();
    Finding {
        location: Some(location),
        case: Some(case),
        message: format!("expected `{shown_expected}`, {instead}{cause}"),
        expected: Some(shown_expected),
        found: Some(shown_found),
        ..Finding::new(Verdict::Wrong, "")
    }
}

fn likely_cause(game: Game, expected: &str, found: &str) -> Option<String> {
    let values = found.split([' ', ',', ';']).filter(|value| !value.is_empty());
    if found.contains([',', ';']) && values.eq(expected.split(' ')) {
        return Some("only white space may separate values".to_owned());
    }
    game.likely_cause(expected, found)
}
