//! What spreadsheets write that would pass for something else: numbers with thousands separators,
//! which look like several numbers, and error values, which look like comments.

use super::InputErrorCode::Syntax;
use super::{InputError, Location, quoted};

/// No grouped number of 64 bits and no error value has more bytes than this.
pub(super) const LONGEST_CELL: usize = 64;

/// The thousands separators that also part numbers.
const BETWEEN_NUMBERS: [&[u8]; 6] = [
    b",",
    b" ",
    "\u{a0}".as_bytes(),
    "\u{2007}".as_bytes(),
    "\u{2009}".as_bytes(),
    "\u{202f}".as_bytes(),
];
/// The other thousands separators.
const NOT_BETWEEN_NUMBERS: [&[u8]; 4] = [b".", b"'", "’".as_bytes(), b"_"];

/// The error values that have no `!`, `?` or `/`. Most are translations of `#N/A`.
const UNMARKED_ERRORS: [&str; 8] =
    ["NA", "NV", "YOK", "BRAK", "HIÁNYZIK", "NEDOSTUPNÝ", "NENÍ_K_DISPOZICI", "GETTING_DATA"];

/// Digits in groups of three, as in `1,200`.
#[derive(Clone, Copy)]
pub(super) struct Groups {
    /// In bytes, with any sign and quotes.
    pub(super) len: usize,
    /// Whether it cannot be meant as several numbers.
    pub(super) is_one_number: bool,
}

impl Groups {
    /// The groups that `text` starts with. `before` is the character in front of it.
    pub(super) fn at_start_of(text: &[u8], before: char) -> Option<Self> {
        let unquoted = text.strip_prefix(b"\"");
        let signed = unquoted.unwrap_or(text);
        let signs = ["-", "+", "−"];
        let number = signs.iter().find_map(|sign| signed.strip_prefix(sign.as_bytes()));
        let number = number.unwrap_or(signed);
        let first_len = leading_digits(number);
        if !(1..=3).contains(&first_len) || number[0] == b'0' {
            return None;
        }
        let after_first = &number[first_len..];
        let separator = *BETWEEN_NUMBERS
            .iter()
            .chain(&NOT_BETWEEN_NUMBERS)
            .find(|separator| after_first.starts_with(separator))?;
        let (mut rest, mut has_zeros) = (after_first, false);
        while let Some(group) = rest.strip_prefix(separator)
            && leading_digits(group) == 3
        {
            has_zeros |= group[0] == b'0';
            rest = &group[3..];
        }
        if rest.len() == after_first.len() {
            return None;
        }
        let len = text.len() - rest.len();
        if unquoted.is_some() {
            return rest.starts_with(b"\"").then_some(Self { len: len + 1, is_one_number: true });
        }
        // Spaces part the numbers of nearly every input, so only zeros make them doubtful.
        if separator == b" " {
            return (after_first[1] == b'0').then_some(Self { len, is_one_number: false });
        }
        // `5,1,200` and `1,200,5` are lists, and so is a row too long to be one number.
        let follows_item = before.encode_utf8(&mut [0; 4]).as_bytes() == separator;
        let precedes_item = rest
            .strip_prefix(separator)
            .and_then(<[u8]>::first)
            .is_some_and(|&next| !next.is_ascii_whitespace() && next != b',');
        let parts_numbers = !NOT_BETWEEN_NUMBERS.contains(&separator);
        let is_too_long = (after_first.len() - rest.len()) / (separator.len() + 3) > 6;
        (!follows_item && !precedes_item && !is_too_long)
            .then_some(Self { len, is_one_number: has_zeros || !parts_numbers })
    }
}

fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Text that may be one number or several, such as `1,200`. It is read as several, and stands only
/// if its line then has just as many numbers as the format asks for.
#[derive(Clone, Debug)]
pub struct DoubtfulNumber {
    pub(super) location: Location,
    pub(super) text: String,
}

impl DoubtfulNumber {
    /// The error, if the line has turned out to have another count of numbers.
    pub fn error(&self) -> InputError {
        let groups: Vec<&str> = self.text.split([',', ' ']).collect();
        let message = format!(
            "{} may be one number with thousands separators: write `{}`, or `{}` for separate numbers",
            quoted(&self.text),
            groups.concat(),
            groups.join(", "),
        );
        InputError::at(self.location, Syntax, message)
    }
}

/// Whether `text` starts with a value such as `#N/A`, `#DIV/0!` or `#¿NOMBRE?`.
pub(super) fn starts_with_error_value(text: &[u8]) -> bool {
    let Some(name) = text.strip_prefix(b"#") else { return false };
    let name = String::from_utf8_lossy(name);
    let ends_cell = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\u{1a}');
    let name = name.split(ends_cell).next().unwrap_or_default();
    // The letters of a file in a Windows code page cannot be decoded.
    let is_capital = |c: char| c.is_uppercase() || c == char::REPLACEMENT_CHARACTER;
    let is_marked = name.ends_with(['!', '?']) || name.contains('/');
    name.contains(is_capital)
        && !name.contains(char::is_lowercase)
        && (is_marked || UNMARKED_ERRORS.contains(&name))
}

/// What to add to a message that shows `token`, which is no number.
pub(super) fn remark(token: &str) -> &'static str {
    // A space inside a token has already been taken for a thousands separator.
    let token = token.replace(' ', ",");
    if starts_with_error_value(token.trim_matches('"').as_bytes()) {
        " (a spreadsheet's error value)"
    } else if Groups::at_start_of(token.as_bytes(), '\n').is_some_and(|all| all.len == token.len())
    {
        " (write numbers without thousands separators)"
    } else {
        ""
    }
}
