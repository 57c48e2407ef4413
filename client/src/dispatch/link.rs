//! One stream to one replica.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{FutureExt, Stream, StreamExt, stream};
use perfectplay_proto::{REPLICA_HEADER, WORKERS_HEADER};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::{Instant, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};
use tonic::metadata::MetadataMap;
use tonic::{Code, Status};

use crate::Error;
use crate::net::{REACH_TIME, Route};

/// Twice the longest gap between a working replica's heartbeats.
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LinkId(pub(super) u64);

pub(super) enum Event {
    Opened(LinkId, Replica),
    Reply(LinkId, Bytes),
    Lost(LinkId, Loss),
}

/// Who took a stream.
pub(super) struct Replica {
    pub(super) name: String,
    pub(super) workers: usize,
}

impl Replica {
    fn of(headers: &MetadataMap) -> Option<Self> {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let workers = header(WORKERS_HEADER)?.parse::<usize>().ok()?.clamp(1, 4_096);
        Some(Self { name: header(REPLICA_HEADER)?.to_owned(), workers })
    }
}

/// Why a stream is gone.
pub(super) struct Loss {
    pub(super) error: Error,
    /// The replica ended it in good order, so its positions are not suspect.
    pub(super) is_orderly: bool,
}

impl Loss {
    pub(super) fn of(route: &Route, status: &Status) -> Self {
        let is_orderly =
            status.code() == Code::Unavailable && status.message().contains("shutting down");
        Self { error: route.failed(status), is_orderly }
    }
}

/// Dropping it cancels the call.
pub(super) struct Link {
    pub(super) route: Arc<Route>,
    /// Unknown until the stream is open.
    pub(super) replica: Option<Replica>,
    pub(super) last_heard: Instant,
    pub(super) has_answered: bool,
    load: usize,
    carries_suspect: bool,
    messages: UnboundedSender<Bytes>,
    _cancel: DropGuard,
}

impl Link {
    pub(super) fn open(id: LinkId, route: Arc<Route>, events: UnboundedSender<Event>) -> Self {
        let (messages, mut outgoing) = mpsc::unbounded_channel();
        let cancel = CancellationToken::new();
        // Dropping only the replies would not end the call, so both halves watch the token.
        let requests = stream::poll_fn(move |context| outgoing.poll_recv(context))
            .take_until(cancel.clone().cancelled_owned());
        let call = call(id, Arc::clone(&route), requests, events.clone());
        let report = call.map(move |loss| events.send(Event::Lost(id, loss)));
        tokio::spawn(cancel.clone().run_until_cancelled_owned(report));
        Self {
            route,
            replica: None,
            last_heard: Instant::now(),
            has_answered: false,
            load: 0,
            carries_suspect: false,
            messages,
            _cancel: cancel.drop_guard(),
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.load > 0
    }

    /// How full it is, if it can take another delivery. Two for each worker keep the
    /// replica busy, and leave the rest of the queue to whoever is faster.
    pub(super) fn fullness(&self, must_go_alone: bool) -> Option<usize> {
        let workers = self.replica.as_ref()?.workers;
        let credit = if must_go_alone || self.carries_suspect { 1 } else { 2 * workers };
        (self.load < credit).then(|| (self.load << 16) / workers)
    }

    pub(super) fn send(&mut self, message: Bytes, is_suspect: bool) {
        if !self.is_busy() {
            self.last_heard = Instant::now();
        }
        self.load += 1;
        self.carries_suspect = is_suspect;
        let _ = self.messages.send(message);
    }

    pub(super) fn unload(&mut self) {
        self.load -= 1;
        self.carries_suspect = false;
    }
}

/// Reports on one call, for as long as it lasts.
async fn call(
    id: LinkId,
    route: Arc<Route>,
    requests: impl Stream<Item = Bytes> + Send + 'static,
    events: UnboundedSender<Event>,
) -> Loss {
    let (headers, mut replies, _) = match route.open_stream(requests).await {
        Ok(response) => response.into_parts(),
        Err(error) => return Loss { error, is_orderly: true },
    };
    let Some(replica) = Replica::of(&headers) else {
        // A proxy with no replica behind it answers too, with an error page that a read reports.
        let page = timeout(REACH_TIME, replies.message()).await.ok().and_then(Result::err);
        let unnamed = || Status::unknown(format!("the reply lacks the header {REPLICA_HEADER}"));
        return Loss::of(&route, &page.unwrap_or_else(unnamed));
    };
    let _ = events.send(Event::Opened(id, replica));
    loop {
        match replies.message().await {
            Ok(Some(reply)) => _ = events.send(Event::Reply(id, reply)),
            // This side never closes, so even OK is a cut stream.
            Ok(None) => return Loss::of(&route, &Status::unknown("the stream ended early")),
            Err(status) => return Loss::of(&route, &status),
        }
    }
}
