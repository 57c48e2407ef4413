//! The results of `check` and `grade`, in five formats.

mod html;
mod junit;
mod records;
mod results;
mod text;

use std::io::{self, Write};

pub use self::records::{csv_cell, csv_line};
pub use self::results::Report;
pub(crate) use self::results::{Graded, Sheet};
use crate::rows;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One of the formats that every command has.
    Rows(rows::Format),
    /// JUnit XML, for CI systems.
    Junit,
    /// One self-contained page.
    Html,
}

impl Report {
    /// Writes the report. In text, `is_verbose` lists the tests that pass too.
    pub fn write(&self, out: &mut impl Write, format: Format, is_verbose: bool) -> io::Result<()> {
        match format {
            Format::Rows(rows::Format::Text) => text::write(self, out, is_verbose),
            Format::Rows(rows::Format::Jsonl) => records::write_jsonl(self, out),
            Format::Rows(rows::Format::Csv) => records::write_csv(self, out),
            Format::Junit => out.write_all(junit::render(self).as_bytes()),
            Format::Html => out.write_all(html::render(self).as_bytes()),
        }
    }
}
