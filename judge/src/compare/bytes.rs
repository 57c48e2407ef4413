//! Compares an output with an answer as other judges do: byte for byte, with no decoding.

use std::io::{self, BufRead, BufReader, Read};

use perfectplay_problem::text::{Location, shorten};

use crate::{Finding, Verdict};

/// How much longer than the right token a number may be written. A double has up to 1,074 decimals.
pub(super) const NUMBER_SLACK: usize = 1_500;

/// Which differences in white space matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Spacing {
    #[default]
    Any,
    /// Each token must be on the same line as in the answer.
    Lines,
    Exact,
}

/// The default is that of Kattis, which ignores the case of ASCII letters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    is_case_sensitive: bool,
    spacing: Spacing,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

fn finite(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Comparison {
    pub(crate) fn case_sensitive(spacing: Spacing) -> Self {
        Self { is_case_sensitive: true, spacing, ..Self::default() }
    }

    /// Reads the flags of Kattis's default validator. Also returns the words that are none of them.
    pub(crate) fn of_flags(words: &[String]) -> Result<(Self, Vec<&str>), String> {
        let (mut flags, mut others, mut words) = (Self::default(), Vec::new(), words.iter());
        while let Some(word) = words.next() {
            let mut tolerance = || match words.next().and_then(|word| finite(word.as_bytes())) {
                Some(number) => Ok((number >= 0.0).then_some(number)),
                None => Err(format!("{word} needs a number")),
            };
            match word.as_str() {
                "case_sensitive" => flags.is_case_sensitive = true,
                "space_change_sensitive" => flags.spacing = Spacing::Exact,
                "float_absolute_tolerance" => flags.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => flags.relative_tolerance = tolerance()?,
                "float_tolerance" => {
                    flags.absolute_tolerance = tolerance()?;
                    flags.relative_tolerance = flags.absolute_tolerance;
                }
                other => others.push(other),
            }
        }
        Ok((flags, others))
    }

    /// For an output whose numbers have been judged already.
    pub(crate) fn with_any_numbers(self) -> Self {
        Self { absolute_tolerance: Some(f64::INFINITY), ..self }
    }

    pub(crate) fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    pub(crate) fn compare(&self, answer: impl Read, output: impl Read) -> io::Result<Finding> {
        let (mut answer, mut output) = (Words::new(answer), Words::new(output));
        let message = loop {
            answer.next(usize::MAX)?;
            output.next(answer.word.len().max(answer.space.len()) + NUMBER_SLACK)?;
            let shown = |ours: &[u8], theirs: &[u8]| {
                shorten(&String::from_utf8_lossy(ours), &String::from_utf8_lossy(theirs))
            };
            let (expected, found) = (&answer.word[..], &output.word[..]);
            if output.is_cut || !self.accepts(expected, found) {
                break match (shown(expected, found), shown(found, expected)) {
                    (expected, found) if found.is_empty() => {
                        format!("expected `{expected}`, but the output ends")
                    }
                    (expected, found) if expected.is_empty() => format!("extra output: `{found}`"),
                    (expected, found) => format!("expected `{expected}`, found `{found}`"),
                };
            }
            match self.spacing {
                Spacing::Exact if answer.space != output.space => {
                    break "the white space differs from the answer's (space_change_sensitive)"
                        .to_owned();
                }
                _ if expected.is_empty() => return Ok(Finding::default()),
                Spacing::Lines if answer.start.line != output.start.line => {
                    break format!("`{}` belongs on line {}", shown(found, b""), answer.start.line);
                }
                _ => {}
            }
        };
        Ok(Finding { location: Some(output.start), ..Finding::new(Verdict::Wrong, message) })
    }

    fn accepts(&self, expected: &[u8], found: &[u8]) -> bool {
        match self.has_tolerance().then(|| finite(expected)).flatten() {
            Some(expected) => finite(found).is_some_and(|found| {
                let error = (found - expected).abs();
                self.absolute_tolerance.is_some_and(|most| error <= most)
                    || self.relative_tolerance.is_some_and(|most| error <= most * expected.abs())
            }),
            None if self.is_case_sensitive => found == expected,
            None => found.eq_ignore_ascii_case(expected),
        }
    }
}

/// The words of a text, one at a time. The word after the last is empty.
struct Words<R> {
    source: BufReader<R>,
    /// The white space before the word, or its start.
    space: Vec<u8>,
    word: Vec<u8>,
    is_cut: bool,
    start: Location,
    next: Location,
}

impl<R: Read> Words<R> {
    fn new(source: R) -> Self {
        let (start, (space, word, is_cut)) = (Location { line: 1, column: 1 }, Default::default());
        Self { source: BufReader::new(source), space, word, is_cut, start, next: start }
    }

    fn next(&mut self, longest: usize) -> io::Result<()> {
        self.space.clear();
        self.word.clear();
        self.start = self.next;
        while let Some(&byte) = self.source.fill_buf()?.first() {
            let is_space = matches!(byte, b' ' | b'\t'..=b'\r');
            self.is_cut = self.word.len() >= longest;
            if self.is_cut || (is_space && !self.word.is_empty()) {
                break;
            }
            self.source.consume(1);
            self.next.column += 1;
            if byte == b'\n' {
                self.next = Location { line: self.next.line + 1, column: 1 };
            }
            if is_space {
                self.space.extend((self.space.len() < longest).then_some(byte));
                self.start = self.next;
            } else {
                self.word.push(byte);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_ok(comparison: Comparison, answer: &str, output: &str) -> bool {
        comparison.compare(answer.as_bytes(), output.as_bytes()).unwrap().verdict == Verdict::Ok
    }

    #[test]
    fn each_flag_of_kattis_changes_what_is_accepted() {
        for (flags, answer, right, wrong) in [
            ("", "YES ДА\n", "\x0byes\r\n\nДА", "YES да\n"),
            ("", "1\n", "1", "\u{feff}1\n"),
            ("", "", " \n", "\x1a"),
            ("case_sensitive", "Yes 1\n", "Yes\n1", "YES 1\n"),
            ("space_change_sensitive", "a b\n", "A B\n", "a b"),
            ("float_absolute_tolerance 0.1", "100 x", "1.0005e2 X", "100.2 x"),
            ("float_relative_tolerance 0.1", "100 0", "109 0.0", "100 0.01"),
            ("float_tolerance 0.1", "100 0", "109 0.01", "100 nan"),
        ] {
            let words = Vec::from_iter(flags.split_whitespace().map(str::to_owned));
            let (comparison, _) = Comparison::of_flags(&words).unwrap();
            assert!(
                is_ok(comparison, answer, right) && !is_ok(comparison, answer, wrong),
                "{wrong}"
            );
        }
    }

    #[test]
    fn by_lines_only_blank_lines_at_the_end_are_free() {
        let by_lines =
            |output| is_ok(Comparison::case_sensitive(Spacing::Lines), "a b\n\nc\n", output);
        assert!(by_lines(" a\tb \r\n\r\nc") && by_lines("a b\n\nc\n\n\n"));
        assert!(!by_lines("a b\nc\n") && !by_lines("a\nb\nc\n") && !by_lines("A b\n\nc\n"));
    }

    #[test]
    fn an_endless_word_is_wrong_without_being_read_to_its_end() {
        let finding = Comparison::default().compare(&b"a"[..], io::repeat(b'a')).unwrap();
        assert_eq!(finding.verdict, Verdict::Wrong);
    }
}
