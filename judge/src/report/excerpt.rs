//! The start of an input or output, for people to read.

use perfectplay_problem::text::{cut_short, printable};

const MOST_LINES: usize = 40;
const LINE_CHARS: usize = 200;

/// An excerpt needs no more of a text than this, and one byte to tell that it goes on.
pub(crate) const EXCERPT_BYTES: usize = 1 << 10;

/// Printable lines, of which the last is `…` if the text goes on.
pub(crate) fn excerpt(text: &[u8]) -> Vec<String> {
    let start = String::from_utf8_lossy(&text[..text.len().min(EXCERPT_BYTES)]);
    let mut lines = start.trim_end().lines();
    let shown =
        |line: &str| printable(&cut_short(line, LINE_CHARS).replace('\t', " ")).into_owned();
    let mut excerpt = Vec::from_iter(lines.by_ref().take(MOST_LINES).map(shown));
    if lines.next().is_some() || text.len() > EXCERPT_BYTES {
        excerpt.push("…".to_owned());
    }
    excerpt
}
