//! Writes results that have both a paragraph for people and a record for programs.

use std::io::{self, Write};

use super::{Format, OutputRecord, RecordWriter};

pub(crate) trait Printable: OutputRecord {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()>;
}

pub(crate) enum Printer {
    Text { is_first: bool },
    Records(RecordWriter),
}

impl Printer {
    pub(crate) fn new(format: Format) -> Self {
        match format {
            Format::Text => Self::Text { is_first: true },
            Format::Records(format) => Self::Records(RecordWriter::new(format)),
        }
    }

    pub(crate) fn print(&mut self, out: &mut impl Write, item: &impl Printable) -> io::Result<()> {
        match self {
            Self::Text { is_first } => {
                if !*is_first {
                    writeln!(out)?;
                }
                *is_first = false;
                item.write_text(out)
            }
            Self::Records(records) => records.write(out, item),
        }
    }
}
