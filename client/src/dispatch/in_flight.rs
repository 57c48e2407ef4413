//! Which positions are answered, which are with a replica, and which wait for one.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::time::Duration;

use bytes::Bytes;
use perfectplay_problem::{Method, Refusal, RefusalCode};
use perfectplay_proto::wire;
use tokio::sync::oneshot;

/// Each time a link breaks, the deliveries on it count a failure. From this many a delivery has a
/// link to itself, so that it cannot make others fail. Later it is split into single positions, and
/// at last it is given up.
const FAILURES_TO_ISOLATE: u32 = 2;
const FAILURES_TO_SPLIT: u32 = 3;
const FAILURES_TO_GIVE_UP: u32 = 6;

/// One for each position of a batch, once that is answered.
pub(crate) type Outcomes<A> = Vec<Option<Result<A, Refusal>>>;

/// The outcome of a position whose dispatcher ended first.
pub(crate) fn unanswered<A>() -> Result<A, Refusal> {
    Err(Refusal::new(RefusalCode::Unsolved, "the client stopped before the answer came"))
}

/// The work of one worker that makes a batch costly.
pub(crate) const COSTLY_WORK: Duration = Duration::from_millis(4);

/// How much work a batch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    Cheap,
    Costly,
    /// Nothing tells beforehand what an analysis or a case of a rules file takes.
    Unknown,
}

/// Positions with consecutive ids, whose outcomes are handed over together. `A` is an answer.
pub(crate) struct Batch<A> {
    pub(crate) first_id: u64,
    positions: Bytes,
    /// What the positions refer to, which goes with any of them.
    attachments: Vec<u8>,
    pub(crate) cost: Cost,
    outcomes: Outcomes<A>,
    unanswered: usize,
    done: oneshot::Sender<Outcomes<A>>,
}

impl<A> Batch<A> {
    pub(crate) fn new(
        first_id: u64,
        len: usize,
        positions: Vec<u8>,
        attachments: Vec<u8>,
        cost: Cost,
    ) -> (Self, oneshot::Receiver<Outcomes<A>>) {
        let (done, outcomes) = oneshot::channel();
        let batch = Self {
            first_id,
            positions: positions.into(),
            attachments,
            cost,
            outcomes: iter::repeat_with(|| None).take(len).collect(),
            unanswered: len,
            done,
        };
        (batch, outcomes)
    }

    /// Gives `refusal` to every position that has no outcome yet.
    pub(super) fn refuse(mut self, refusal: &Refusal) {
        for outcome in self.outcomes.iter_mut().filter(|outcome| outcome.is_none()) {
            *outcome = Some(Err(refusal.clone()));
        }
        let _ = self.done.send(self.outcomes);
    }

    /// The encoded positions that have no outcome yet, with their ids.
    fn open_positions(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let all = (self.first_id..).zip(wire::split_items(&self.positions)).zip(&self.outcomes);
        all.filter(|(_, outcome)| outcome.is_none()).map(|(position, _)| position)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LinkId(pub(super) u64);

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
pub(super) struct NextDelivery {
    pub(super) cost: Cost,
    pub(super) must_go_alone: bool,
}

pub(super) struct InFlight<A> {
    batches: BTreeMap<u64, Batch<A>>,
    deliveries: BTreeMap<u64, Delivery>,
    waiting: BTreeSet<u64>,
}

impl<A> InFlight<A> {
    pub(super) fn new() -> Self {
        Self { batches: BTreeMap::new(), deliveries: BTreeMap::new(), waiting: BTreeSet::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub(super) fn add(&mut self, batch: Batch<A>) {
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

    pub(super) fn peek(&self) -> Option<NextDelivery> {
        let delivery = &self.deliveries[self.waiting.first()?];
        Some(NextDelivery {
            cost: self.batches[&delivery.batch].cost,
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
        if batch.attachments.is_empty() && ending.is_empty() {
            return Some(positions);
        }
        Some([&positions[..], &batch.attachments, &ending].concat().into())
    }

    /// Records an outcome. If it completes a delivery, returns the link that it was sent on.
    #[inline]
    pub(super) fn record(&mut self, id: u64, outcome: Result<A, Refusal>) -> Option<LinkId> {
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
        let done = if is_single {
            id
        } else if is_batch_done {
            first_id
        } else {
            return None;
        };
        self.waiting.remove(&done);
        self.deliveries.remove(&done)?.sent_on
    }

    /// Takes back what was sent on `link`. `blame` is the failure, if that work might have caused
    /// it.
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
                for (id, position) in singles {
                    self.queue(id, Delivery { single: Some(position), ..delivery });
                }
            } else {
                self.queue(id, delivery);
            }
        }
    }

    pub(super) fn refuse_all(self, refusal: &Refusal) {
        for batch in self.batches.into_values() {
            batch.refuse(refusal);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch::fake::{batch, ids_in};

    const LINK: LinkId = LinkId(1);

    /// The ids in each message that waits.
    fn assign_all(in_flight: &mut InFlight<u16>) -> Vec<Vec<u64>> {
        iter::from_fn(|| in_flight.assign_to(LINK, Method::Search))
            .map(|sent| ids_in(&sent))
            .collect()
    }

    #[test]
    fn a_batch_is_handed_over_in_order_once_its_last_position_is_answered() {
        let (mut in_flight, (batch, mut outcomes)) = (InFlight::new(), batch(5..7, Cost::Cheap));
        in_flight.add(batch);
        assert_eq!(assign_all(&mut in_flight), [[5, 6]]);
        assert_eq!(in_flight.record(6, Ok(60)), None);
        for repeated_or_unknown in [4, 6, 7] {
            assert_eq!(in_flight.record(repeated_or_unknown, Ok(0)), None);
        }
        assert!(outcomes.try_recv().is_err());
        assert_eq!(in_flight.record(5, Ok(50)), Some(LINK));
        assert_eq!(outcomes.try_recv(), Ok(vec![Some(Ok(50)), Some(Ok(60))]));
        assert!(in_flight.is_empty());
    }

    #[test]
    fn only_the_unanswered_positions_of_the_lost_link_are_sent_again() {
        let mut in_flight = InFlight::new();
        in_flight.add(batch(0..3, Cost::Cheap).0);
        in_flight.add(batch(3..5, Cost::Cheap).0);
        in_flight.assign_to(LINK, Method::Direct);
        in_flight.assign_to(LinkId(2), Method::Direct);
        in_flight.record(1, Ok(0));
        in_flight.take_back(LINK, Some("broken"));
        assert_eq!(assign_all(&mut in_flight), [[0, 2]]);
    }

    #[test]
    fn failures_isolate_a_delivery_then_split_it_then_give_up_the_one_position() {
        let (mut in_flight, (batch, mut outcomes)) = (InFlight::new(), batch(0..2, Cost::Cheap));
        in_flight.add(batch);
        let mut rounds = Vec::new();
        while let Some(next) = in_flight.peek() {
            let sent = assign_all(&mut in_flight);
            if sent.contains(&vec![1]) {
                in_flight.record(1, Ok(10));
            }
            rounds.push((next.must_go_alone, sent));
            in_flight.take_back(LINK, Some("broken"));
        }
        let (both, first) = (vec![vec![0, 1]], vec![vec![0]]);
        let expected = [
            (false, both.clone()),
            (false, both.clone()),
            (true, both),
            (true, vec![vec![0], vec![1]]),
            (true, first.clone()),
            (true, first),
        ];
        assert_eq!(rounds, expected);
        let cause = "gave up after 6 failed attempts; the last: broken";
        let given_up = Err(Refusal::new(RefusalCode::Unsolved, cause));
        assert_eq!(outcomes.try_recv(), Ok(vec![Some(given_up), Some(Ok(10))]));
    }

    #[test]
    fn a_loss_with_no_blame_counts_no_failure() {
        let mut in_flight = InFlight::new();
        in_flight.add(batch(0..2, Cost::Cheap).0);
        for _ in 0..2 * FAILURES_TO_GIVE_UP {
            assert!(!in_flight.peek().unwrap().must_go_alone);
            assert_eq!(assign_all(&mut in_flight), [[0, 1]]);
            in_flight.take_back(LINK, None);
        }
    }
}
