//! Takes numbers with decimals from a file.

use std::io::Read;

use perfectplay_problem::text::InputErrorCode::Syntax;
use perfectplay_problem::text::{Decimal, DecimalError, InputError, Token, counted, quoted};
use perfectplay_rules::Data;

use super::Input;

impl<R: Read> Input<R> {
    /// The number, which like its bounds is scaled by 10^`digits`.
    pub(super) fn decimal(&mut self, low: i64, high: i64, digits: u32) -> Result<i64, InputError> {
        let expected = || {
            let [low, high] = [low, high].map(|scaled| Decimal { scaled, digits });
            format!(
                "a number from {low:#} to {high:#} with at most {}",
                counted(digits as usize, "decimal")
            )
        };
        let is_output = self.is_output();
        let Some(token) = self.tokens.next_token(Token::LONGEST_NUMBER)? else {
            return Err(self.ended(&expected()));
        };
        let (location, text) = (token.location, token.unquoted());
        let is_plain = || token.text.bytes().all(|byte| b"0123456789.+-".contains(&byte));
        let parsed = if token.is_cut || is_output && !is_plain() {
            Err(DecimalError::Syntax)
        } else {
            Decimal::parse(text, digits)
        };
        let number = match parsed {
            Ok(number) if (low..=high).contains(&number.scaled) => number,
            Err(DecimalError::Syntax) => {
                let message = format!("expected {}, found {}", expected(), token.shown());
                return Err(InputError::at(location, Syntax, message));
            }
            _ => {
                // The case is lost, but with a legal value in its place the later ones can be read.
                let found = quoted(text);
                self.note_range_error(location, || {
                    format!("expected {}, found {found}", expected())
                });
                self.note_token(location, &Data::Int(low));
                return Ok(low);
            }
        };
        // Formats differ in whether zeros fill the decimals, so both ways are exact.
        let plain = if number.is_plainly(text) { text.to_owned() } else { number.to_string() };
        self.note_token(location, &plain.as_str().into());
        Ok(number.scaled)
    }
}
