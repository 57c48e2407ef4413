//! What the server tells about itself: its status, its metrics and its logs.

mod metrics;
mod page;
mod snapshot;
mod status;

pub(crate) use self::metrics::{Metrics, OutcomeCounts};
pub(crate) use self::page::metrics_page;
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::status::status;
