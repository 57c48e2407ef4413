//! Spreads batches over replicas, and sends again what a lost one left unanswered.
//!
//! There is one link to each replica, and all take their work from one queue. Replicas are found by
//! opening links and seeing who answers, which works alike for addresses and through proxies.

mod analysis_link;
mod credit;
mod discovery;
mod dispatcher;
#[cfg(test)]
mod fake;
mod in_flight;
mod link;
mod solve_link;
#[cfg(test)]
mod tests;
mod waiting;

pub(crate) use self::analysis_link::AnalysisLinks;
pub(crate) use self::dispatcher::start;
pub(crate) use self::in_flight::{Batch, COSTLY_WORK, Cost, Outcomes, unanswered};
pub(crate) use self::solve_link::SolveLinks;
pub(crate) use self::waiting::WaitingAnswer;
