//! Lets a caller end a request that has been answered early. HTTP/2 would reset it at once, as gRPC
//! suggests, but HAProxy then loses the status that came just before.

use std::mem;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use futures_util::{TryStreamExt, stream};
use http_body_util::BodyExt;
use tokio::time::timeout;

const LINGER: Duration = Duration::from_secs(1);

struct Lingering(Body);

pub(crate) async fn linger(request: Request) -> Request {
    request.map(|body| {
        Body::from_stream(stream::unfold(Lingering(body), async |mut body| {
            let data = body.0.frame().await?.map(|frame| frame.into_data().unwrap_or_default());
            Some((data, body))
        }))
    })
}

impl Drop for Lingering {
    fn drop(&mut self) {
        if !self.0.is_end_stream() {
            let rest = mem::take(&mut self.0).into_data_stream();
            tokio::spawn(timeout(LINGER, rest.try_for_each(async |_| Ok(()))));
        }
    }
}
