//! Links that analyse: each is a replica that has answered `GetStatus`, and gets an `Analyze` call for
//! each position. Between calls it occupies nothing on the server.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::{BoxStream, FuturesUnordered};
use perfectplay_proto::Reason;
use perfectplay_proto::wire::{RawPosition, RawRequest};
use tonic::Status;

use super::link::{LinkEvent, LinkKind, Loss, Replica, Reporter};
use crate::net::Route;

/// No analysis takes this long, even behind a queue of long jobs.
const ANALYSIS_TIME: Duration = Duration::from_secs(300);
/// A quarter of a default server's slots.
const MOST_CALLS: usize = 32;

#[derive(Clone)]
pub(crate) struct AnalysisLinks;

impl LinkKind for AnalysisLinks {
    /// The reply as it came: decoding it takes the position.
    type Answer = Bytes;
    /// The loss of such a link shows only when it is used. With several, one analysis could spend
    /// all its attempts on replicas that left long ago.
    const USES_EVERY_REPLICA: bool = false;
    /// `Analyze` has no heartbeats.
    const LONGEST_SILENCE: Option<Duration> = None;

    async fn run(
        self,
        route: Arc<Route>,
        mut requests: BoxStream<'static, Bytes>,
        reporter: Reporter<Bytes>,
    ) -> Loss {
        match route.status().await {
            Ok(status) => reporter.report(LinkEvent::Opened(Replica::new(status.replica, 1))),
            Err(error) => return Loss { error, is_orderly: true },
        }
        let call = async |request: Bytes| {
            let reply = route.analyze(request.clone(), ANALYSIS_TIME).await;
            (request, reply)
        };
        let (mut waiting, mut calls, mut most_calls) =
            (VecDeque::new(), FuturesUnordered::new(), MOST_CALLS);
        loop {
            while calls.len() < most_calls
                && let Some(request) = waiting.pop_front()
            {
                calls.push(call(request));
            }
            let (request, reply) = tokio::select! {
                Some(request) = requests.next() => {
                    waiting.push_back(request);
                    continue;
                }
                Some(ended) = calls.next() => ended,
                else => return Loss::of(&route, &Status::cancelled("the link was closed")),
            };
            match reply {
                Ok(reply) => {
                    most_calls = MOST_CALLS.min(most_calls + 1);
                    let id =
                        id_in(&request).expect("each request holds a position that we encoded");
                    reporter.report(LinkEvent::Replied(vec![(id, Ok(reply))]));
                }
                // Our own calls may be what fills the server, and those must be let finish.
                Err(status) if Reason::of(&status) == Some(Reason::Busy) && !calls.is_empty() => {
                    most_calls = calls.len();
                    waiting.push_front(request);
                }
                Err(status) => return Loss::of(&route, &status),
            }
        }
    }
}

fn id_in(request: &[u8]) -> Option<u64> {
    let span = RawRequest::survey(request).ok()?.spans().next()?;
    Some(RawPosition::new(&request[span]).ok()?.id)
}
