//! What commands write: results in each format, messages, and the progress bar.

mod analyses;
pub(crate) mod csv;
mod destination;
mod errors;
mod format;
mod messages;
mod progress;
mod report;
mod rows;

pub(crate) use self::analyses::Explainer;
pub(crate) use self::destination::{Destination, allow_closed_pipe};
pub(crate) use self::errors::{Errors, is_from_an_input};
pub(crate) use self::format::{Format, ReportFormat};
pub(crate) use self::messages::{complain, remark, start_logging, warn};
pub(crate) use self::progress::{Measure, ProgressDisplay};
pub(crate) use self::report::publish;
pub(crate) use self::rows::Rows;
