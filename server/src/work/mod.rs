//! From request bytes to reply bytes: planning a batch, cutting it into jobs, and running them.

mod analysis;
mod answers;
mod attempts;
mod batch;
mod cursor;
mod job;
mod lane;
mod panics;
mod pipeline;
mod pool;
mod workers;

pub(crate) use self::analysis::analyze;
pub(crate) use self::answers::Answers;
pub(crate) use self::batch::PlannedBatch;
pub(crate) use self::lane::{ByLane, Demand, Lane};
pub(crate) use self::pipeline::answer_all;
pub(crate) use self::workers::Workers;
