//! The flags that choose a format and a place for results.

use std::path::PathBuf;

use clap::Args;
use perfectplay_judge::File;

use super::{ConnectionFlags, values};
use crate::cli::CommandError;
use crate::cli::output::{Destination, OutputFormat, ReportFormat};

#[derive(Args)]
pub(crate) struct RowOutput {
    /// How to write the results
    #[arg(long, default_value = "text", value_parser = values::row_format())]
    pub(crate) format: OutputFormat,
    /// Write the results here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ReportOutput {
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = values::report_format())]
    pub(crate) format: ReportFormat,
    /// Write the report here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// In text, list every test of `check` and every failure of `grade`
    #[arg(short, long)]
    pub(crate) verbose: bool,
}

impl RowOutput {
    pub(crate) fn destination<'a>(
        &self,
        connection: &ConnectionFlags,
        sources: impl Iterator<Item = &'a File>,
    ) -> Result<Destination, CommandError> {
        Destination::new(
            self.output.as_deref(),
            ReportFormat::Common(self.format),
            &connection.files(),
            sources,
        )
    }
}

impl ReportOutput {
    pub(crate) fn destination<'a>(
        &self,
        connection: &ConnectionFlags,
        sources: impl Iterator<Item = &'a File>,
    ) -> Result<Destination, CommandError> {
        Destination::new(self.output.as_deref(), self.format, &connection.files(), sources)
    }
}
