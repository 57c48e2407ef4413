//! Cuts bytes into tokens, in any of the encodings and spellings that people's files come in.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::spreadsheet::{self, DoubtfulNumber, Groups, LONGEST_CELL};
use super::{Location, plain, quoted};

const BUFFER_BYTES: usize = 64 << 10;
const CTRL_Z: char = '\u{1a}';
/// How an error ends if the input looks binary.
pub const NOT_TEXT: &str = ", which is not text (UTF-8, or UTF-16 with a byte-order mark)";

/// Drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8.
pub fn decoded<R: Read>(source: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// How forgivingly a text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Any white space, commas and semicolons separate. Comments and leading zeros are dropped.
    Input,
    /// As real judges read: only ASCII white space separates, and nothing is dropped.
    Output,
}

impl Dialect {
    fn is_separator(self, c: char) -> bool {
        match self {
            Self::Input => c.is_whitespace() || matches!(c, ',' | ';'),
            Self::Output => c.is_ascii() && c.is_whitespace(),
        }
    }
}

/// A run of characters between separators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// Its text. Bytes that are not UTF-8 appear as U+FFFD.
    pub text: &'a str,
    /// Where it starts.
    pub location: Location,
    /// Whether it went on past the length that the caller would take.
    pub is_cut: bool,
}

impl<'a> Token<'a> {
    /// No number is written with more bytes than this.
    pub const LONGEST_NUMBER: usize = 400;

    /// Spreadsheets may quote every cell.
    pub fn unquoted(self) -> &'a str {
        self.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(self.text)
    }

    /// The token in a message that says it is no number, with the cause if that is known.
    pub fn shown(self) -> String {
        let remark = match spreadsheet::remark(self.text) {
            "" if self.text.contains('\u{feff}') => " (a byte-order mark may only start a file)",
            "" if self.text.contains(char::REPLACEMENT_CHARACTER) => NOT_TEXT,
            remark => remark,
        };
        quoted(self.text) + remark
    }
}

/// A stream of tokens. It holds one buffer and one token, however long the lines are, and never
/// reads past the end of a line that it has not been asked to leave.
pub struct Tokens<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    dialect: Dialect,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    is_exhausted: bool,
    here: Location,
    /// A line feed that comes next belongs to the line end before it.
    after_return: bool,
    token: String,
    plain_lines: u64,
    /// The line of the last token.
    token_line: u64,
    /// How many lines so far have held nothing but a comment.
    comment_lines: u64,
    /// The last character that was passed over between tokens.
    last_separator: char,
    /// The first of the last line that had one.
    doubtful: Option<DoubtfulNumber>,
}

impl<R: Read> Tokens<R> {
    /// Reads UTF-8, or UTF-16 if a byte-order mark says so.
    pub fn new(source: R, dialect: Dialect) -> Self {
        Self {
            source: decoded(source),
            dialect,
            buffer: vec![0; BUFFER_BYTES].into(),
            start: 0,
            end: 0,
            is_exhausted: false,
            here: Location::START,
            after_return: false,
            token: String::new(),
            plain_lines: 0,
            token_line: 0,
            comment_lines: 0,
            last_separator: '\n',
            doubtful: None,
        }
    }

    /// The place of the next character.
    pub fn location(&self) -> Location {
        self.here
    }

    /// How far it has read ahead.
    pub fn buffered_bytes(&self) -> usize {
        self.end - self.start
    }

    pub(super) fn plain_lines(&self) -> u64 {
        self.plain_lines
    }

    /// The line of the last token, if lines with nothing but a comment are not counted.
    pub fn line_without_comments(&self) -> u64 {
        self.token_line.saturating_sub(self.comment_lines)
    }

    /// What may be one number with thousands separators, in the line of the last token.
    #[inline]
    pub fn doubtful_number(&self) -> Option<&DoubtfulNumber> {
        self.doubtful.as_ref().filter(|number| number.location.line == self.token_line)
    }

    /// Whether another token follows the last one in its line.
    pub fn line_goes_on(&mut self) -> io::Result<bool> {
        while self.here.line == self.token_line
            && let Some((c, len)) = self.peek()?
            && !matches!(c, '\r' | '\n' | '#')
        {
            if !self.dialect.is_separator(c) {
                return Ok(true);
            }
            (self.start, self.last_separator) = (self.start + len, c);
            self.here.column += 1;
        }
        Ok(false)
    }

    /// The next token on any line, cut after about `longest` bytes.
    pub fn next_token(&mut self, longest: usize) -> io::Result<Option<Token<'_>>> {
        self.next_word(&[], true, longest)
    }

    /// The next token on this line. At the line's end, moves to the next one and gives `None`.
    pub fn next_in_line(&mut self, longest: usize) -> io::Result<Option<Token<'_>>> {
        self.next_word(&[], false, longest)
    }

    /// A token in which each character of the sorted `alphabet` is data, even `#` or a comma.
    #[inline]
    pub fn next_word(
        &mut self,
        alphabet: &[char],
        across_lines: bool,
        longest: usize,
    ) -> io::Result<Option<Token<'_>>> {
        match self.seek_token(alphabet, across_lines)? {
            Some(_) => self.read_token(alphabet, longest).map(Some),
            None => Ok(None),
        }
    }

    /// At the start of a line, offers plain lines of two numbers to `accept`, and moves past
    /// those that it takes.
    #[inline]
    pub(super) fn take_plain_pairs(
        &mut self,
        most: u64,
        mut accept: impl FnMut([u32; 2]) -> bool,
    ) -> u64 {
        let (mut unread, mut taken) = (&self.buffer[self.start..self.end], 0);
        // The tokeniser stops at a carriage return, since a pipe may have nothing after it yet.
        if let (true, [b'\n', rest @ ..]) = (self.after_return, unread) {
            (unread, self.after_return) = (rest, false);
        }
        while taken < most
            && let Some((pair, len)) = unread.first_chunk().and_then(plain::pair)
            && accept(pair)
        {
            unread = &unread[len..];
            taken += 1;
        }
        self.start = self.end - unread.len();
        self.here.line += taken;
        self.plain_lines += taken;
        self.after_return &= taken == 0;
        taken
    }

    /// Takes the next token if it is a short run of digits with plain white space on both sides.
    #[inline]
    pub fn take_plain_number(&mut self) -> Option<(Location, i64)> {
        let [gap @ (b' ' | b'\n'), rest @ ..] =
            self.buffer[self.start..self.end].first_chunk::<20>()?
        else {
            return None;
        };
        let (mut len, mut number) = (0, 0);
        while len < 18 && rest[len].is_ascii_digit() {
            (len, number) = (len + 1, number * 10 + i64::from(rest[len] - b'0'));
        }
        if len == 0 || self.after_return || !matches!(rest[len], b' ' | b'\n' | b'\r') {
            return None;
        }
        // Only the tokeniser notes that `2 000` may be one number.
        if len <= 3 && rest[len + 2].is_ascii_digit() & (rest[len..len + 2] == *b" 0") {
            return None;
        }
        let Location { line, column } = self.here;
        let (line, column) = if *gap == b' ' { (line, column + 1) } else { (line + 1, 1) };
        self.here = Location { line, column: column + len as u64 };
        (self.start, self.token_line) = (self.start + 1 + len, line);
        Some((Location { line, column }, number))
    }

    /// Moves to the start of the next token, and returns its first character.
    pub fn seek_token(
        &mut self,
        alphabet: &[char],
        across_lines: bool,
    ) -> io::Result<Option<char>> {
        let mut in_comment = false;
        while let Some((c, len)) = self.peek()? {
            if !in_comment && alphabet.binary_search(&c).is_ok() {
                return Ok(Some(c));
            }
            let ends_line = c == '\r' || (c == '\n' && !self.after_return);
            let starts_comment = c == '#' && self.dialect == Dialect::Input && !in_comment;
            if starts_comment && spreadsheet::starts_with_error_value(self.cell_ahead()?) {
                return Ok(Some(c));
            }
            self.comment_lines += u64::from(starts_comment && self.token_line < self.here.line);
            in_comment = !ends_line && (in_comment || starts_comment);
            if !(in_comment || self.dialect.is_separator(c)) {
                return Ok(Some(c));
            }
            (self.start, self.last_separator) = (self.start + len, c);
            self.after_return = c == '\r';
            self.here.column += u64::from(c != '\n');
            if ends_line {
                self.here = Location { line: self.here.line + 1, column: 1 };
                if !across_lines {
                    break;
                }
            }
        }
        Ok(None)
    }

    fn read_token(&mut self, alphabet: &[char], longest: usize) -> io::Result<Token<'_>> {
        let (location, mut is_cut) = (self.here, false);
        self.token.clear();
        (self.after_return, self.token_line) = (false, location.line);
        let is_number = self.dialect == Dialect::Input && alphabet.is_empty();
        if is_number {
            self.read_groups()?;
        }
        while let Some((c, len)) = self.peek()?
            && (!self.dialect.is_separator(c) || alphabet.binary_search(&c).is_ok())
        {
            if self.token.len() >= longest {
                is_cut = true;
                break;
            }
            if is_number && c.is_ascii_digit() && self.token == "0" {
                self.token.clear();
            }
            self.token.push(c);
            self.start += len;
            self.here.column += 1;
        }
        Ok(Token { text: &self.token, location, is_cut })
    }

    /// Makes one token of `2,000`, which is then refused as no number. Of `1,200` it only takes
    /// note, since the format may ask for two numbers.
    fn read_groups(&mut self) -> io::Result<()> {
        let before = self.last_separator;
        let Some(groups) = Groups::at_start_of(self.cell_ahead()?, before) else { return Ok(()) };
        if !groups.is_one_number && self.doubtful_number().is_some() {
            return Ok(());
        }
        let text = String::from_utf8_lossy(&self.buffer[self.start..][..groups.len]);
        let text = text.replace(|c: char| c.is_whitespace() || c == '\u{fffd}', " ");
        if groups.is_one_number {
            self.start += groups.len;
            self.here.column += text.chars().count() as u64;
            self.token = text;
        } else {
            self.doubtful = Some(DoubtfulNumber { location: self.here, text });
        }
        Ok(())
    }

    /// The unread bytes, as far as one cell of a spreadsheet may reach. It waits for none beyond
    /// the end of the line.
    fn cell_ahead(&mut self) -> io::Result<&[u8]> {
        while self.buffered_bytes() < LONGEST_CELL
            && !self.is_exhausted
            && !self.buffer[self.start..self.end].iter().any(|byte| matches!(byte, b'\r' | b'\n'))
        {
            self.fill(self.buffered_bytes() + 1)?;
        }
        Ok(&self.buffer[self.start..self.end.min(self.start + LONGEST_CELL)])
    }

    /// The next character and its length in bytes.
    #[inline]
    fn peek(&mut self) -> io::Result<Option<(char, usize)>> {
        match self.buffer[self.start..self.end].first() {
            Some(&byte) if byte.is_ascii() && char::from(byte) != CTRL_Z => {
                Ok(Some((byte.into(), 1)))
            }
            _ => self.peek_slowly(),
        }
    }

    fn peek_slowly(&mut self) -> io::Result<Option<(char, usize)>> {
        let Some(&first) = self.fill(1)?.first() else { return Ok(None) };
        if char::from(first) == CTRL_Z
            && self.fill(4)?[1..].trim_ascii().is_empty()
            && self.is_exhausted
        {
            return Ok(None);
        }
        let len = (first.leading_ones() as usize).clamp(1, 4);
        let decoded =
            self.fill(len)?.get(..len).and_then(|bytes| str::from_utf8(bytes).ok()?.chars().next());
        Ok(Some(decoded.map_or((char::REPLACEMENT_CHARACTER, 1), |c| (c, len))))
    }

    /// The unread bytes: at least `wanted` of them, unless the text ends first.
    fn fill(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.end - self.start < wanted && !self.is_exhausted {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.is_exhausted = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }
}
