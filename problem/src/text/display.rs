//! Makes users' text safe and short enough to show.

use std::borrow::Cow;

/// Escapes the characters that could move the cursor, start a new line or reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\0' => escaped.push_str("\\0"),
            c if is_unsafe(c) => escaped.extend(c.escape_default()),
            c => escaped.push(c),
        }
    }
    escaped.into()
}

/// Someone's text in backquotes: printable, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 32;
    format!("`{}`", printable(&cut_short(text, SHOWN_CHARS)))
}

/// The first `most_chars` characters of `text`, and `…` if it has more.
pub fn cut_short(text: &str, most_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Makes `line` printable, and cuts its long tokens down to where they part from those of `other`.
pub fn shorten(line: &str, other: &str) -> String {
    const SHOWN: usize = 32;
    let others = other.split(' ').chain(std::iter::repeat(""));
    let cut = |(token, other): (&str, &str)| {
        let common =
            token.chars().zip(other.chars()).take_while(|(ours, theirs)| ours == theirs).count();
        let len = token.chars().count();
        let start =
            if len <= SHOWN || common < SHOWN || token == other { 0 } else { common - SHOWN / 2 };
        let shown: String = token.chars().skip(start).take(SHOWN).collect();
        let [before, after] =
            [start > 0, start + SHOWN < len].map(|is_cut| if is_cut { "…" } else { "" });
        format!("{before}{}{after}", visible(&shown))
    };
    line.split(' ').zip(others).map(cut).collect::<Vec<_>>().join(" ")
}

/// A no-break space or a stray byte-order mark would make a wrong token look like the right one.
fn visible(token: &str) -> String {
    let mut shown = String::new();
    for c in printable(token).chars() {
        if c.is_whitespace() || c == '\u{feff}' {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// As in `1 stone` and `2 stones`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
