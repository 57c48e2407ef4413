//! Takes words from a file.

use std::io::Read;

use perfectplay_problem::text::{InputError, Location, counted, quoted};
use perfectplay_rules::{Data, Text};

use super::Input;

/// No message could carry a longer word.
const LONGEST_WORD: usize = 64 << 20;

impl<R: Read> Input<R> {
    pub(super) fn word(
        &mut self,
        alphabet: &[char],
        shortest: usize,
        longest: usize,
    ) -> Result<(Location, Text), InputError> {
        let expected = || {
            let letters = quoted(&alphabet.iter().take(100).collect::<String>());
            let shortest =
                if shortest == longest { String::new() } else { format!("{shortest} to ") };
            format!("a word of {shortest}{} from {letters}", counted(longest, "character"))
        };
        if shortest == 0 && !self.has_word_in_its_line(alphabet)? {
            return Ok((self.tokens.location(), Text::new("")));
        }
        let (location, data) = self.any_word(alphabet, longest, expected)?;
        let word = data.as_str();
        let (len, stray) =
            (word.chars().count(), word.chars().find(|c| alphabet.binary_search(c).is_err()));
        let found = match stray {
            Some(stray) => {
                Some(format!("{}, which has {}", quoted(word), quoted(&stray.to_string())))
            }
            None if !(shortest..=longest).contains(&len) => {
                Some(format!("{}, which has {len}", quoted(word)))
            }
            None => None,
        };
        if let Some(found) = found {
            self.note_range_error(location, || format!("expected {}, found {found}", expected()));
            self.stop_at_fault()?;
        }
        Ok((location, data))
    }

    pub(super) fn choice(
        &mut self,
        words: &[String],
        alphabet: &[char],
    ) -> Result<Data, InputError> {
        let expected = || {
            let shown = Vec::from_iter(words.iter().take(10).map(|word| quoted(word)));
            format!("one of {}{}", shown.join(", "), if words.len() > 10 { ", …" } else { "" })
        };
        let longest = words.iter().map(String::len).max().unwrap_or(0);
        let (location, found) = self.any_word(alphabet, longest, expected)?;
        if !words.iter().any(|word| word == found.as_str()) {
            let is_meant = |word: &&String| word.to_lowercase() == found.as_str().to_lowercase();
            if let Some(word) = words.iter().find(is_meant).filter(|_| self.is_output()) {
                return Ok(word.as_str().into());
            }
            self.note_range_error(location, || {
                format!("expected {}, found {}", expected(), quoted(found.as_str()))
            });
        }
        Ok(Data::Text(found))
    }

    /// The next word, whatever its characters are.
    fn any_word(
        &mut self,
        alphabet: &[char],
        longest: usize,
        expected: impl Fn() -> String,
    ) -> Result<(Location, Text), InputError> {
        // A program may print without end. Its word is cut only where it is sure to be too long.
        let is_output = self.is_output();
        let most_bytes =
            if is_output { longest.saturating_add(20).saturating_mul(4) } else { LONGEST_WORD };
        let Some(token) = self.tokens.next_word(alphabet, true, most_bytes)? else {
            return Err(self.ended(&expected()));
        };
        if token.is_cut && is_output {
            let message = format!("expected {}, found {}", expected(), quoted(token.text));
            return Err(InputError::invalid(token.location, message));
        } else if token.is_cut {
            return Err(InputError::over_limit(token.location, "a word may have at most 64 MiB"));
        }
        let word = if is_output || alphabet.contains(&'"') { token.text } else { token.unquoted() };
        let (location, word) = (token.location, Text::new(word));
        self.note_token(location, &Data::Text(word.clone()));
        Ok((location, word))
    }

    /// Only line ends tell an empty word from the word after it.
    fn has_word_in_its_line(&mut self, alphabet: &[char]) -> Result<bool, InputError> {
        for _ in 0..=self.unread_line_ends {
            if self.tokens.seek_token(alphabet, false)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
