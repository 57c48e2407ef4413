//! Calls to one address. Behind it may be one replica, or a proxy and many.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use http_body_util::BodyExt;
use parking_lot::Mutex;
use perfectplay_proto::service::solver_service_client::SolverServiceClient;
use perfectplay_proto::{Encoded, REPLICA_HEADER, RESENDS_HEADER, v1};
use tonic::body::Body;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;
use tonic::{Code, Request, Response, Status, Streaming};
use tower::ServiceExt;

use super::credentials::Authorization;
use super::failure;
use crate::Error;

/// How long a server gets to show that it is there.
pub(crate) const REACH_TIME: Duration = Duration::from_secs(3);

/// Each address has a channel of its own: tonic's balancer keeps choosing dead ones.
pub(crate) struct Route {
    pub(crate) name: String,
    authorization: Option<Arc<Authorization>>,
    dial: Box<dyn Fn() -> Channel + Send + Sync>,
    channel: Mutex<Option<Channel>>,
}

impl Route {
    pub(super) fn new(
        name: String,
        authorization: Option<Arc<Authorization>>,
        dial: impl Fn() -> Channel + Send + Sync + 'static,
    ) -> Self {
        Self { name, authorization, dial: Box::new(dial), channel: Mutex::new(None) }
    }

    /// Explains a failure. Its connection may be a black hole, so later calls get a new one.
    pub(crate) fn failed(&self, status: &Status) -> Error {
        self.channel.lock().take();
        let may_be_rotating =
            self.authorization.as_ref().is_some_and(|token| token.may_be_rotating());
        if status.code() == Code::Unauthenticated && may_be_rotating {
            return Error::failed_call(&self.name, status.message());
        }
        failure::explain(&self.name, status)
    }

    fn channel(&self) -> Channel {
        self.channel.lock().get_or_insert_with(&self.dial).clone()
    }

    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(authorization) = &self.authorization {
            request.metadata_mut().insert("authorization", authorization.header());
        }
        request
    }

    async fn within<T>(
        &self,
        time: Duration,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let late = |_| Status::deadline_exceeded(format!("no answer within {time:?}"));
        let response = tokio::time::timeout(time, call).await.map_err(late)??;
        if let Some(authorization) = &self.authorization {
            authorization.note_accepted();
        }
        Ok(response)
    }

    pub(crate) async fn analyze(&self, message: Bytes, time: Duration) -> Result<Bytes, Status> {
        let mut solver = SolverServiceClient::new(self.channel());
        let reply = self.within(time, solver.analyze(self.request(Encoded(message)))).await?;
        Ok(reply.into_inner().0)
    }

    pub(crate) async fn status(&self) -> Result<v1::GetStatusResponse, Error> {
        let mut solver = SolverServiceClient::new(self.channel());
        let call = solver.get_status(self.request(v1::GetStatusRequest {}));
        let reply = self.within(REACH_TIME, call).await;
        reply.map(Response::into_inner).map_err(|status| self.failed(&status))
    }

    /// `on_bytes` runs whenever part of a reply arrives. A whole one may take minutes on a slow link.
    pub(crate) async fn open_stream(
        &self,
        messages: BoxStream<'static, Bytes>,
        on_bytes: impl Fn() + Clone + Send + 'static,
    ) -> Result<Response<Streaming<Encoded>>, Status> {
        let watched = move |response: http::Response<Body>| {
            // Neither a proxy's error page nor the status at the end is part of a reply.
            let is_replica = response.headers().contains_key(REPLICA_HEADER);
            response.map(|body| {
                Body::new(body.inspect_frame(move |frame| {
                    if is_replica && frame.is_data() {
                        on_bytes();
                    }
                }))
            })
        };
        let mut solver = SolverServiceClient::new(self.channel().map_response(watched));
        let mut request = self.request(messages.map(Encoded));
        request.metadata_mut().insert(RESENDS_HEADER, AsciiMetadataValue::from_static("true"));
        self.within(REACH_TIME, solver.solve_stream(request).boxed()).await
    }
}
