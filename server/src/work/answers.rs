//! The results that a worker gathers in one job.

use std::sync::atomic::Ordering::Relaxed;

use perfectplay_problem::{Answer, Refusal};
use perfectplay_proto::wire::{self, Outcome, RawPosition};
use perfectplay_search::Reservation;

use super::batch::{PlannedBatch, PlannedPosition};
use crate::metrics::OutcomeCounts;

#[derive(Default)]
pub(crate) struct Answers {
    /// As a reply message.
    pub(crate) reply: Vec<u8>,
    /// The rank of each in its request.
    pub(crate) ranks: Vec<u32>,
    pub(super) counts: OutcomeCounts,
    /// It covers long answers of rules files, until there is room for them among the replies.
    pub(super) memory: Vec<Reservation>,
}

impl Answers {
    #[inline]
    pub(super) fn push_case(
        &mut self,
        batch: &PlannedBatch,
        entry: &PlannedPosition,
        outcome: Result<(Answer, Option<Reservation>), Refusal>,
    ) {
        let outcome = outcome.map(|(answer, memory)| {
            self.memory.extend(memory);
            answer
        });
        self.push(batch, (entry, &batch.position(entry)), outcome);
    }

    /// An error loses its message once its batch has no room left for those.
    #[inline]
    pub(super) fn push(
        &mut self,
        batch: &PlannedBatch,
        (entry, raw): (&PlannedPosition, &RawPosition),
        outcome: Outcome,
    ) {
        let outcome = outcome.map_err(|refusal| {
            let take =
                |room: usize| room.checked_sub(refusal.message().len() + wire::MESSAGE_FRAMING);
            match batch.error_room.try_update(Relaxed, Relaxed, take) {
                Ok(_) => refusal,
                Err(_) => Refusal::new(refusal.code(), ""),
            }
        });
        self.counts.count(raw.game(), &outcome);
        self.ranks.push(entry.start);
        wire::write_result(&mut self.reply, raw.id, &outcome);
    }
}
