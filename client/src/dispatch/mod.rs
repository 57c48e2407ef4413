//! Spreads batches over replicas, and sends again what a lost one left unanswered.
//!
//! There is one stream to each replica, and each pulls from one queue. Replicas are found by
//! opening streams and reading who took them, which works alike for addresses and through proxies.

mod dispatcher;
mod in_flight;
mod link;

pub(crate) use self::dispatcher::run;
pub(crate) use self::in_flight::Batch;
