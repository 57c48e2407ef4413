//! Links that solve: each is one `SolveStream` call.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use perfectplay_proto::{Encoded, REPLICA_HEADER, WORKERS_HEADER, wire};
use tokio::time::timeout;
use tonic::Status;
use tonic::metadata::MetadataMap;

use super::link::{LinkEvent, LinkKind, Loss, Replica, Reporter};
use super::waiting::{WaitingAnswer, WaitingRoom};
use crate::net::{REACH_TIME, Route};

#[derive(Clone, Default)]
pub(crate) struct SolveLinks(WaitingRoom);

impl LinkKind for SolveLinks {
    type Answer = WaitingAnswer;
    const USES_EVERY_REPLICA: bool = true;
    /// Twice the longest gap between a working replica's heartbeats.
    const LONGEST_SILENCE: Option<Duration> = Some(Duration::from_secs(10));

    async fn run(
        mut self,
        route: Arc<Route>,
        requests: BoxStream<'static, Bytes>,
        reporter: Reporter<WaitingAnswer>,
    ) -> Loss {
        let alive = reporter.clone();
        let on_bytes = move || alive.report(LinkEvent::Replied(Vec::new()));
        let (headers, mut replies, _) = match route.open_stream(requests, on_bytes).await {
            Ok(response) => response.into_parts(),
            Err(status) => return Loss { error: route.failed(&status), is_orderly: true },
        };
        let Some(replica) = replica_in(&headers) else {
            // A proxy with no replica behind it answers too, with an error page. A read reports it.
            let status = match timeout(REACH_TIME, replies.message()).await {
                Ok(Err(page)) => page,
                _ => Status::unknown(format!("the reply lacks the header {REPLICA_HEADER}")),
            };
            return Loss::of(&route, &status);
        };
        reporter.report(LinkEvent::Opened(replica));
        loop {
            let reply = match replies.message().await {
                Ok(Some(Encoded(reply))) => reply,
                // This side never closes, so even OK is a cut stream.
                Ok(None) => return Loss::of(&route, &Status::unknown("the stream ended early")),
                Err(status) => return Loss::of(&route, &status),
            };
            let mut results = Vec::new();
            let read = wire::read_results(&reply, |id, outcome| {
                results.push((id, outcome.map(|answer| self.0.keep(answer))))
            });
            reporter.report(LinkEvent::Replied(results));
            if let Err(malformed) = read {
                return Loss::of(&route, &malformed.into());
            }
        }
    }
}

fn replica_in(headers: &MetadataMap) -> Option<Replica> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    Some(Replica::new(header(REPLICA_HEADER)?.to_owned(), header(WORKERS_HEADER)?.parse().ok()?))
}
