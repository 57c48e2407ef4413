//! Calls to one address. Behind it may be one replica, or a proxy and many.

use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use futures_util::Stream;
use http::uri::PathAndQuery;
use http_body_util::BodyExt;
use parking_lot::Mutex;
use perfectplay_proto::{GET_STATUS, REPLICA_HEADER, RESENDS_HEADER, SOLVE_STREAM, v1};
use prost::Message;
use tonic::body::Body;
use tonic::client::Grpc;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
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

    pub(crate) async fn unary(
        &self,
        path: &'static str,
        message: Bytes,
        time: Duration,
    ) -> Result<Bytes, Status> {
        let call = async {
            let mut grpc = Grpc::new(self.channel());
            grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
            grpc.unary(self.request(message), PathAndQuery::from_static(path), Verbatim).await
        };
        Ok(self.within(time, call).await?.into_inner())
    }

    pub(crate) async fn status(&self) -> Result<v1::GetStatusResponse, Error> {
        let reply = self.unary(GET_STATUS, Bytes::new(), REACH_TIME).await;
        let decode =
            |reply| Message::decode(reply).map_err(|error| Status::internal(error.to_string()));
        reply.and_then(decode).map_err(|status| self.failed(&status))
    }

    /// `on_bytes` runs whenever part of a reply arrives. A whole one may take minutes on a slow link.
    pub(crate) async fn open_stream(
        &self,
        messages: impl Stream<Item = Bytes> + Send + 'static,
        on_bytes: impl Fn() + Clone + Send + 'static,
    ) -> Result<Response<Streaming<Bytes>>, Status> {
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
        let call = async {
            let mut grpc = Grpc::new(self.channel().map_response(watched));
            grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
            let mut request = self.request(messages);
            request.metadata_mut().insert(RESENDS_HEADER, AsciiMetadataValue::from_static("true"));
            grpc.streaming(request, PathAndQuery::from_static(SOLVE_STREAM), Verbatim).await
        };
        self.within(REACH_TIME, call).await
    }
}

/// Messages are encoded and decoded elsewhere, so that a batch can be sent again as it is.
#[derive(Clone, Copy)]
struct Verbatim;

impl Codec for Verbatim {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put(message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
