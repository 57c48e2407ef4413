//! The text of a rules file, and places in it.

use std::ops::Range;

use crate::Text;

/// A run of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// A rules file, with the name that messages call it by. Clones share the text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    name: Text,
    text: Text,
}

impl Source {
    /// The size of the largest rules file.
    pub const MOST_BYTES: usize = 256 << 10;

    /// Takes `text` with any line ends, and with or without a byte-order mark.
    ///
    /// # Errors
    ///
    /// If it is longer than [`Source::MOST_BYTES`].
    pub fn new(name: &str, text: &str) -> Result<Self, &'static str> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        if text.len() > Self::MOST_BYTES {
            return Err("a rules file may have at most 256 KiB");
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name: Text::new(name), text: Text::new(&text) })
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The content, in which every line ends with a line feed alone.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The line and the column where `span` starts, both from 1.
    pub fn place(&self, span: Span) -> (usize, usize) {
        let before = &self.text.as_str()[..span.range().start];
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, in_line.chars().count() + 1)
    }

    /// The first line of what `span` covers.
    pub fn excerpt(&self, span: Span) -> &str {
        self.text.as_str()[span.range()].lines().next().unwrap_or_default()
    }

    /// The excerpt, or its whole line where the span covers only white space.
    pub(crate) fn quote(&self, span: Span) -> &str {
        let (text, excerpt) = (self.text.as_str(), self.excerpt(span));
        if !excerpt.trim().is_empty() {
            return excerpt;
        }
        let line_start = text[..span.range().start].rfind('\n').map_or(0, |end| end + 1);
        text[line_start..].lines().next().unwrap_or_default().trim()
    }
}
