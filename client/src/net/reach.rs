//! Finds a server that answers.

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use perfectplay_proto::v1::GetStatusResponse;
use tokio::time::Instant;

use super::{Backoff, Route, Target};
use crate::Error;

/// The status of the first server to answer. A failed round is tried again for `retry_for`.
pub(crate) async fn reach(
    targets: &[Target],
    retry_for: Duration,
) -> Result<GetStatusResponse, Error> {
    let (started, mut backoff) = (Instant::now(), Backoff::default());
    loop {
        let round: Vec<_> = targets.iter().map(|target| status_of(target).boxed()).collect();
        match first_success(round).await {
            Err(error) if !error.is_final() && started.elapsed() < retry_for => {
                let left = retry_for.saturating_sub(started.elapsed());
                tokio::time::sleep(backoff.next_wait().min(left)).await;
            }
            result => return result,
        }
    }
}

async fn status_of(target: &Target) -> Result<GetStatusResponse, Error> {
    let ask = |route: Arc<Route>| async move { route.status().await };
    first_success(target.routes().await?.into_iter().map(ask)).await
}

/// If all fail, it gives the error that says the most.
async fn first_success<T>(
    attempts: impl IntoIterator<Item = impl Future<Output = Result<T, Error>>>,
) -> Result<T, Error> {
    let mut attempts: FuturesUnordered<_> = attempts.into_iter().collect();
    let mut failure = Error::unreachable("the server", "its name has no address");
    while let Some(result) = attempts.next().await {
        match result {
            Ok(value) => return Ok(value),
            Err(error) if error.replaces(&failure) => failure = error,
            Err(_) => {}
        }
    }
    Err(failure)
}
