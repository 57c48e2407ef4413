//! Links that analyse: each is a replica that has answered `GetStatus`, and gets one `Analyze` call
//! at a time. Between calls it occupies nothing on the server.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use perfectplay_proto::ANALYZE;
use perfectplay_proto::wire::{RawPosition, Request};
use tonic::Status;

use super::link::{Event, LinkKind, Loss, Replica, Reporter};
use crate::net::Route;

/// No analysis takes this long, even behind a queue of long jobs.
const ANALYSIS_TIME: Duration = Duration::from_secs(300);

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
            Ok(status) => reporter.report(Event::Opened(Replica::new(status.replica, 1))),
            Err(error) => return Loss { error, is_orderly: true },
        }
        while let Some(request) = requests.next().await {
            let id = id_in(&request).expect("each request holds one position that we encoded");
            match route.unary(ANALYZE, request, ANALYSIS_TIME).await {
                Ok(reply) => reporter.report(Event::Replied(vec![(id, Ok(reply))])),
                Err(error) => return Loss { error, is_orderly: false },
            }
        }
        Loss::of(&route, &Status::cancelled("the link was closed"))
    }
}

fn id_in(request: &[u8]) -> Option<u64> {
    let span = Request::survey(request).ok()?.spans().next()?;
    Some(RawPosition::new(&request[span]).ok()?.id)
}
