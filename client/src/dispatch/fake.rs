//! Replicas that follow a script, for tests with paused time.

use std::future;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use perfectplay_problem::{Limits, Method};
use perfectplay_proto::wire::{self, RawPosition, RawRequest};
use perfectplay_server::Config;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, sleep_until};
use tonic::Status;

use super::link::{LinkEvent, LinkKind, Loss, Replica, Reporter};
use super::{Batch, Cost, Outcomes};
use crate::net::{Cluster, Credentials, Route, Target};

/// What one replica does. All times are in milliseconds.
#[derive(Clone, Default)]
pub(super) struct Script {
    pub(super) opens_in: u64,
    /// The time that it takes over each message.
    pub(super) works_for: u64,
    pub(super) sends_no_heartbeat: bool,
    /// How long its results take to come back, while it goes on with the next message.
    pub(super) round_trip: u64,
    /// When the links that are open by then are reported broken.
    pub(super) breaks_at: Option<u64>,
    /// Until then, a new link fails at once with this status.
    pub(super) fails_until: Option<(u64, Status)>,
}

/// A message as a replica received it: when, which replica, and the ids of its positions.
pub(super) type Receipt = (u64, usize, Vec<u64>);

/// Links that are treated like those of kind `K`. Each answers with the index of its replica.
#[derive(Clone)]
pub(super) struct FakeReplicas<K> {
    _like: K,
    scripts: Vec<Script>,
    started: Instant,
    receipts: Arc<Mutex<Vec<Receipt>>>,
    links_opened: Arc<Mutex<usize>>,
}

pub(super) fn batch<A>(ids: Range<u64>, cost: Cost) -> (Batch<A>, oneshot::Receiver<Outcomes<A>>) {
    let mut reader =
        perfectplay_games::reader(&b"1 0"[..], None, Limits::default(), Method::Direct);
    let ((_, position), mut positions) = (reader.next().unwrap().unwrap(), Vec::new());
    for id in ids.clone() {
        wire::write_position(&mut positions, id, &position, &mut Default::default());
    }
    Batch::new(ids.start, ids.count(), positions, Vec::new(), cost)
}

pub(super) fn ids_in(message: &[u8]) -> Vec<u64> {
    let spans = RawRequest::survey(message).unwrap().spans();
    spans.map(|span| RawPosition::new(&message[span]).unwrap().id).collect()
}

impl<K: LinkKind> FakeReplicas<K> {
    pub(super) fn new(_like: K, scripts: impl Into<Vec<Script>>) -> Self {
        let (receipts, links_opened) = Default::default();
        Self { _like, scripts: scripts.into(), started: Instant::now(), receipts, links_opened }
    }

    /// Each replica's port is its index. Nothing connects there.
    pub(super) fn cluster(&self, retry_for: Duration) -> Cluster {
        let target = |port| Target::remote(&format!("127.0.0.1:{port}"), &Credentials::default());
        let targets = (0..self.scripts.len()).map(|port| target(port).unwrap()).collect();
        Cluster {
            targets,
            capacity: (&Config::default()).into(),
            method: Method::Direct,
            retry_for,
        }
    }

    pub(super) fn now(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    pub(super) fn receipts(&self) -> Vec<Receipt> {
        self.receipts.lock().clone()
    }

    pub(super) fn links_opened(&self) -> usize {
        *self.links_opened.lock()
    }

    async fn answer(
        &self,
        index: usize,
        mut requests: BoxStream<'_, Bytes>,
        reporter: &Reporter<usize>,
    ) {
        const HEARTBEAT: u64 = 2_000;
        let script = &self.scripts[index];
        while let Some(message) = requests.next().await {
            let ids = ids_in(&message);
            self.receipts.lock().push((self.now(), index, ids.clone()));
            for _ in 0..script.works_for / HEARTBEAT {
                sleep(Duration::from_millis(HEARTBEAT)).await;
                if !script.sends_no_heartbeat {
                    reporter.report(LinkEvent::Replied(Vec::new()));
                }
            }
            sleep(Duration::from_millis(script.works_for % HEARTBEAT)).await;
            let results = LinkEvent::Replied(ids.into_iter().map(|id| (id, Ok(index))).collect());
            let (arrival, reporter) =
                (sleep(Duration::from_millis(script.round_trip)), reporter.clone());
            tokio::spawn(arrival.map(move |()| reporter.report(results)));
        }
    }
}

impl<K: LinkKind> LinkKind for FakeReplicas<K> {
    type Answer = usize;
    const USES_EVERY_REPLICA: bool = K::USES_EVERY_REPLICA;
    const LONGEST_SILENCE: Option<Duration> = K::LONGEST_SILENCE;

    async fn run(
        self,
        route: Arc<Route>,
        requests: BoxStream<'static, Bytes>,
        reporter: Reporter<usize>,
    ) -> Loss {
        let index: usize = route.name.rsplit_once(':').unwrap().1.parse().unwrap();
        let (script, opened_at) = (&self.scripts[index], self.now());
        *self.links_opened.lock() += 1;
        if let Some((until, status)) = &script.fails_until
            && opened_at < *until
        {
            return Loss { error: route.failed(status), is_orderly: true };
        }
        sleep(Duration::from_millis(script.opens_in)).await;
        reporter.report(LinkEvent::Opened(Replica::new(index.to_string(), 1)));
        let breaking = async {
            match script.breaks_at {
                Some(time) if opened_at < time => {
                    sleep_until(self.started + Duration::from_millis(time)).await
                }
                _ => future::pending().await,
            }
        };
        tokio::select! {
            () = breaking => {}
            () = self.answer(index, requests, &reporter) => {}
        }
        Loss::of(&route, &Status::unknown("broken"))
    }
}
