//! Writes results that have both a paragraph for people and a record for programs.

use std::io::{self, Write};

use super::{OutputFormat, OutputRecord, RecordWriter};

pub(crate) trait Printable: OutputRecord {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()>;
}

pub(crate) enum RecordPrinter {
    Text { is_first: bool },
    Records(RecordWriter),
}

impl RecordPrinter {
    pub(crate) fn new(format: OutputFormat) -> Self {
        match format {
            OutputFormat::Text => Self::Text { is_first: true },
            OutputFormat::Records(format) => Self::Records(RecordWriter::new(format)),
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
