//! How many deliveries a link may carry at once.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use super::{COSTLY_WORK, Cost};

/// A link that took longer to open has waited for something other than the network.
const LONGEST_ROUND_TRIP: Duration = Duration::from_secs(1);

/// Two deliveries for each worker keep a replica busy, and leave the rest of the queue to whoever
/// is faster. A distant replica also needs those that are on their way. So the credit grows with
/// what was finished in the last round trip, and doubles for as long as the network is the limit.
pub(super) struct Credit {
    workers: usize,
    /// The shortest time that anything has taken to come back.
    round_trip: Duration,
    /// When the unfinished deliveries were sent.
    sent: VecDeque<Instant>,
    /// When deliveries were finished, up to a round trip before the last one.
    finished: VecDeque<Instant>,
}

impl Credit {
    pub(super) fn new(workers: usize, opened_in: Duration) -> Self {
        let round_trip = opened_in.min(LONGEST_ROUND_TRIP);
        Self { workers, round_trip, sent: VecDeque::new(), finished: VecDeque::new() }
    }

    /// The deliveries that are unfinished.
    pub(super) fn load(&self) -> usize {
        self.sent.len()
    }

    /// Whether it carries more than the workers need, so that another replica could have had some.
    pub(super) fn has_surplus(&self) -> bool {
        self.load() > 2 * self.workers
    }

    pub(super) fn note_sent(&mut self) {
        self.sent.push_back(Instant::now());
    }

    pub(super) fn note_finished(&mut self) {
        // They may finish in any order, but none sooner than a round trip after the oldest was sent.
        if let Some(oldest) = self.sent.pop_front() {
            self.round_trip = self.round_trip.min(oldest.elapsed());
        }
        self.finished.retain(|time| time.elapsed() < self.round_trip);
        self.finished.push_back(Instant::now());
    }

    /// How many it may carry, if the next is of this cost.
    pub(super) fn deliveries(&self, cost: Cost) -> usize {
        let recent = self.finished.iter().filter(|time| time.elapsed() < self.round_trip).count();
        // This much cheap work is known to fit a round trip, with no need to see it done first.
        let certain = match cost {
            Cost::Cheap => self.workers * self.round_trip.div_duration_f32(COSTLY_WORK) as usize,
            Cost::Costly | Cost::Unknown => 0,
        };
        2 * self.workers + certain.max(2 * recent.saturating_sub(1))
    }
}
