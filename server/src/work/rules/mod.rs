//! Works on the cases of rules files.
//!
//! What a case costs is unknown beforehand. It gets a brief trial in the quick lane, and then short
//! turns in the slow lane until it ends. So no case keeps a worker from other callers, and dropping
//! the call's future is all it takes to cancel one.

mod analysis;
mod answers;
mod runner;

pub(crate) use self::analysis::analyze_case;
pub(crate) use self::answers::answer_cases;
