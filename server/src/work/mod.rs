//! From request bytes to reply bytes: planning a batch, cutting it into jobs, running them.

mod batch;
mod feeder;
mod job;
mod pool;

pub(crate) use self::batch::PlannedBatch;
pub(crate) use self::feeder::{Cursor, run_jobs};
pub(crate) use self::job::{Job, Solved, admit, guarded};
pub(crate) use self::pool::{ByLane, Lane, Pool};
