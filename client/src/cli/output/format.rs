//! The formats of results.

/// How results are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// For people, and for `solve` the contest's own output.
    Text,
    /// One JSON object a line.
    Jsonl,
    /// A header, then one record a line.
    Csv,
}

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReportFormat {
    /// One of the formats that every command has.
    Rows(Format),
    /// JUnit XML, for CI systems.
    Junit,
    /// One self-contained page.
    Html,
}
