//! Writes the report of `check` or `grade`.

use std::io;

use perfectplay_judge::report::{Report, ReportRecord};
use perfectplay_problem::text::printable;
use serde::Serialize;

use super::{
    Destination, OutputFormat, OutputRecord, RecordWriter, ReportFormat, complain, remark, warn,
};
use crate::cli::{CommandError, Exit};

pub(crate) fn publish(
    report: &Report,
    out: Destination,
    format: ReportFormat,
    is_verbose: bool,
) -> Result<Exit, CommandError> {
    if report.stopped_at.is_some() && report.is_empty() && out.has_old_file() {
        return Err(CommandError::Interrupted);
    }
    report.warnings.iter().for_each(warn);
    out.write_whole(&render(report, format, is_verbose).map_err(CommandError::Output)?)?;
    report.remarks.iter().for_each(remark);
    report.grader_errors().for_each(complain);
    if let Some(test) = &report.stopped_at {
        remark(format_args!("interrupted: the report stops before {}", printable(test)));
    }
    Ok(Exit::of_report(report))
}

fn render(report: &Report, format: ReportFormat, is_verbose: bool) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    match format {
        ReportFormat::Common(OutputFormat::Text) => report.write_text(&mut content, is_verbose)?,
        ReportFormat::Common(OutputFormat::Records(format)) => {
            let mut writer = RecordWriter::new(format);
            for record in report.records() {
                writer.write(&mut content, &record)?;
            }
        }
        ReportFormat::Junit => content = report.to_junit().into(),
        ReportFormat::Html => content = report.to_html().into(),
    }
    Ok(content)
}

impl OutputRecord for ReportRecord<'_> {
    const OMITS_NULLS: bool = true;

    fn csv_rows(&self) -> Vec<impl Serialize> {
        vec![self.with_bare_statuses()]
    }
}
