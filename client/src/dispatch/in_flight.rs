//! Which positions are answered, which are with a replica, and which wait for one.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use perfectplay_proto::wire::{self, Outcome};
use perfectplay_solver::{Method, Refusal, RefusalCode};
use tokio::sync::oneshot;

use super::link::LinkId;

/// A parcel that was on a stream when it broke gets a strike. From this many it travels alone, so
/// that it can take nothing else down; then it is split into single positions; then given up.
const STRIKES_TO_ISOLATE: u32 = 2;
const STRIKES_TO_SPLIT: u32 = 3;
const STRIKES_TO_GIVE_UP: u32 = 6;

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
struct Parcel {
    batch: u64,
    /// The position, if it has been split off.
    single: Option<Bytes>,
    strikes: u32,
    carrier: Option<LinkId>,
}

/// The oldest parcel that waits for a replica.
pub(super) struct Next {
    pub(super) is_costly: bool,
    pub(super) must_go_alone: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    batches: BTreeMap<u64, Batch>,
    parcels: BTreeMap<u64, Parcel>,
    waiting: BTreeSet<u64>,
}

impl Ledger {
    pub(super) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub(super) fn add(&mut self, batch: Batch) {
        self.queue(
            batch.first_id,
            Parcel { batch: batch.first_id, single: None, strikes: 0, carrier: None },
        );
        self.batches.insert(batch.first_id, batch);
    }

    fn queue(&mut self, id: u64, parcel: Parcel) {
        self.parcels.insert(id, parcel);
        self.waiting.insert(id);
    }

    pub(super) fn peek(&self) -> Option<Next> {
        let parcel = &self.parcels[self.waiting.first()?];
        Some(Next {
            is_costly: self.batches[&parcel.batch].is_costly,
            must_go_alone: parcel.strikes >= STRIKES_TO_ISOLATE,
        })
    }

    /// Gives the parcel that [`Ledger::peek`] showed to `link`, and returns its message.
    pub(super) fn hand_to(&mut self, link: LinkId, method: Method) -> Option<Bytes> {
        let parcel = self.parcels.get_mut(&self.waiting.pop_first()?)?;
        let batch = &self.batches[&parcel.batch];
        parcel.carrier = Some(link);
        let positions = match &parcel.single {
            Some(position) => position.clone(),
            None if batch.unanswered == batch.outcomes.len() => batch.positions.clone(),
            None => batch.open_positions().flat_map(|(_, position)| position).copied().collect(),
        };
        let mut ending = Vec::new();
        wire::write_method(&mut ending, method);
        Some(if ending.is_empty() { positions } else { [&positions[..], &ending].concat().into() })
    }

    /// Records an outcome. If it completes a parcel, returns the link that carried that.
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
        let is_single = self.parcels.get(&id).is_some_and(|parcel| parcel.single.is_some());
        let done = if is_single { id } else { is_batch_done.then_some(first_id)? };
        self.waiting.remove(&done);
        self.parcels.remove(&done)?.carrier
    }

    /// Takes back what `link` carried. `blame` is the failure, if its parcels might have caused it.
    pub(super) fn recall(&mut self, link: LinkId, blame: Option<&str>) {
        let carried: Vec<(u64, Parcel)> =
            self.parcels.extract_if(.., |_, parcel| parcel.carrier == Some(link)).collect();
        for (id, parcel) in carried {
            let parcel = Parcel {
                carrier: None,
                strikes: parcel.strikes + u32::from(blame.is_some()),
                ..parcel
            };
            if parcel.strikes >= STRIKES_TO_GIVE_UP {
                let cause = format!(
                    "gave up after {STRIKES_TO_GIVE_UP} failed attempts; the last: {}",
                    blame.unwrap_or_default()
                );
                self.record(id, Err(Refusal::new(RefusalCode::Unsolved, cause)));
            } else if parcel.strikes >= STRIKES_TO_SPLIT && parcel.single.is_none() {
                let batch = &self.batches[&parcel.batch];
                let singles: Vec<_> = batch
                    .open_positions()
                    .map(|(id, position)| (id, batch.positions.slice_ref(position)))
                    .collect();
                singles.into_iter().for_each(|(id, position)| {
                    self.queue(id, Parcel { single: Some(position), ..parcel })
                });
            } else {
                self.queue(id, parcel);
            }
        }
    }

    pub(super) fn refuse_all(self, refusal: &Refusal) {
        self.batches.into_values().for_each(|batch| batch.refuse(refusal));
    }
}
