//! Limits the parts of a rules file that run in the client: its top level, `cases` and `SUBTASKS`.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_search::{Allowance, Budget, Cancel};

/// 1 GiB, and `longest_time` between two signs of progress, at which the owner restarts the clock.
pub(super) fn local_allowance(longest_time: Duration) -> Arc<Allowance> {
    Allowance::new(&Budget::for_one(1 << 30), longest_time, Arc::new(Cancel::default()))
}
