//! Writes the values that `cases` reads as plain text.

use std::io::Write;

use perfectplay_problem::text::Decimal;
use perfectplay_rules::{Data, Request};

#[derive(Default)]
pub(super) struct Transcript {
    pub(super) text: Vec<u8>,
    pub(super) place: Place,
    /// Whether the file has a line break, or lacks one, against what `cases` describes.
    pub(super) has_other_layout: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    has_token: bool,
    /// How many lines `cases` has ended since the last token. They are not written yet.
    line_ends: u64,
}

impl Transcript {
    /// Adds a token, which the file has put `line_ends_in_file` lines after the last one.
    pub(super) fn push(&mut self, token: &Data, line_ends_in_file: Option<u64>) {
        let Place { has_token, line_ends } = self.place;
        let in_file = line_ends_in_file.filter(|_| has_token).unwrap_or(line_ends);
        // An empty list or word is a line that a program may wait for. Any other blank line is one
        // that it does not expect.
        let written = if line_ends > 1 || !has_token { line_ends } else { in_file.min(1) };
        self.has_other_layout |= written != line_ends || in_file > line_ends;
        if has_token && written == 0 {
            self.text.push(b' ');
        }
        self.write_line_ends(written);
        match token {
            Data::Text(word) => self.text.extend(word.as_str().bytes()),
            number => write!(self.text, "{number}").expect("memory takes any write"),
        }
        self.place = Place { has_token: true, line_ends: 0 };
    }

    /// Adds what `request` has been given, in the exact layout.
    pub(super) fn push_read(&mut self, request: &Request, data: &Data) {
        match (request, data) {
            (&Request::Decimal { digits, .. }, &Data::Int(scaled)) => {
                self.push(&Decimal { scaled, digits }.to_string().as_str().into(), None);
            }
            (Request::Grid { .. }, Data::Tuple(rows)) => self.push_rows(rows, 1),
            (Request::Graph(graph), Data::Tuple(numbers)) => self.push_rows(numbers, graph.width()),
            _ => self.push_all(data),
        }
        self.end_request(request);
    }

    /// Puts `width` tokens in each line, and leaves the last line open.
    fn push_rows(&mut self, tokens: &[Data], width: usize) {
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && index % width == 0 {
                self.end_line();
            }
            self.push(token, None);
        }
    }

    fn push_all(&mut self, data: &Data) {
        match data {
            Data::Tuple(items) | Data::Sum(items) => {
                for item in items.iter() {
                    self.push_all(item);
                }
            }
            Data::Text(word) if word.as_str().is_empty() => {}
            Data::Text(_) | Data::Int(_) => self.push(data, None),
            _ => {}
        }
    }

    pub(super) fn end_line(&mut self) {
        self.place.line_ends += 1;
    }

    /// Follows the tokens of `request`.
    pub(super) fn end_request(&mut self, request: &Request) {
        self.place.line_ends += u64::from(ends_line(request));
    }

    pub(super) fn finish(&mut self) {
        self.write_line_ends(self.place.line_ends.max(1));
    }

    fn write_line_ends(&mut self, count: u64) {
        self.text.extend((0..count).map(|_| b'\n'));
    }
}

pub(super) fn ends_line(request: &Request) -> bool {
    match request {
        Request::AtEnd => false,
        Request::Integer { ends_line, .. }
        | Request::List { ends_line, .. }
        | Request::Word { ends_line, .. }
        | Request::Choice { ends_line, .. }
        | Request::Decimal { ends_line, .. } => *ends_line,
        Request::Grid { rows, .. } => *rows > 0,
        Request::Graph(graph) => graph.edges > 0,
        Request::Line { .. } => true,
    }
}
