//! Which positions are answered, which are with a replica, and which wait for one.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use perfectplay_proto::wire::{self, Outcome};
use perfectplay_solver::{Method, Refusal, RefusalCode};
use tokio::sync::oneshot;

use super::link::LinkId;

/// Each time a stream breaks, the deliveries on it count a failure. From this many a delivery has a
/// stream to itself, so that it cannot make others fail. Later it is split into single positions,
/// and at last it is given up.
const FAILURES_TO_ISOLATE: u32 = 2;
const FAILURES_TO_SPLIT: u32 = 3;
const FAILURES_TO_GIVE_UP: u32 = 6;

/// Positions with consecutive ids, whose outcomes are handed over together.
pub(crate) struct Batch {
    first_id: u64,
    positions: Bytes,
    is_costly: bool,
    outcomes: Vec<Option<Outcome>>,
    unanswered: usize,
    done: oneshot::Sender<Vec<Option<Outcome>>>,
}

impl Batch {
    pub(crate) fn new(
        first_id: u64,
        len: usize,
        positions: Vec<u8>,
        is_costly: bool,
    ) -> (Self, oneshot::Receiver<Vec<Option<Outcome>>>) {
        let (done, outcomes) = oneshot::channel();
        (
            Self {
                first_id,
                positions: positions.into(),
                is_costly,
                outcomes: vec![None; len],
                unanswered: len,
                done,
            },
            outcomes,
        )
    }

    pub(super) fn refuse(mut self, refusal: &Refusal) {
        self.outcomes
            .iter_mut()
            .for_each(|outcome| _ = outcome.get_or_insert_with(|| Err(refusal.clone())));
        let _ = self.done.send(self.outcomes);
    }

    /// The encoded positions that have no outcome yet, with their ids.
    fn open_positions(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let all = (self.first_id..).zip(wire::split_items(&self.positions)).zip(&self.outcomes);
        all.filter(|(_, outcome)| outcome.is_none()).map(|(position, _)| position)
    }
}

/// What goes into one message: the unanswered positions of a batch, or just one of them. It is
/// known by its first id.
struct Delivery {
    batch: u64,
    /// The position, if it has been split off.
    single: Option<Bytes>,
    failures: u32,
    sent_on: Option<LinkId>,
}

/// The oldest delivery that waits for a replica.
pub(super) struct Next {
    pub(super) is_costly: bool,
    pub(super) must_go_alone: bool,
}

#[derive(Default)]
pub(super) struct InFlight {
    batches: BTreeMap<u64, Batch>,
    deliveries: BTreeMap<u64, Delivery>,
    waiting: BTreeSet<u64>,
}

impl InFlight {
    pub(super) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub(super) fn add(&mut self, batch: Batch) {
        self.queue(
            batch.first_id,
            Delivery { batch: batch.first_id, single: None, failures: 0, sent_on: None },
        );
        self.batches.insert(batch.first_id, batch);
    }

    fn queue(&mut self, id: u64, delivery: Delivery) {
        self.deliveries.insert(id, delivery);
        self.waiting.insert(id);
    }

    pub(super) fn peek(&self) -> Option<Next> {
        let delivery = &self.deliveries[self.waiting.first()?];
        Some(Next {
            is_costly: self.batches[&delivery.batch].is_costly,
            must_go_alone: delivery.failures >= FAILURES_TO_ISOLATE,
        })
    }

    /// Gives the delivery that [`InFlight::peek`] showed to `link`, and returns its message.
    pub(super) fn assign_to(&mut self, link: LinkId, method: Method) -> Option<Bytes> {
        let delivery = self.deliveries.get_mut(&self.waiting.pop_first()?)?;
        let batch = &self.batches[&delivery.batch];
        delivery.sent_on = Some(link);
        let positions = match &delivery.single {
            Some(position) => position.clone(),
            None if batch.unanswered == batch.outcomes.len() => batch.positions.clone(),
            None => batch.open_positions().flat_map(|(_, position)| position).copied().collect(),
        };
        let mut ending = Vec::new();
        wire::write_method(&mut ending, method);
        Some(if ending.is_empty() { positions } else { [&positions[..], &ending].concat().into() })
    }

    /// Records an outcome. If it completes a delivery, returns the link that carried that.
    #[inline]
    pub(super) fn record(&mut self, id: u64, outcome: Outcome) -> Option<LinkId> {
        let (&first_id, batch) = self.batches.range_mut(..=id).next_back()?;
        let slot = batch
            .outcomes
            .get_mut(usize::try_from(id - first_id).ok()?)
            .filter(|slot| slot.is_none())?;
        *slot = Some(outcome);
        batch.unanswered -= 1;
        let is_batch_done = batch.unanswered == 0;
        if is_batch_done {
            let batch = self.batches.remove(&first_id)?;
            let _ = batch.done.send(batch.outcomes);
        }
        let is_single = self.deliveries.get(&id).is_some_and(|delivery| delivery.single.is_some());
        let done = if is_single { id } else { is_batch_done.then_some(first_id)? };
        self.waiting.remove(&done);
        self.deliveries.remove(&done)?.sent_on
    }

    /// Takes back what `link` carried. `blame` is the failure, if its deliveries might have caused it.
    pub(super) fn take_back(&mut self, link: LinkId, blame: Option<&str>) {
        let carried: Vec<(u64, Delivery)> =
            self.deliveries.extract_if(.., |_, delivery| delivery.sent_on == Some(link)).collect();
        for (id, delivery) in carried {
            let delivery = Delivery {
                sent_on: None,
                failures: delivery.failures + u32::from(blame.is_some()),
                ..delivery
            };
            if delivery.failures >= FAILURES_TO_GIVE_UP {
                let cause = format!(
                    "gave up after {FAILURES_TO_GIVE_UP} failed attempts; the last: {}",
                    blame.unwrap_or_default()
                );
                self.record(id, Err(Refusal::new(RefusalCode::Unsolved, cause)));
            } else if delivery.failures >= FAILURES_TO_SPLIT && delivery.single.is_none() {
                let batch = &self.batches[&delivery.batch];
                let singles: Vec<_> = batch
                    .open_positions()
                    .map(|(id, position)| (id, batch.positions.slice_ref(position)))
                    .collect();
                singles.into_iter().for_each(|(id, position)| {
                    self.queue(id, Delivery { single: Some(position), ..delivery })
                });
            } else {
                self.queue(id, delivery);
            }
        }
    }

    pub(super) fn refuse_all(self, refusal: &Refusal) {
        self.batches.into_values().for_each(|batch| batch.refuse(refusal));
    }
}
