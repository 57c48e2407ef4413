//! Exact whole numbers of any size, as answers hold them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use dashu_int::UBig;

/// An exact number of plans, of any size. It prints and parses as a decimal number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Count(Repr);

/// Large counts stay in decimal: that is how they are sent and shown, and converting is the
/// costliest step of a solve. A count that fits a word is never `Digits`, so equality is derived.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Word(u64),
    Digits(Arc<str>),
}

/// The text was not a decimal number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a count is written with decimal digits only")]
#[non_exhaustive]
pub struct ParseCountError;

impl Count {
    /// The count as a machine integer, if it fits. It does up to 62 stones.
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Repr::Word(word) => Some(word),
            Repr::Digits(_) => None,
        }
    }

    /// Lends the decimal digits to `read`, without allocating.
    #[doc(hidden)]
    #[inline]
    pub fn with_digits<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        match &self.0 {
            Repr::Word(word) => read(itoa::Buffer::new().format(*word)),
            Repr::Digits(digits) => read(digits),
        }
    }

    #[doc(hidden)]
    pub fn from_big(number: &UBig) -> Self {
        Self(
            u64::try_from(number)
                .map_or_else(|_| Repr::Digits(number.to_string().into()), Repr::Word),
        )
    }

    #[doc(hidden)]
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Repr::Word(_) => 0,
            Repr::Digits(digits) => digits.len(),
        }
    }
}

impl From<u64> for Count {
    fn from(word: u64) -> Self {
        Self(Repr::Word(word))
    }
}

impl TryFrom<&[u8]> for Count {
    type Error = ParseCountError;

    #[inline]
    fn try_from(digits: &[u8]) -> Result<Self, ParseCountError> {
        // Nineteen digits cannot overflow, so one pass with no early exit reads most counts.
        if let 1..=19 = digits.len() {
            let (word, highest) = digits.iter().fold((0u64, 0), |(word, highest), byte| {
                let digit = byte.wrapping_sub(b'0');
                (word.wrapping_mul(10).wrapping_add(digit.into()), digit.max(highest))
            });
            return if highest <= 9 { Ok(word.into()) } else { Err(ParseCountError) };
        }
        let is_decimal =
            digits.iter().fold(!digits.is_empty(), |all, byte| all & byte.is_ascii_digit());
        let text = match str::from_utf8(digits) {
            Ok(text) if is_decimal => text,
            _ => return Err(ParseCountError),
        };
        match text.parse() {
            Ok(word) => Ok(Self(Repr::Word(word))),
            Err(_) => Ok(Self(Repr::Digits(text.trim_start_matches('0').into()))),
        }
    }
}

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, ParseCountError> {
        text.as_bytes().try_into()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_digits(|digits| f.pad_integral(true, "", digits))
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_numbers_are_equal_counts_on_both_sides_of_a_word() {
        let largest: Count = "0018446744073709551615".parse().unwrap();
        assert_eq!(largest, Count::from(u64::MAX));
        let next: Count = "0018446744073709551616".parse().unwrap();
        assert_eq!(next, Count::from_big(&(UBig::ONE << 64)));
        assert_eq!((next.to_u64(), next.to_string().as_str()), (None, "18446744073709551616"));
    }

    #[test]
    fn only_digits_parse() {
        for text in ["", "+1", "-1", "1.0", "1 ", "١"] {
            assert_eq!(text.parse::<Count>(), Err(ParseCountError), "{text:?}");
        }
    }
}
