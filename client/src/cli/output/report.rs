//! Writes the report of `check` or `grade`.

use perfectplay_judge::report::{Format, Report};
use perfectplay_judge::{Exit, Halt};
use perfectplay_solver::text::printable;

use super::{Destination, complain, remark, warn};

pub(crate) fn publish(
    report: &Report,
    out: Destination,
    format: Format,
    is_verbose: bool,
) -> Result<Exit, Halt> {
    if report.stopped_at.is_some() && report.is_empty() && out.has_old_file() {
        return Err(Halt::Interrupted);
    }
    report.warnings.iter().for_each(warn);
    let mut content = Vec::new();
    report.write(&mut content, format, is_verbose)?;
    out.write_whole(&content)?;
    report.grader_errors().for_each(complain);
    if let Some(test) = &report.stopped_at {
        remark(format_args!("interrupted: the report stops before {}", printable(test)));
    }
    Ok(report.exit())
}
