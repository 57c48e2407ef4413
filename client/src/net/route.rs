//! Calls to one address. Behind it may be one replica, or a proxy and many.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use futures_util::Stream;
use http::uri::PathAndQuery;
use parking_lot::Mutex;
use perfectplay_proto::{GET_STATUS, SOLVE_STREAM, v1};
use prost::Message;
use tonic::client::Grpc;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;
use tonic::{Request, Response, Status, Streaming};

use crate::Error;

/// How long a server gets to show that it is there.
pub(crate) const REACH_TIME: Duration = Duration::from_secs(3);

/// Each address has a channel of its own: tonic's balancer keeps choosing dead ones.
pub(crate) struct Route {
    pub(crate) name: String,
    authorization: Option<AsciiMetadataValue>,
    dial: Box<dyn Fn() -> Channel + Send + Sync>,
    channel: Mutex<Option<Channel>>,
}

impl Route {
    pub(crate) fn new(
        name: String,
        authorization: Option<AsciiMetadataValue>,
        dial: impl Fn() -> Channel + Send + Sync + 'static,
    ) -> Self {
        Self { name, authorization, dial: Box::new(dial), channel: Mutex::new(None) }
    }

    /// Explains a failure. Its connection may be a black hole, so later calls get a new one.
    pub(crate) fn failed(&self, status: &Status) -> Error {
        self.channel.lock().take();
        Error::of_call(&self.name, status)
    }

    async fn prepare<T>(&self, message: T) -> Result<(Grpc<Channel>, Request<T>), Status> {
        let mut grpc = Grpc::new(self.channel.lock().get_or_insert_with(&self.dial).clone());
        grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
        let mut request = Request::new(message);
        if let Some(authorization) = &self.authorization {
            request.metadata_mut().insert("authorization", authorization.clone());
        }
        Ok((grpc, request))
    }

    async fn within<T>(
        &self,
        time: Duration,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Error> {
        let late = |_| Err(Status::deadline_exceeded(format!("no answer within {time:?}")));
        tokio::time::timeout(time, call)
            .await
            .unwrap_or_else(late)
            .map_err(|status| self.failed(&status))
    }

    pub(crate) async fn unary(
        &self,
        path: &'static str,
        message: Bytes,
        time: Duration,
    ) -> Result<Bytes, Error> {
        let call = async {
            let (mut grpc, request) = self.prepare(message).await?;
            grpc.unary(request, PathAndQuery::from_static(path), Verbatim).await
        };
        Ok(self.within(time, call).await?.into_inner())
    }

    pub(crate) async fn status(&self) -> Result<v1::GetStatusResponse, Error> {
        let reply = self.unary(GET_STATUS, Bytes::new(), REACH_TIME).await?;
        Message::decode(reply).map_err(|error| self.failed(&Status::internal(error.to_string())))
    }

    pub(crate) async fn open_stream(
        &self,
        messages: impl Stream<Item = Bytes> + Send + 'static,
    ) -> Result<Response<Streaming<Bytes>>, Error> {
        let call = async {
            let (mut grpc, request) = self.prepare(messages).await?;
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
