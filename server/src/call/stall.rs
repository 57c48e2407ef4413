//! When a call must give way to others. Being slow harms nobody until someone waits.

use std::time::Duration;

use perfectplay_proto::Reason;
use tonic::Status;

use super::{Call, Upload};
use crate::connection::TrafficMeter;
use crate::memory::Quota;

/// How often a call checks whether it is in others' way.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// Calls on one connection take turns on its link. While that is busy, a call may go this many
/// times as long without progress. Clients take long turns, and the server short ones.
const UPLOAD_TURNS: u32 = 30;
const DOWNLOAD_TURNS: u32 = 6;

impl Call {
    /// Resolves once the call is in others' way, with the status that says how.
    pub(crate) async fn must_give_way(&self) -> Status {
        loop {
            tokio::time::sleep(WATCH_INTERVAL).await;
            if let Some(status) = self.reason_to_give_way() {
                return status;
            }
        }
    }

    fn reason_to_give_way(&self) -> Option<Status> {
        let (state, timeout) = (&self.state, self.state.config.stall_timeout);
        // Even a busy call has short gaps between its bytes.
        let patience = timeout.max(WATCH_INTERVAL);
        let (slots, requests, replies) =
            (self.slot.budget(), &state.request_bytes, &state.reply_bytes);

        let is_wanted = |budget: &Quota| budget.is_wanted_from(self.slot.owner());
        let blocks_requests = is_wanted(slots) || is_wanted(requests);
        let blocks_any = blocks_requests || replies.values().any(|replies| is_wanted(replies));
        let stalled = |fault: &str| {
            let cause = format!("the call {fault} for {timeout:?} while others waited");
            Some(Reason::Stalled.status(format!("{cause} (--stall-timeout)")))
        };
        let is_over_share = |budget: &Quota| budget.is_over_share(self.slot.owner(), patience);
        let over_share = |what: &str| {
            let cause =
                format!("this caller held more than its share of the {what} while others waited");
            Some(Reason::Busy.status(cause))
        };

        let patience_on = |link: &TrafficMeter, turns: u32| {
            if link.is_busy_within(patience) { patience * turns } else { patience }
        };
        let upload_patience = patience_on(&self.connection.incoming, UPLOAD_TURNS);
        let download_patience = patience_on(&self.connection.outgoing, DOWNLOAD_TURNS);
        let Upload { has_begun, owed } = *self.upload.lock();
        // A call that has had no byte yet may be waiting for its first turn.
        let idle_patience = if has_begun { patience } else { upload_patience };

        if blocks_any && self.outbox.is_stalled_for(download_patience) {
            stalled("left a reply unread")
        } else if blocks_requests && owed.is_some_and(|owed| owed.is_behind_by(upload_patience)) {
            stalled("left a request unfinished")
        } else if is_wanted(slots) && self.is_idle_for(idle_patience) {
            stalled("was idle")
        } else if slots.is_over_share(self.slot.owner(), WATCH_INTERVAL) {
            // A call waits only briefly for a slot, so this cannot take the whole timeout.
            over_share("call slots")
        } else if is_over_share(requests) {
            over_share("memory for requests")
        } else if replies.values().any(|replies| is_over_share(replies)) {
            over_share("memory for replies")
        } else {
            None
        }
    }

    /// Whether it has had no request to work on and nothing to say.
    pub(crate) fn is_idle_for(&self, time: Duration) -> bool {
        self.request_memory.is_idle_for(time) && self.outbox.is_quiet_for(time)
    }
}
