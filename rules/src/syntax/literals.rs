//! Reads numbers and strings.

use std::iter::Peekable;
use std::mem;

use std::str::CharIndices;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use perfectplay_search::MOST_BITS;

use super::token::{Field, Piece};
use crate::fault::Fallible;
use crate::{Data, Fault, Span};

/// The number at `start`, and its length.
pub(super) fn number(text: &str, start: usize) -> Fallible<(Data, usize)> {
    let rest = &text[start..];
    let radix = match rest.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    let is_inside = |&(at, c): &(usize, char)| match c {
        '+' | '-' => radix == 10 && rest[..at].ends_with(['e', 'E']),
        _ => c.is_ascii_alphanumeric() || matches!(c, '_' | '.'),
    };
    let len = rest.char_indices().take_while(is_inside).count();
    let (word, span) = (&rest[if radix == 10 { 0 } else { 2 }..len], Span::new(start..start + len));
    let is_misspelt =
        word.split('_').skip(1).any(|group| !group.starts_with(|c: char| c.is_digit(radix)));
    let (digits, wrong) = (word.replace('_', ""), || {
        Fault::new("this is not a number").at(span).help("for a product, write `2 * n`")
    });
    let number = match IBig::from_str_radix(&digits, radix) {
        _ if is_misspelt => return Err(wrong()),
        Ok(integer) if radix == 10 && digits.starts_with('0') && !integer.is_zero() => {
            return Err(Fault::new("a number cannot start with 0")
                .at(span)
                .help("remove the zeros"));
        }
        Ok(integer) if integer.bit_len() > MOST_BITS => {
            return Err(Fault::limit("an integer may have at most 262,144 bits").at(span));
        }
        Ok(integer) => Data::integer(integer),
        Err(_) => Data::float(digits.parse().ok().filter(|_| radix == 10).ok_or_else(wrong)?),
    };
    Ok((number, len))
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
                    pieces.push(Piece::Field(self.field(at, true)?));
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

    /// The field after the brace at `opening`.
    fn field(&mut self, opening: usize, may_nest: bool) -> Fallible<Field> {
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
                ('!', None) if self.eat('=') => {}
                ('}' | ':' | '!', None) if depth == 0 => {
                    let expression = Span::new(self.start + opening + 1..self.start + at);
                    return self.rest_of_field(expression, c, may_nest);
                }
                (')' | ']' | '}', None) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        let fault = Fault::new("this `{` is never closed").at(self.span_since(opening));
        Err(fault.help("inside the braces, use the other kind of quote; for a brace, write `{{`"))
    }

    /// What follows the expression, which has ended at `next`.
    fn rest_of_field(
        &mut self,
        expression: Span,
        mut next: char,
        may_nest: bool,
    ) -> Fallible<Field> {
        let wrong = || Fault::new("this field is not of the form `{value!r:spec}`").at(expression);
        let (mut conversion, mut spec) = (None, Vec::new());
        if next == '!' {
            conversion = Some(self.chars.next_if(|&(_, c)| "rs".contains(c)).ok_or_else(wrong)?.1);
            next = self.chars.next_if(|&(_, c)| ":}".contains(c)).ok_or_else(wrong)?.1;
        }
        let has_spec = next == ':';
        while let Some(next) = has_spec.then(|| self.chars.next()) {
            match next.ok_or_else(wrong)? {
                (_, '}') => break,
                (at, '{') if may_nest => spec.push(Piece::Field(self.field(at, false)?)),
                (_, '{' | '\\') => return Err(wrong()),
                (_, c) if let Some(Piece::Text(text)) = spec.last_mut() => text.push(c),
                (_, c) => spec.push(Piece::Text(c.into())),
            }
        }
        Ok(Field { expression, conversion, spec: has_spec.then_some(spec) })
    }
}
