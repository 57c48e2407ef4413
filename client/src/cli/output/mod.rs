//! What commands write: results in each format, messages, and the progress bar.

mod analyses;
mod destination;
mod error_fields;
mod errors;
mod format;
mod handouts;
mod messages;
mod printer;
mod progress;
mod records;
mod report;
mod rows;
mod status;
mod stream;
mod stress;
mod table;

pub(crate) use self::analyses::AnalysisRecord;
pub(crate) use self::destination::{Destination, allow_closed_pipe};
pub(crate) use self::errors::{Errors, is_from_an_input};
pub(crate) use self::format::{OutputFormat, RecordFormat, ReportFormat, TableFormat};
pub(crate) use self::handouts::Handouts;
pub(crate) use self::messages::{complain, remark, start_logging, warn};
pub(crate) use self::printer::{Printable, RecordPrinter};
pub(crate) use self::progress::ProgressDisplay;
pub(crate) use self::records::{OutputRecord, RecordWriter};
pub(crate) use self::report::publish;
pub(crate) use self::rows::Rows;
pub(crate) use self::stress::publish_stress;
pub(crate) use self::table::{TableWriter, report_trouble};
