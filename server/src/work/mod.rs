//! From request bytes to reply bytes: planning a batch, cutting it into jobs, running them.

mod batch;
mod cursor;
mod job;
mod lane;
mod pool;

pub(crate) use self::batch::PlannedBatch;
pub(crate) use self::cursor::{Cursor, run_jobs};
pub(crate) use self::job::{Job, Solved, admit, guarded};
pub(crate) use self::lane::{ByLane, Lane};
pub(crate) use self::pool::Pool;
