//! The library's ways to solve and analyse positions.

use std::fmt;
use std::pin::pin;

use futures_util::{FutureExt, Stream, StreamExt, stream};
use perfectplay_problem::{Answer, Position, Refusal};

use crate::analyzer::Analyzer;
use crate::net::Cluster;
use crate::pipeline::{self, Sender};
use crate::status::ask_all;
use crate::{Analysis, Error, Status};

/// Solves positions on a server in this process, or on any number of remote replicas.
///
/// Work is spread over the replicas, and what one of them fails to answer is sent to another.
/// Clones share their connections.
#[derive(Clone)]
pub struct Client {
    pub(crate) cluster: Cluster,
}

impl Client {
    /// Solves one position.
    ///
    /// # Errors
    ///
    /// If the position is past a limit, its rules have a mistake, or no server could be brought to answer.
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
        let cluster = self.cluster.clone();
        let start = async move {
            let (sender, receiver) = pipeline::open(&cluster);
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

    /// Values the moves of one position. For a case of a rules file, that is the first position
    /// that its `answer` asks about.
    ///
    /// # Errors
    ///
    /// As [`Client::solve`]. The limits of the built-in games are lower here.
    pub async fn analyze(&self, position: impl Into<Position>) -> Result<Analysis, Refusal> {
        let mut analyzer = Analyzer::start(&self.cluster);
        analyzer.analyze(position.into()).await.map(Analysis)
    }

    /// The status of each replica that answers.
    ///
    /// # Errors
    ///
    /// If none does.
    pub async fn status(&self) -> Result<Vec<Status>, Error> {
        let (found, mut errors) = ask_all(&self.cluster.targets).await;
        match errors.pop() {
            Some(error) if found.is_empty() => Err(error),
            _ => Ok(found),
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("method", &self.cluster.method).finish_non_exhaustive()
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
