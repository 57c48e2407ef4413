//! Reads numbers and strings.

use std::iter::Peekable;
use std::mem;
use std::num::IntErrorKind;
use std::str::CharIndices;

use super::token::Piece;
use crate::fault::Fallible;
use crate::{Fault, Span};

pub(super) fn too_large() -> Fault {
    Fault::new("overflow: this number does not fit 64 bits")
}

/// The integer at `start`, and its length.
pub(super) fn number(text: &str, start: usize) -> Fallible<(u64, usize)> {
    let rest = &text[start..];
    let is_inside = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
    let word = rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())].to_ascii_lowercase();
    let span = Span::new(start..start + word.len());
    let (radix, digits) = match word.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, word.as_str()),
    };
    let is_float = word.contains('.') || (radix == 10 && word.contains('e'));
    if is_float && word.trim_end_matches('e').parse::<f64>().is_ok() {
        let help = match word.split_once('e') {
            Some(("1", power)) if !power.is_empty() => format!("write `10**{power}`"),
            Some((factor, power)) if !power.is_empty() && !factor.contains('.') => {
                format!("write `{factor} * 10**{power}`")
            }
            _ => "use `//` to divide and `isqrt` for a root, or scale all numbers up".to_owned(),
        };
        return Err(Fault::new("this is a float, and rules have only integers")
            .at(span)
            .help(help));
    }
    let is_misspelt = digits.ends_with('_') || digits.contains("__");
    match u64::from_str_radix(&digits.replace('_', ""), radix) {
        Ok(1..) if radix == 10 && digits.starts_with('0') => {
            Err(Fault::new("a number cannot start with 0").at(span).help("remove the zeros"))
        }
        Ok(value) if !is_misspelt => Ok((value, word.len())),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err(too_large().at(span)),
        _ => Err(Fault::new("this is not a number").at(span).help("for a product, write `2 * n`")),
    }
}

/// The letters before the quote, if a string starts here.
pub(super) fn string_prefix(rest: &str) -> Option<&str> {
    let len = rest.bytes().take(3).position(|byte| matches!(byte, b'"' | b'\''))?;
    let is_known = |known: &&str| known.eq_ignore_ascii_case(&rest[..len]);
    ["", "r", "u", "b", "f", "fr", "rf", "br", "rb"].into_iter().find(is_known)
}

/// The string at `start`, and its length.
pub(super) fn string(text: &str, start: usize, prefix: &str) -> Fallible<(Vec<Piece>, usize)> {
    let opening = &text[start + prefix.len()..];
    let is_triple = opening.starts_with("\"\"\"") || opening.starts_with("'''");
    let quote = &opening[..if is_triple { 3 } else { 1 }];
    let body_start = start + prefix.len() + quote.len();
    let span = Span::new(start..body_start);
    if prefix.contains('b') {
        return Err(Fault::new("rules have no bytes").at(span).help("remove the `b`"));
    }
    let Some(len) = body_len(&text[body_start..], quote) else {
        return Err(Fault::new("this string is never closed").at(span));
    };
    let chars = text[body_start..body_start + len].char_indices().peekable();
    let pieces = StringBody { chars, start: body_start, len }.pieces(prefix)?;
    Ok((pieces, body_start + len + quote.len() - start))
}

fn body_len(rest: &str, quote: &str) -> Option<usize> {
    let mut chars = rest.char_indices();
    loop {
        match chars.next()? {
            (_, '\\') => _ = chars.next(),
            (_, '\n') if quote.len() == 1 => return None,
            (at, _) if rest[at..].starts_with(quote) => return Some(at),
            _ => {}
        }
    }
}

/// What stands between a string's quotes.
struct StringBody<'a> {
    chars: Peekable<CharIndices<'a>>,
    start: usize,
    len: usize,
}

impl StringBody<'_> {
    /// From `from` to the next unread character.
    fn span_since(&mut self, from: usize) -> Span {
        let to = self.chars.peek().map_or(self.len, |&(at, _)| at);
        Span::new(self.start + from..self.start + to)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.chars.next_if(|&(_, c)| c == wanted).is_some()
    }

    fn pieces(mut self, prefix: &str) -> Fallible<Vec<Piece>> {
        let (is_raw, is_format) = (prefix.contains('r'), prefix.contains('f'));
        let (mut pieces, mut text) = (Vec::new(), String::new());
        while let Some((at, c)) = self.chars.next() {
            match c {
                '\\' if !is_raw => self.escape(at, &mut text)?,
                '{' | '}' if is_format && self.eat(c) => text.push(c),
                '{' if is_format => {
                    pieces.push(Piece::Text(mem::take(&mut text)));
                    pieces.push(Piece::Expression(self.field(at)?));
                }
                '}' if is_format => {
                    let fault = Fault::new("this `}` closes nothing").help("write `}}`");
                    return Err(fault.at(self.span_since(at)));
                }
                _ => text.push(c),
            }
        }
        pieces.push(Piece::Text(text));
        Ok(pieces)
    }

    fn escape(&mut self, at: usize, text: &mut String) -> Fallible<()> {
        let letter = self.chars.peek().map_or(' ', |&(_, c)| c);
        let code = match letter {
            '0'..='7' => self.digits(8, 3).map(|(code, _)| code),
            'x' | 'u' | 'U' | 'N' => {
                self.chars.next();
                let wanted = 2 << "xuU".find(letter).unwrap_or(0);
                let found = self.digits(16, wanted).filter(|&(_, len)| len == wanted);
                found.filter(|_| letter != 'N').map(|(code, _)| code)
            }
            '\n' => {
                self.chars.next();
                return Ok(());
            }
            _ => match "\\'\"abfnrtv".find(letter) {
                Some(index) => {
                    self.chars.next().map(|_| b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index].into())
                }
                // Python keeps the backslash of an escape that it does not know.
                None => Some('\\'.into()),
            },
        };
        let Some(c) = code.and_then(char::from_u32) else {
            let fault = Fault::new("this escape names no character").at(self.span_since(at));
            return Err(fault.help("for a backslash, write `\\\\`"));
        };
        text.push(c);
        Ok(())
    }

    /// The value of up to `most` digits, and how many there were.
    fn digits(&mut self, radix: u32, most: usize) -> Option<(u32, usize)> {
        let next = || Some(self.chars.next_if(|(_, c)| c.is_digit(radix))?.1);
        let digits: String = std::iter::from_fn(next).take(most).collect();
        Some((u32::from_str_radix(&digits, radix).ok()?, digits.len()))
    }

    /// The expression after the brace at `opening`.
    fn field(&mut self, opening: usize) -> Fallible<Span> {
        let (mut depth, mut quote) = (0usize, None);
        while let Some((at, c)) = self.chars.next() {
            match (c, quote) {
                ('\\', _) | ('#', None) => {
                    let fault = Fault::new(format!("`{c}` cannot stand in an f-string's braces"));
                    return Err(fault.at(self.span_since(at)).help("put it in a variable first"));
                }
                (_, Some(open)) if c == open => quote = None,
                (_, Some(_)) => {}
                ('"' | '\'', None) => quote = Some(c),
                ('(' | '[' | '{', None) => depth += 1,
                ('}', None) if depth == 0 => {
                    return Ok(Span::new(self.start + opening + 1..self.start + at));
                }
                (')' | ']' | '}', None) => depth = depth.saturating_sub(1),
                ('!', None) if self.eat('=') => {}
                (':' | '!', None) if depth == 0 => {
                    let fault =
                        Fault::new("an f-string takes no conversion or format specification");
                    return Err(fault.at(self.span_since(at)).help("write the value alone: `{x}`"));
                }
                _ => {}
            }
        }
        let fault = Fault::new("this `{` is never closed").at(self.span_since(opening));
        Err(fault.help("inside the braces, use the other kind of quote; for a brace, write `{{`"))
    }
}
