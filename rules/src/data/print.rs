//! Data as Python would write it.

use std::fmt::{self, Write};

use perfectplay_search::Nest;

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
            _ if let Some(number) = self.as_float() => f.write_str(&float_text(number)),
            Self::Rare(Nest::Big, _) if let Some(integer) = self.as_exact() => {
                write!(f, "{integer}")
            }
            _ if let Some(number) = self.as_exact() => {
                write!(f, "Fraction({}, {})", number.numerator(), number.denominator())
            }
            _ => {
                let (nest, items) = self.nest().expect("nothing else is left");
                let [opening, closing] = match (nest, items.len()) {
                    (Nest::Sum, _) => ["Sum(", ")"],
                    (Nest::Set, 0) => ["frozenset(", ")"],
                    (Nest::Set, _) => ["frozenset({", "})"],
                    (Nest::Dict, _) => ["{", "}"],
                    (_, 1) => ["(", ",)"],
                    _ => ["(", ")"],
                };
                let mut unread = items.unpacker();
                f.write_str(opening)?;
                for index in 0..items.len() {
                    let gap = if nest == Nest::Dict && index % 2 == 1 { ": " } else { ", " };
                    write!(f, "{}{}", if index == 0 { "" } else { gap }, unread.data())?;
                }
                f.write_str(closing)
            }
        }
    }
}

/// A float as Python's `repr` writes it.
pub(crate) fn float_text(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').map(|(digits, power)| (digits, power.parse().unwrap_or(0))) {
        Some((_, -4..16)) if number.fract() == 0.0 => format!("{number}.0"),
        Some((_, -4..16)) | None => number.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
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
