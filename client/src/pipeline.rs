//! Positions in at one end, and their outcomes out at the other in the same order.
//!
//! The sender packs positions into batches for the dispatcher, and passes their tags straight to
//! the receiver, who waits for each batch in turn.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use perfectplay_games::Size;
use perfectplay_problem::{Case, Method, Position, Refusal};
use perfectplay_proto::wire::{self, Attachments, Outcome};
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

use crate::dispatch::{
    self, Batch, COSTLY_WORK, Cost, Outcomes, SolveLinks, WaitingAnswer, unanswered,
};
use crate::net::{Capacity, Cluster};

/// How far the sender may run ahead of the oldest unanswered position.
const WINDOW_BYTES: usize = 48 << 20;
/// A generous bound on the memory of a tag and an outcome, beyond the answer's digits.
const ENTRY_BYTES: usize = 512;
/// A batch is sent once it reaches any of these: long enough to hide the cost of a message, and
/// short enough to spread over replicas.
const BATCH_BYTES: usize = 128 << 10;
const BATCH_ENTRIES: usize = 4_096;
const BATCH_NANOS: u64 = COSTLY_WORK.as_nanos() as u64;
/// The limits for rules files: on the large values that are new, beyond those of the first case,
/// and on the answers that are expected.
const BATCH_ATTACHMENT_BYTES: usize = 4 << 20;
const BATCH_TEXT_BYTES: usize = 1 << 20;
/// Their answers are expected to be this long until some have come. So the first batches are small,
/// which also spreads a few slow cases over the replicas.
const FIRST_TEXT_BYTES: usize = 256 << 10;
/// A large value that cases share is sent with each of their batches. So a batch goes on past those
/// limits until it has a case for every so many bytes of that value, beyond the first 64 KiB.
const SHARED_BYTES_PER_CASE: usize = 16;
/// The method field, which follows the positions.
const METHOD_BYTES: usize = 2;

/// Where an entry's outcome comes from.
enum Origin {
    /// It is a note, and has none.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only readers of files send notes")
    )]
    Nowhere,
    Batch,
    Refused(Box<Refusal>),
}

/// A batch as the receiver sees it.
struct Pending<T> {
    entries: Vec<(T, Origin)>,
    outcomes: Option<oneshot::Receiver<Outcomes<WaitingAnswer>>>,
    window_bytes: usize,
}

pub(crate) fn open<T>(cluster: &Cluster) -> (Sender<T>, Receiver<T>) {
    let (to_dispatcher, dispatcher) = dispatch::start(SolveLinks::default(), cluster);
    let (to_receiver, pending) = mpsc::unbounded_channel();
    let (released, released_bytes) = watch::channel(0);
    let text_bytes = Arc::new(AtomicUsize::new(FIRST_TEXT_BYTES));
    let sender = Sender {
        method: cluster.method,
        capacity: cluster.capacity,
        open: OpenBatch::default(),
        too_large: None,
        text_bytes: Arc::clone(&text_bytes),
        next_id: 0,
        sent_bytes: 0,
        is_room_known: true,
        released_bytes,
        to_dispatcher,
        to_receiver,
    };
    (sender, Receiver { pending, oldest: None, released, text_bytes, _dispatcher: dispatcher })
}

struct OpenBatch<T> {
    entries: Vec<(T, Origin)>,
    encoded: Vec<u8>,
    attachments: Attachments,
    /// Those of the first position, which later ones most likely share.
    first_attachments_len: usize,
    /// How many bytes of the attachments the last position shares with earlier ones.
    shared_bytes: usize,
    positions: usize,
    text_bytes: usize,
    nanos: u64,
    answer_bytes: usize,
}

impl<T> Default for OpenBatch<T> {
    fn default() -> Self {
        let (entries, encoded, attachments) = Default::default();
        Self {
            entries,
            encoded,
            attachments,
            first_attachments_len: 0,
            shared_bytes: 0,
            positions: 0,
            text_bytes: 0,
            nanos: 0,
            answer_bytes: 0,
        }
    }
}

impl<T> OpenBatch<T> {
    #[inline]
    fn bytes(&self) -> usize {
        self.encoded.len() + self.attachments.encoded.len()
    }
}

/// Nothing here waits but [`Sender::has_room`], so it also serves code that blocks.
pub(crate) struct Sender<T> {
    method: Method,
    capacity: Capacity,
    open: OpenBatch<T>,
    /// The last case whose large values alone fit no message. Others with the same need no encoding.
    too_large: Option<(Case, Refusal)>,
    /// The expected length of an answer of a rules file.
    text_bytes: Arc<AtomicUsize>,
    next_id: u64,
    sent_bytes: usize,
    is_room_known: bool,
    released_bytes: watch::Receiver<usize>,
    to_dispatcher: mpsc::UnboundedSender<Batch<WaitingAnswer>>,
    to_receiver: mpsc::UnboundedSender<Pending<T>>,
}

impl<T> Sender<T> {
    #[inline]
    pub(crate) fn send(&mut self, tag: T, position: &Position) {
        let size = Size::of(position);
        let nanos = size.map_or(1_000, |size| size.effort(self.method));
        if nanos >= BATCH_NANOS {
            self.flush();
        }
        if size.is_none()
            && let Err(refusal) = self.capacity.limits.admit_rules()
        {
            return self.add(tag, Origin::Refused(Box::new(refusal)));
        }
        if let (Position::Rules(case), Some((known, refusal))) = (position, &self.too_large)
            && (case.source(), case.data().large_parts())
                == (known.source(), known.data().large_parts())
        {
            return self.add(tag, Origin::Refused(Box::new(refusal.clone())));
        }
        let open = &mut self.open;
        let (start, attachments_start) = (open.encoded.len(), open.attachments.encoded.len());
        wire::write_position(&mut open.encoded, self.next_id, position, &mut open.attachments);
        if let Err(refusal) = self.capacity.admit(open.bytes() + METHOD_BYTES) {
            if let Position::Rules(case) = position
                && open.positions == 0
                && self.capacity.admit(open.attachments.encoded.len()).is_err()
            {
                self.too_large = Some((case.clone(), refusal.clone()));
            }
            open.encoded.truncate(start);
            open.attachments.encoded.truncate(attachments_start);
            if open.positions > 0 {
                self.flush();
                return self.send(tag, position);
            }
            self.add(tag, Origin::Refused(Box::new(refusal)));
            // That also frees the buffer that has grown so large.
            return self.flush();
        }
        if open.positions == 0 {
            open.first_attachments_len = open.attachments.encoded.len();
        }
        if let Position::Rules(case) = position {
            open.text_bytes += self.text_bytes.load(Relaxed);
            let added = open.attachments.encoded.len() - attachments_start;
            let shared = case.data().size().saturating_sub(added).min(attachments_start);
            open.shared_bytes = shared.max(open.attachments.resent_bytes);
        }
        self.next_id += 1;
        self.open.positions += 1;
        self.open.nanos = self.open.nanos.saturating_add(nanos);
        self.open.answer_bytes +=
            size.map_or(0, Size::answer_len).min(perfectplay_proto::MAX_REPLY_BYTES);
        self.add(tag, Origin::Batch);
    }

    /// Passes on a tag with no position, in its place in the order.
    #[cfg(feature = "cli")]
    pub(crate) fn note(&mut self, tag: T) {
        self.add(tag, Origin::Nowhere);
    }

    #[inline]
    fn add(&mut self, tag: T, origin: Origin) {
        let open = &mut self.open;
        open.entries.push((tag, origin));
        let is_long = open.encoded.len() >= BATCH_BYTES
            || open.text_bytes >= BATCH_TEXT_BYTES
            || open.entries.len() >= BATCH_ENTRIES
            || open.nanos >= BATCH_NANOS;
        let outweighs_shared =
            open.shared_bytes <= BATCH_BYTES / 2 + open.entries.len() * SHARED_BYTES_PER_CASE;
        let old_bytes = open.first_attachments_len.max(open.attachments.resent_bytes);
        let has_much_new = open.attachments.encoded.len() >= old_bytes + BATCH_ATTACHMENT_BYTES;
        if (is_long && outweighs_shared)
            || has_much_new
            || open.positions >= self.capacity.batch_len
        {
            self.flush();
        }
    }

    /// Sends what has gathered.
    pub(crate) fn flush(&mut self) {
        if self.open.entries.is_empty() {
            return;
        }
        let next =
            OpenBatch { attachments: self.open.attachments.following(), ..OpenBatch::default() };
        let open = mem::replace(&mut self.open, next);
        let window_bytes = open.bytes()
            + open.answer_bytes
            + open.text_bytes.min(WINDOW_BYTES / 8)
            + (open.entries.len() + 1) * ENTRY_BYTES;
        let cost = if open.nanos >= BATCH_NANOS {
            Cost::Costly
        } else if open.attachments.encoded.is_empty() {
            Cost::Cheap
        } else {
            Cost::Unknown
        };
        let OpenBatch { entries, mut encoded, mut attachments, positions, .. } = open;
        encoded.shrink_to_fit();
        attachments.encoded.shrink_to_fit();
        let mut outcomes = None;
        if positions > 0 {
            let first_id = self.next_id - positions as u64;
            let (batch, answered) =
                Batch::new(first_id, positions, encoded, attachments.encoded, cost);
            let _ = self.to_dispatcher.send(batch);
            outcomes = Some(answered);
        }
        let _ = self.to_receiver.send(Pending { entries, outcomes, window_bytes });
        self.sent_bytes = self.sent_bytes.wrapping_add(window_bytes);
        self.is_room_known = false;
    }

    /// Whether [`Sender::has_room`] would say yes at once.
    #[inline]
    pub(crate) fn is_room_known(&self) -> bool {
        self.is_room_known
    }

    /// Waits until more may be sent. It is false once the receiver has left.
    pub(crate) async fn has_room(&mut self) -> bool {
        if !self.is_room_known() {
            let is_inside =
                |released: &usize| self.sent_bytes.wrapping_sub(*released) < WINDOW_BYTES;
            self.is_room_known = self.released_bytes.wait_for(is_inside).await.is_ok()
                && !self.to_receiver.is_closed();
        }
        self.is_room_known
    }
}

/// Dropping it cancels the work.
pub(crate) struct Receiver<T> {
    pending: mpsc::UnboundedReceiver<Pending<T>>,
    oldest: Option<Pending<T>>,
    released: watch::Sender<usize>,
    text_bytes: Arc<AtomicUsize>,
    _dispatcher: AbortOnDropHandle<()>,
}

impl<T> Receiver<T> {
    /// The expected length rises at once, and falls by half with each batch.
    fn learn_text_length(&self, outcomes: &Outcomes<WaitingAnswer>) {
        let (mut bytes, mut texts) = (0, 0);
        for len in outcomes.iter().flatten().flatten().filter_map(WaitingAnswer::text_len) {
            (bytes, texts) = (bytes + len, texts + 1);
        }
        let mean = bytes.checked_div(texts).unwrap_or(0);
        self.text_bytes.store(mean.max(self.text_bytes.load(Relaxed) / 2), Relaxed);
    }

    /// The next entries: each position's tag with its outcome, and each note with none. Dropping
    /// the future loses nothing.
    pub(crate) async fn next(
        &mut self,
    ) -> Option<impl Iterator<Item = (T, Option<Outcome>)> + use<T>> {
        if self.oldest.is_none() {
            self.oldest = self.pending.recv().await;
        }
        let outcomes = match &mut self.oldest.as_mut()?.outcomes {
            Some(outcomes) => outcomes.await.unwrap_or_default(),
            None => Vec::new(),
        };
        let Pending { entries, window_bytes, .. } = self.oldest.take()?;
        self.learn_text_length(&outcomes);
        self.released.send_modify(|released| *released = released.wrapping_add(window_bytes));

        let mut outcomes = outcomes.into_iter();
        Some(entries.into_iter().map(move |(tag, origin)| match origin {
            Origin::Nowhere => (tag, None),
            Origin::Batch => {
                let outcome = outcomes.next().flatten().unwrap_or_else(unanswered);
                (tag, Some(outcome.and_then(WaitingAnswer::take)))
            }
            Origin::Refused(refusal) => (tag, Some(Err(*refusal))),
        }))
    }
}

#[cfg(test)]
mod tests {
    use perfectplay_problem::DoubleMove;

    use super::*;
    use crate::{Client, Data, Rules};

    #[tokio::test]
    async fn the_large_values_of_cases_are_sent_once_in_a_batch() {
        let (mut sender, _receiver) = open::<()>(&Client::embedded().await.unwrap().cluster);

        let rules = Rules::new("g.py", "def moves(state): return []").unwrap();
        let arrays = [Data::tuple(0..50_000), Data::tuple(1..50_000)];
        for index in 0..1_000 {
            let case = Data::tuple([arrays[index as usize % 2].clone(), Data::Int(index)]);
            sender.send((), &rules.case(case).into());
        }
        assert!(sender.open.positions == 1_000 && sender.open.bytes() < 320_000);
    }

    #[tokio::test]
    async fn long_answers_keep_batches_small() {
        let (mut sender, mut receiver) = open(&Client::embedded().await.unwrap().cluster);
        let text = "def moves(n): return []\ndef cases(): yield 0\ndef answer(n): return 'x' * n";
        let (rules, mut sizes) = (Rules::new("g.py", text).unwrap(), Vec::new());
        for length in [0, 0, 0, 1 << 19, 0] {
            sender.send((), &rules.case(length).into());
            while sender.open.positions > 0 {
                sender.send((), &rules.case(length).into());
            }
            sizes.push(receiver.next().await.unwrap().count());
        }
        assert_eq!(sizes, [4, 8, 16, 32, 2]);
    }

    #[tokio::test]
    async fn a_costly_position_gets_a_batch_of_its_own_that_is_marked_so() {
        let (mut sender, _receiver) = open(&Client::embedded().await.unwrap().cluster);
        let (to_test, mut batches) = mpsc::unbounded_channel();
        sender.to_dispatcher = to_test;
        for stones in [1, 2, 300_000, 3] {
            sender.send((), &DoubleMove::new(stones, vec![]).unwrap().into());
        }
        sender.flush();
        let sent = std::iter::from_fn(|| batches.try_recv().ok());
        let sent = Vec::from_iter(sent.map(|batch| (batch.first_id, batch.cost)));
        assert_eq!(sent, [(0, Cost::Cheap), (2, Cost::Costly), (3, Cost::Cheap)]);
    }
}
