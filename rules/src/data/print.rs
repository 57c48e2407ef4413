//! Data as Python would write it.

use std::fmt::{self, Write};

use super::Data;

impl Data {
    /// How it prints, cut short after about `most_bytes`. The rest is not visited.
    #[doc(hidden)]
    pub fn shortened(&self, most_bytes: usize) -> String {
        struct Bounded(String, usize);
        impl Write for Bounded {
            fn write_str(&mut self, piece: &str) -> fmt::Result {
                if self.0.len() + piece.len() > self.1 {
                    return Err(fmt::Error);
                }
                self.0.write_str(piece)
            }
        }
        let mut out = Bounded(String::new(), most_bytes);
        match write!(out, "{self}") {
            Ok(()) => out.0,
            Err(_) => out.0 + "…",
        }
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(flag) => f.write_str(if *flag { "True" } else { "False" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Text(text) => write_quoted(f, text.as_str().chars()),
            Self::Tuple(items) | Self::Sum(items) => {
                let (is_sum, mut unread) = (matches!(self, Self::Sum(_)), items.unpacker());
                f.write_str(if is_sum { "Sum(" } else { "(" })?;
                for index in 0..items.len() {
                    write!(f, "{}{}", if index == 0 { "" } else { ", " }, unread.data())?;
                }
                f.write_str(if items.len() == 1 && !is_sum { ",)" } else { ")" })
            }
        }
    }
}

/// Writes a string as Python's `repr` does.
pub(crate) fn write_quoted(
    out: &mut impl Write,
    text: impl Iterator<Item = char> + Clone,
) -> fmt::Result {
    let has = |wanted: char| text.clone().any(|c| c == wanted);
    let quote = if has('\'') && !has('"') { '"' } else { '\'' };
    out.write_char(quote)?;
    for c in text {
        match c {
            '\\' | '\n' | '\r' | '\t' => write!(out, "{}", c.escape_default())?,
            _ if c == quote => write!(out, "\\{c}")?,
            _ if is_printable(c) => out.write_char(c)?,
            ..'\u{100}' => write!(out, "\\x{:02x}", u32::from(c))?,
            '\u{100}'..'\u{10000}' => write!(out, "\\u{:04x}", u32::from(c))?,
            _ => write!(out, "\\U{:08x}", u32::from(c))?,
        }
    }
    out.write_char(quote)
}

/// Rust and Python escape the same characters, but Rust adds a combining mark that starts a string.
fn is_printable(c: char) -> bool {
    if c.is_ascii() { !c.is_control() } else { format!("a{c}").escape_debug().count() == 2 }
}
