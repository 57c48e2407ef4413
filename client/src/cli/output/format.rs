//! The values of `--format`.

/// How any command's results can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputFormat {
    /// For people, and for `solve` the contest's own output.
    Text,
    Records(RecordFormat),
}

/// The formats for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordFormat {
    /// One JSON object a line.
    Jsonl,
    /// A header, then one record a line.
    Csv,
}

/// How the report of `check` or `grade` can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReportFormat {
    Common(OutputFormat),
    /// JUnit XML, for CI systems.
    Junit,
    /// One self-contained page.
    Html,
}

/// How the result of `table` can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Common(OutputFormat),
    /// One self-contained page, with pictures.
    Html,
}

impl From<TableFormat> for ReportFormat {
    fn from(format: TableFormat) -> Self {
        match format {
            TableFormat::Common(format) => Self::Common(format),
            TableFormat::Html => Self::Html,
        }
    }
}

impl OutputFormat {
    pub(crate) const JSONL: Self = Self::Records(RecordFormat::Jsonl);
    pub(crate) const CSV: Self = Self::Records(RecordFormat::Csv);
}
