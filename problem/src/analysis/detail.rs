//! How much of a long analysis is written out.

use std::io::{self, Write};

/// How much of an analysis a person is shown. Records for programs always have all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The most telling items of each long list.
    Summary,
    /// Everything.
    Full,
}

impl Detail {
    /// How many items of one list are shown.
    pub fn most_items(self) -> usize {
        match self {
            Self::Summary => 20,
            Self::Full => usize::MAX,
        }
    }

    /// Ends a list of `len` items with a line that counts the hidden ones, if there are any.
    pub fn write_rest(self, out: &mut dyn Write, len: usize) -> io::Result<()> {
        match len.saturating_sub(self.most_items()) {
            0 => Ok(()),
            hidden => writeln!(out, "and {hidden} more, which -v lists"),
        }
    }
}
