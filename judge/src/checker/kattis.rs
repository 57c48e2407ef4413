//! The flags of Kattis's default output validator, which change how an output is compared with the
//! jury's answer file.

use std::io::{self, BufReader, Read};
use std::path::PathBuf;

use perfectplay_solver::text::{Dialect, Location, Tokens, shorten};

use crate::files::text_of;
use crate::{File, Finding, Verdict};

/// How much longer than the right token a number may be written.
const SLACK: usize = 1_000;

#[derive(Default, PartialEq)]
pub(super) struct Flags {
    is_case_sensitive: bool,
    is_space_sensitive: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Flags {
    /// Other words are passed over: a package may give its validators any.
    pub(super) fn parse(words: &[PathBuf]) -> Result<Self, String> {
        let (mut flags, mut words) = (Self::default(), words.iter().map(text_of));
        while let Some(word) = words.next() {
            let mut tolerance = || match words.next().as_deref().and_then(finite) {
                Some(number) => Ok((number >= 0.0).then_some(number)),
                None => Err(format!("{word} needs a number")),
            };
            match word.as_str() {
                "case_sensitive" => flags.is_case_sensitive = true,
                "space_change_sensitive" => flags.is_space_sensitive = true,
                "float_absolute_tolerance" => flags.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => flags.relative_tolerance = tolerance()?,
                "float_tolerance" => {
                    flags.absolute_tolerance = tolerance()?;
                    flags.relative_tolerance = flags.absolute_tolerance;
                }
                _ => {}
            }
        }
        Ok(flags)
    }

    pub(super) fn are_default(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn have_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    /// Both files may be read twice.
    pub(super) fn compare(&self, answer: &File, output: &File) -> io::Result<Finding> {
        let finding = answer
            .read(|answer| output.read(|output| self.compare_tokens(answer, output)))???;
        if finding.verdict != Verdict::Ok || !self.is_space_sensitive {
            return Ok(finding);
        }
        if answer.read(spacing)?? == output.read(spacing)?? {
            return Ok(finding);
        }
        let cause = "the white space differs from the answer's (space_change_sensitive)";
        Ok(Finding::new(Verdict::Wrong, cause))
    }

    fn compare_tokens(&self, answer: &mut dyn Read, output: &mut dyn Read) -> io::Result<Finding> {
        let wrong = |location: Location, message: String| {
            Ok(Finding { location: Some(location), ..Finding::new(Verdict::Wrong, message) })
        };
        let mut answer = Tokens::new(answer, Dialect::Output);
        let mut output = Tokens::new(output, Dialect::Output);
        while let Some(expected) = answer.next_token(usize::MAX)? {
            let (expected, end) = (expected.text, output.location());
            match output.next_token(expected.len() + SLACK)? {
                Some(found) if !found.is_cut && self.accept(expected, found.text) => {}
                Some(found) => {
                    let shown = [shorten(expected, found.text), shorten(found.text, expected)];
                    return wrong(
                        found.location,
                        format!("expected `{}`, found `{}`", shown[0], shown[1]),
                    );
                }
                None => {
                    return wrong(
                        end,
                        format!("expected `{}`, but the output ends", shorten(expected, "")),
                    );
                }
            }
        }
        match output.next_token(SLACK)? {
            Some(extra) => {
                wrong(extra.location, format!("extra output: `{}`", shorten(extra.text, "")))
            }
            None => Ok(Finding::default()),
        }
    }

    fn accept(&self, expected: &str, found: &str) -> bool {
        match finite(expected) {
            Some(expected) if self.have_tolerance() => finite(found).is_some_and(|found| {
                let error = (found - expected).abs();
                self.absolute_tolerance.is_some_and(|most| error <= most)
                    || self.relative_tolerance.is_some_and(|most| error <= most * expected.abs())
            }),
            _ if self.is_case_sensitive => found == expected,
            _ => found.eq_ignore_ascii_case(expected),
        }
    }
}

/// The white space of a text, with one `x` for each token.
fn spacing(text: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut spacing = Vec::new();
    for byte in BufReader::new(text).bytes() {
        let byte = byte?;
        if byte.is_ascii() && char::from(byte).is_whitespace() {
            spacing.push(byte);
        } else if spacing.last() != Some(&b'x') {
            spacing.push(b'x');
        }
    }
    Ok(spacing)
}
