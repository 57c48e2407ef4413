//! What the name of a file says.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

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

pub(super) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}
