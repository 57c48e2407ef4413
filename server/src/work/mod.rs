//! From request bytes to reply bytes: planning a batch, cutting it into jobs, running them.

mod analysis;
mod batch;
mod cursor;
mod job;
mod lane;
mod panics;
mod pool;
mod rules;
mod workers;

pub(crate) use self::analysis::{analysis_lane, is_of_rules, run_analysis};
pub(crate) use self::batch::PlannedBatch;
pub(crate) use self::cursor::{Cursor, JOB_REPLY_BYTES};
pub(crate) use self::job::{Job, Solved, run_jobs};
pub(crate) use self::lane::{ByLane, Lane};
pub(crate) use self::rules::{CaseResults, analyze_case, answer_cases};
pub(crate) use self::workers::Workers;
