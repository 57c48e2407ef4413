//! Finds a server that answers.

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use perfectplay_proto::v1;
use tokio::time::Instant;

use super::{Backoff, Route, Target};
use crate::Error;

/// The first route to answer, and its status. A failed round is tried again for `retry_for`.
pub(crate) async fn reach(
    targets: &[Target],
    retry_for: Duration,
) -> Result<(Arc<Route>, v1::GetStatusResponse), Error> {
    let (started, mut backoff) = (Instant::now(), Backoff::default());
    let ask = |route: Arc<Route>| async move { route.status().await.map(|status| (route, status)) };
    loop {
        let round = targets.iter().map(|target| {
            async move { first_success(target.routes().await?.into_iter().map(ask)).await }.boxed()
        });
        match first_success(round.collect::<Vec<_>>()).await {
            Err(error) if !error.is_final() && started.elapsed() < retry_for => {
                tokio::time::sleep(
                    backoff.next_wait().min(retry_for.saturating_sub(started.elapsed())),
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
