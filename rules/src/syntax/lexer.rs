//! Cuts text into tokens, and turns indentation into tokens too.

use super::literals::{number, string, string_prefix};
use super::token::{KEYWORDS, Lexeme, PUNCTUATION, TokenKind};
use crate::fault::Fallible;
use crate::{Fault, Span};

/// The tokens of a whole file.
pub(super) fn tokens_of_file(text: &str) -> Fallible<Vec<Lexeme>> {
    Lexer::new(text, 0, true).run()
}

/// The tokens of an expression inside an f-string.
pub(super) fn tokens_of_field(text: &str, field: Span) -> Fallible<Vec<Lexeme>> {
    Lexer::new(&text[..field.range().end], field.range().start, false).run()
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    has_lines: bool,
    tokens: Vec<Lexeme>,
    /// The indentation of each open block. Each starts with the one before it, so the width of a
    /// tab never matters.
    indents: Vec<&'a str>,
    open_brackets: Vec<Span>,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, at: usize, has_lines: bool) -> Self {
        let (tokens, open_brackets) = (Vec::new(), Vec::new());
        Self { text, at, has_lines, tokens, indents: vec![""], open_brackets }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: TokenKind, len: usize) {
        self.tokens.push(Lexeme { kind, span: Span::new(self.at..self.at + len) });
        self.at += len;
    }

    fn run(mut self) -> Fallible<Vec<Lexeme>> {
        if self.has_lines {
            self.start_line()?;
        }
        while let Some(c) = self.rest().chars().next() {
            match c {
                '\n' if self.has_lines && self.open_brackets.is_empty() => {
                    self.push(TokenKind::Newline, 1);
                    self.start_line()?;
                }
                ' ' | '\t' | '\n' | '\x0c' => self.at += 1,
                '\\' if self.rest().starts_with("\\\n") => self.at += 2,
                '#' => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => self.token(c)?,
            }
        }
        if let Some(&bracket) = self.open_brackets.last() {
            return Err(Fault::new("this bracket is never closed").at(bracket));
        }
        let has_open_line = self.tokens.last().is_some_and(|last| last.kind != TokenKind::Newline);
        if self.has_lines && has_open_line {
            self.push(TokenKind::Newline, 0);
        }
        for _ in 1..self.indents.len() {
            self.push(TokenKind::Dedent, 0);
        }
        self.push(TokenKind::End, 0);
        Ok(self.tokens)
    }

    /// Passes over blank lines, and opens or closes blocks by the next line's indentation.
    fn start_line(&mut self) -> Fallible<()> {
        for line in self.rest().split_inclusive('\n') {
            let code = line.trim_start_matches([' ', '\t', '\x0c']);
            if code.is_empty() || code.starts_with(['\n', '#']) {
                self.at += line.len();
            } else if code.starts_with('\\') {
                let start = self.at + line.len() - code.len();
                let fault = Fault::new("a line cannot start with a backslash").help("remove it");
                return Err(fault.at(Span::new(start..start + 1)));
            } else {
                // Python counts the indentation from the last form feed.
                let blank = &line[..line.len() - code.len()];
                let start = blank.rfind('\x0c').map_or(0, |feed| feed + 1);
                self.at += start;
                return self.indent(&blank[start..]);
            }
        }
        Ok(())
    }

    fn indent(&mut self, indent: &'a str) -> Fallible<()> {
        let innermost = self.indents[self.indents.len() - 1];
        if indent.len() > innermost.len() && indent.starts_with(innermost) {
            self.indents.push(indent);
            self.push(TokenKind::Indent, indent.len());
            return Ok(());
        }
        let Some(level) = self.indents.iter().rposition(|&open| open == indent) else {
            let help = if indent.contains('\t') == innermost.contains('\t') {
                "indent it as far as the block that it belongs to"
            } else {
                "indent with spaces or with tabs, not with both"
            };
            let span = Span::new(self.at..self.at + indent.len());
            return Err(Fault::new("this indentation matches no open block").at(span).help(help));
        };
        self.at += indent.len();
        for _ in level + 1..self.indents.len() {
            self.push(TokenKind::Dedent, 0);
        }
        self.indents.truncate(level + 1);
        Ok(())
    }

    fn token(&mut self, first: char) -> Fallible<()> {
        let rest = self.rest();
        if let Some(prefix) = string_prefix(rest) {
            let (pieces, len) = string(self.text, self.at, prefix)?;
            self.push(TokenKind::String(pieces), len);
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            let (value, len) = number(self.text, self.at)?;
            self.push(TokenKind::Number(value), len);
        } else if first.is_alphabetic() || first == '_' {
            let is_inside = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
            let word = &rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())];
            let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == word);
            self.push(keyword.map_or(TokenKind::Name, TokenKind::Symbol), word.len());
        } else if let Some(symbol) = PUNCTUATION.into_iter().find(|&sign| rest.starts_with(sign)) {
            self.match_bracket(symbol)?;
            self.push(TokenKind::Symbol(symbol), symbol.len());
        } else {
            return Err(stray(first).at(Span::new(self.at..self.at + first.len_utf8())));
        }
        Ok(())
    }

    fn match_bracket(&mut self, symbol: &str) -> Fallible<()> {
        let span = Span::new(self.at..self.at + 1);
        let opening = match symbol {
            "(" | "[" | "{" => {
                self.open_brackets.push(span);
                return Ok(());
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => return Ok(()),
        };
        match self.open_brackets.pop().map(|open| &self.text[open.range()]) {
            Some(open) if open == opening => Ok(()),
            Some(open) => Err(Fault::new(format!("`{symbol}` cannot close `{open}`")).at(span)),
            None => Err(Fault::new(format!("this `{symbol}` closes nothing")).at(span)),
        }
    }
}

fn stray(c: char) -> Fault {
    let fault = Fault::new(format!("the character `{}` has no meaning here", c.escape_debug()));
    match c {
        '!' => fault.help("write `not`"),
        '?' => fault.help("write `a if condition else b`"),
        '“' | '”' | '‘' | '’' | '`' => fault.help("write a plain quote: `\"`"),
        '−' | '–' | '—' => fault.help("write a plain minus: `-`"),
        '\u{fffd}' | '\0' => fault.help("save the file as UTF-8"),
        _ if c.is_whitespace() => fault.help("write a plain space"),
        _ => fault,
    }
}
