//! What the server tells about itself.

mod metrics;

pub(crate) use self::metrics::{Metrics, OutcomeCounts, render};
