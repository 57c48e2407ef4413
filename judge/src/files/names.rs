//! What the name of a file says.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use perfectplay_problem::text::printable;

/// A name as text. Bytes that are not UTF-8 are escaped, so that different names stay different.
pub(crate) fn text_of(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(crate) fn is_gzip(name: &[u8]) -> bool {
    name.last_chunk::<3>().is_some_and(|end| end.eq_ignore_ascii_case(b".gz"))
}

/// A Kattis package may keep its time limit in a hidden file.
pub(crate) fn is_clutter(name: &str) -> bool {
    (name.starts_with('.') && name != ".timelimit") || name == "__MACOSX"
}

/// The first few names, and how many follow.
pub(crate) fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 10;
    let hidden = names.len().saturating_sub(SHOWN);
    let names = names.take(SHOWN).map(printable).collect::<Vec<_>>().join(", ");
    if hidden == 0 { names } else { format!("{names} and {hidden} more") }
}
