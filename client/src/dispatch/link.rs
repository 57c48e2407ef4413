//! A link: the way to one replica, which takes requests and reports results until it is lost.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, stream};
use perfectplay_problem::Refusal;
use perfectplay_proto::Reason;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::Instant;
use tokio_util::sync::{CancellationToken, DropGuard};
use tonic::Status;

use super::credit::Credit;
use super::in_flight::{LinkId, NextDelivery};
use crate::Error;
use crate::net::Route;

/// What the dispatcher's links are made of. The dispatcher itself makes no call.
pub(crate) trait LinkKind: Clone + Send + Sync + 'static {
    /// What a replica gives for one position.
    type Answer: Send + 'static;
    /// Whether work is spread over all replicas, or goes to the first that is found.
    const USES_EVERY_REPLICA: bool;
    /// How long a link with work may say nothing before it counts as lost; nothing if this kind of
    /// link has no heartbeats.
    const LONGEST_SILENCE: Option<Duration>;

    /// Runs one link for as long as it lasts. It reports who is at the other end, and then the
    /// results of `requests`.
    fn run(
        self,
        route: Arc<Route>,
        requests: BoxStream<'static, Bytes>,
        reporter: Reporter<Self::Answer>,
    ) -> impl Future<Output = Loss> + Send;
}

/// Positions' outcomes with their ids. A sign of life has none.
pub(super) type Results<A> = Vec<(u64, Result<A, Refusal>)>;

pub(super) enum LinkEvent<A> {
    Opened(Replica),
    Replied(Results<A>),
    Lost(Loss),
}

/// Tells the dispatcher what happens on one link.
pub(crate) struct Reporter<A> {
    pub(super) link: LinkId,
    pub(super) events: UnboundedSender<(LinkId, LinkEvent<A>)>,
}

impl<A> Clone for Reporter<A> {
    fn clone(&self) -> Self {
        Self { link: self.link, events: self.events.clone() }
    }
}

impl<A> Reporter<A> {
    pub(super) fn report(&self, event: LinkEvent<A>) {
        // The dispatcher may have ended, and then nobody needs to know.
        let _ = self.events.send((self.link, event));
    }
}

/// Who is at the other end of a link.
pub(super) struct Replica {
    pub(super) name: String,
    workers: usize,
}

impl Replica {
    pub(super) fn new(name: String, workers: usize) -> Self {
        Self { name, workers: workers.clamp(1, 4_096) }
    }
}

/// Why a link is gone.
pub(crate) struct Loss {
    pub(super) error: Error,
    /// It never opened, or the replica ended it in good order. So its positions are not suspect.
    pub(super) is_orderly: bool,
}

impl Loss {
    pub(super) fn of(route: &Route, status: &Status) -> Self {
        let is_orderly = matches!(Reason::of(status), Some(Reason::ShuttingDown | Reason::Busy));
        Self { error: route.failed(status), is_orderly }
    }
}

/// The dispatcher's end of a link. Dropping it cancels the call.
pub(super) struct Link {
    pub(super) route: Arc<Route>,
    /// Unknown until the link is open.
    pub(super) replica: Option<Replica>,
    pub(super) last_heard: Instant,
    pub(super) has_answered: bool,
    opened_at: Instant,
    pub(super) credit: Credit,
    carries_suspect: bool,
    messages: UnboundedSender<Bytes>,
    _cancel: DropGuard,
}

impl Link {
    pub(super) fn open<K: LinkKind>(
        kind: K,
        route: Arc<Route>,
        reporter: Reporter<K::Answer>,
    ) -> Self {
        let (messages, mut outgoing) = mpsc::unbounded_channel();
        let cancel = CancellationToken::new();
        // Dropping only the replies would not end the call, so both halves watch the token.
        let requests = stream::poll_fn(move |context| outgoing.poll_recv(context))
            .take_until(cancel.clone().cancelled_owned());
        let last_reporter = reporter.clone();
        let link = kind.run(Arc::clone(&route), requests.boxed(), reporter);
        let report = link.map(move |loss| last_reporter.report(LinkEvent::Lost(loss)));
        tokio::spawn(cancel.clone().run_until_cancelled_owned(report));
        Self {
            route,
            replica: None,
            last_heard: Instant::now(),
            has_answered: false,
            opened_at: Instant::now(),
            credit: Credit::new(0, Duration::ZERO),
            carries_suspect: false,
            messages,
            _cancel: cancel.drop_guard(),
        }
    }

    pub(super) fn note_open(&mut self, replica: Replica) {
        self.credit = Credit::new(replica.workers, self.opened_at.elapsed());
        self.replica = Some(replica);
    }

    pub(super) fn is_busy(&self) -> bool {
        self.credit.load() > 0
    }

    /// How full it is, if it can take another delivery.
    pub(super) fn fullness(&self, next: &NextDelivery) -> Option<usize> {
        let workers = self.replica.as_ref()?.workers;
        let credit = if next.must_go_alone || self.carries_suspect {
            1
        } else {
            self.credit.deliveries(next.cost)
        };
        let load = self.credit.load();
        if load < credit { Some((load << 16) / workers) } else { None }
    }

    pub(super) fn send(&mut self, message: Bytes, is_suspect: bool) {
        if !self.is_busy() {
            self.last_heard = Instant::now();
        }
        self.credit.note_sent();
        self.carries_suspect = is_suspect;
        let _ = self.messages.send(message);
    }

    pub(super) fn unload(&mut self) {
        self.credit.note_finished();
        self.carries_suspect = false;
    }
}
