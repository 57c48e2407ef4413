//! Writes the result of `stress`.

use std::io::{self, Write};

use perfectplay_judge::report::StressReport;

use super::{Destination, OutputFormat, RecordWriter, complain, remark, warn};
use crate::cli::{CommandError, Exit};

pub(crate) fn publish_stress(
    report: &StressReport,
    out: Destination,
    format: OutputFormat,
) -> Result<Exit, CommandError> {
    report.warnings.iter().for_each(warn);
    if report.has_result() {
        out.write_whole(&render(report, format).map_err(CommandError::Output)?)?;
    }
    if report.is_interrupted {
        remark("interrupted");
        return Ok(Exit::Interrupted);
    }
    if let Some(fault) = &report.fault {
        complain(fault);
        return Ok(Exit::of_finding(fault));
    }
    Ok(if report.has_failure() { Exit::Wrong } else { Exit::Ok })
}

fn render(report: &StressReport, format: OutputFormat) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    match format {
        OutputFormat::Text => report.write_text(&mut content)?,
        OutputFormat::Records(format) => {
            if let Some(record) = report.failure_record() {
                RecordWriter::new(format).write(&mut content, &record)?;
            }
            writeln!(content, "{}", serde_json::to_string(&report.summary_record())?)?;
        }
    }
    Ok(content)
}
