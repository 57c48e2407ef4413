use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, Stream, StreamExt, stream};
use perfectplay_proto::v1;
use perfectplay_server::Config;
use perfectplay_solver::{Answer, Limits, Method, Position, Refusal, RefusalCode};
use tokio::time::Instant;

use crate::backoff::Backoff;
use crate::pipeline::{self, Sender};
use crate::route::Route;
use crate::target::Target;
use crate::{Builder, Error};

/// What the servers accept.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only readers of files need it"))]
    pub(crate) limits: Limits,
    pub(crate) message_bytes: usize,
    pub(crate) batch_len: usize,
}

impl Capacity {
    pub(crate) fn admit(&self, message_bytes: usize) -> Result<(), Refusal> {
        let most = self.message_bytes;
        if message_bytes <= most {
            return Ok(());
        }
        let cause = format!(
            "the position takes {message_bytes} bytes, \
             above the limit of {most} (--max-message-size)"
        );
        Err(Refusal::new(RefusalCode::OverLimit, cause))
    }
}

impl From<&Config> for Capacity {
    fn from(config: &Config) -> Self {
        Self {
            limits: config.limits,
            message_bytes: config.max_message_size,
            batch_len: config.max_batch,
        }
    }
}

impl From<v1::Limits> for Capacity {
    fn from(limits: v1::Limits) -> Self {
        let message_bytes = limits.max_message_size.try_into().unwrap_or(usize::MAX);
        Self { limits: limits.into(), message_bytes, batch_len: limits.max_batch as usize }
    }
}

/// Solves positions on a server in this process, or on any number of remote replicas.
///
/// Work is spread over the replicas, and what one of them fails to answer is sent to another.
/// Clones share their connections.
#[derive(Clone)]
pub struct Client {
    pub(crate) targets: Arc<[Target]>,
    pub(crate) method: Method,
    pub(crate) retry_for: Duration,
    pub(crate) capacity: Capacity,
}

impl Client {
    /// Settings to start from.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Starts the service inside this process, with no open port. It stops with the last clone.
    ///
    /// # Errors
    ///
    /// As [`Builder::connect`].
    pub async fn embedded() -> Result<Self, Error> {
        Self::builder().connect().await
    }

    /// Connects to one server that needs no credentials.
    ///
    /// # Errors
    ///
    /// As [`Builder::connect`].
    pub async fn connect(url: impl Into<String>) -> Result<Self, Error> {
        Self::builder().server(url).connect().await
    }

    /// Solves one position.
    ///
    /// # Errors
    ///
    /// If the position is past a limit, or no server could be brought to answer.
    pub async fn solve(&self, position: impl Into<Position>) -> Result<Answer, Refusal> {
        let mut outcomes = self.solve_all([position.into()]).await;
        outcomes.pop().expect("every position gets one outcome")
    }

    /// Solves many positions, and returns one outcome for each, in order.
    pub async fn solve_all(
        &self,
        positions: impl IntoIterator<Item = impl Into<Position>>,
    ) -> Vec<Result<Answer, Refusal>> {
        self.solve_stream(stream::iter(positions)).collect().await
    }

    /// Solves positions as they come, and yields one outcome for each, in order.
    ///
    /// It reads only a bounded window past the oldest unanswered position, so memory stays flat
    /// however long the stream is. Dropping it cancels the work.
    pub fn solve_stream<S>(
        &self,
        positions: S,
    ) -> impl Stream<Item = Result<Answer, Refusal>> + use<S>
    where
        S: Stream<Item: Into<Position>>,
    {
        let client = self.clone();
        let start = async move {
            let (sender, receiver) = pipeline::open(&client);
            let chunks = stream::unfold(receiver, |mut receiver| async {
                Some((receiver.next().await?, receiver))
            });
            let outcomes =
                chunks.flat_map(|chunk| stream::iter(chunk.filter_map(|((), outcome)| outcome)));
            let feeding =
                stream::once(feed(sender, positions)).filter_map(|()| std::future::ready(None));
            stream::select(outcomes, feeding)
        };
        start.flatten_stream()
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("method", &self.method).finish_non_exhaustive()
    }
}

async fn feed(mut sender: Sender<()>, positions: impl Stream<Item: Into<Position>>) {
    let mut positions = pin!(positions.map(Into::into));
    loop {
        let ready = positions.next().now_or_never();
        let next = match ready {
            Some(next) => next,
            None => {
                sender.flush();
                positions.next().await
            }
        };
        let Some(position) = next else { return sender.flush() };
        sender.send((), &position);
        if !sender.has_room().await {
            return;
        }
    }
}

/// The first route to answer, and its status. A failed round is tried again for `patience`.
pub(crate) async fn reach(
    targets: &[Target],
    patience: Duration,
) -> Result<(Arc<Route>, v1::GetStatusResponse), Error> {
    let (started, mut backoff) = (Instant::now(), Backoff::default());
    let ask = |route: Arc<Route>| async move { route.status().await.map(|status| (route, status)) };
    loop {
        let round = targets.iter().map(|target| {
            async move { first_success(target.routes().await?.into_iter().map(ask)).await }.boxed()
        });
        match first_success(round.collect::<Vec<_>>()).await {
            Err(error) if !error.is_final() && started.elapsed() < patience => {
                tokio::time::sleep(
                    backoff.next_wait().min(patience.saturating_sub(started.elapsed())),
                )
                .await;
            }
            result => return result,
        }
    }
}

/// If all fail, a refusal of credentials is the error that says the most.
async fn first_success<T>(
    attempts: impl IntoIterator<Item = impl Future<Output = Result<T, Error>>>,
) -> Result<T, Error> {
    let mut attempts: FuturesUnordered<_> = attempts.into_iter().collect();
    let mut failure = Error::unreachable("the server", "its name has no address");
    while let Some(result) = attempts.next().await {
        match result {
            Ok(value) => return Ok(value),
            Err(error) if !failure.is_final() => failure = error,
            Err(_) => {}
        }
    }
    Err(failure)
}
