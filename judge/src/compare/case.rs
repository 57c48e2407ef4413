//! Reads the words that a program has printed for one case.

use std::io::{self, Read};

use perfectplay_problem::text::{Location, Tokens};
use perfectplay_problem::{Alternatives, Choice, Tolerance};

use super::bytes::NUMBER_SLACK;
use crate::solving::RightAnswer;

/// How much longer than the right token a wrong one is read.
pub(super) const SLACK: usize = 64;

/// How the reading of one case's tokens went.
#[derive(PartialEq, Eq)]
pub(super) enum CaseEnd {
    Complete,
    /// The output has no more tokens.
    Ended,
    /// It is not known where the next case starts: a token was too long to read to its end, or the
    /// words fit none of several outputs that differ in length.
    Lost,
}

pub(super) struct CaseReader<'a, R> {
    tokens: &'a mut Tokens<R>,
    /// The words so far, with one space between them.
    found: &'a mut String,
    start: Option<Location>,
    end: CaseEnd,
}

pub(super) fn is_same_in_any_case(expected: &str, found: &str) -> bool {
    expected.eq_ignore_ascii_case(found)
        || (!expected.is_ascii() && expected.to_lowercase() == found.to_lowercase())
}

impl<'a, R: Read> CaseReader<'a, R> {
    pub(super) fn new(tokens: &'a mut Tokens<R>, found: &'a mut String) -> Self {
        found.clear();
        Self { tokens, found, start: None, end: CaseEnd::Complete }
    }

    /// Where the case starts, and how it ends.
    pub(super) fn finish(self) -> (Location, CaseEnd) {
        (self.start.unwrap_or(self.tokens.location()), self.end)
    }

    /// Reads as many words as a right answer has. If `right` has choices, returns it with the outputs
    /// that are nearest to the program's. Only the choices that the program has missed stay listed.
    pub(super) fn read(
        &mut self,
        right: &RightAnswer,
    ) -> io::Result<Option<(String, Alternatives)>> {
        let Alternatives { tolerances, choices } = right.alternatives;
        let slack = if tolerances.is_empty() { SLACK } else { NUMBER_SLACK };
        let mut words = (0..).zip(right.text.split_terminator(' '));
        if choices.is_empty() {
            return words
                .try_for_each(|(_, word)| self.word(word.len() + slack).map(drop))
                .map(|()| None);
        }
        let (mut tolerances, mut choices) =
            (tolerances.iter().peekable(), choices.iter().peekable());
        let (mut nearest, mut left) = (Vec::new(), Alternatives::default());
        while let Some((index, word)) = words.next() {
            let place = nearest.len() as u32;
            if let Some(choice) = choices.next_if(|choice| choice.word == index) {
                words.by_ref().take(choice.outputs[0].matches(' ').count()).for_each(drop);
                let (output, is_matched) = self.choose(choice)?;
                nearest.extend(output);
                left.choices
                    .extend((!is_matched).then(|| Choice { word: place, outputs: Vec::new() }));
                continue;
            }
            let tolerance = tolerances.next_if(|tolerance| tolerance.word == index);
            left.tolerances.extend(tolerance.map(|own| Tolerance { word: place, ..own.clone() }));
            self.word(word.len() + slack)?;
            nearest.push(word);
        }
        Ok(Some((nearest.join(" "), left)))
    }

    /// The words of the output that the program has printed, or else of the first that it has followed
    /// furthest. No output starts with another, so the first that is complete is the only one left.
    fn choose<'c>(&mut self, choice: &'c Choice) -> io::Result<(Vec<&'c str>, bool)> {
        let mut left =
            Vec::from_iter(choice.outputs.iter().map(|one| Vec::from_iter(one.split(' '))));
        let has_one_length = left.iter().all(|output| output.len() == left[0].len());
        let (mut place, mut is_matched) = (0, true);
        while place < left[0].len() {
            let longest =
                left.iter().flat_map(|output| output.get(place)).map(|word| word.len()).max();
            let word = self.word(longest.unwrap_or(0) + SLACK)?;
            let fits = |output: &Vec<&str>| {
                output.get(place).is_some_and(|own| is_same_in_any_case(own, word))
            };
            is_matched &= left.iter().any(fits);
            if is_matched {
                left.retain(fits)
            } else {
                left.truncate(1)
            }
            place += 1;
        }
        if !is_matched && !has_one_length && self.end == CaseEnd::Complete {
            self.end = CaseEnd::Lost;
        }
        Ok((left.swap_remove(0), is_matched))
    }

    /// The next word, which is empty once the case cannot be completed.
    #[inline]
    fn word(&mut self, most_bytes: usize) -> io::Result<&str> {
        if self.end != CaseEnd::Complete {
            return Ok("");
        }
        let Some(token) = self.tokens.next_token(most_bytes)? else {
            self.end = CaseEnd::Ended;
            return Ok("");
        };
        self.start.get_or_insert(token.location);
        self.found.extend([if self.found.is_empty() { "" } else { " " }, token.text]);
        if token.is_cut {
            self.found.push('…');
            self.end = CaseEnd::Lost;
        }
        Ok(token.text)
    }
}
