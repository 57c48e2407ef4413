//! From request bytes to reply bytes: planning a batch, cutting it into jobs, running them.

mod analysis;
mod answers;
mod batch;
mod cursor;
mod job;
mod lane;
mod panics;
mod pool;
mod rules;
mod workers;

pub(crate) use self::analysis::analyze;
pub(crate) use self::answers::Answers;
pub(crate) use self::batch::PlannedBatch;
pub(crate) use self::cursor::{Cursor, JOB_REPLY_BYTES};
pub(crate) use self::job::{Job, run_jobs};
pub(crate) use self::lane::{ByLane, Lane};
pub(crate) use self::rules::answer_cases;
pub(crate) use self::workers::Workers;
