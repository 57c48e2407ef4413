//! Calls made frame by frame, for what no stock client would send.

use std::io::Write;

use bytes::Bytes;
use h2::client::{ResponseFuture, SendRequest};
use http::request::Builder;
use tokio::net::TcpStream;
use tokio::task::JoinHandle;
use tonic::Status;

pub(crate) const SOLVE: &str = "/perfectplay.v1.SolverService/Solve";
pub(crate) const SOLVE_STREAM: &str = "/perfectplay.v1.SolverService/SolveStream";

pub(crate) struct RawConnection {
    calls: SendRequest<Bytes>,
    /// It ends when the connection does.
    pub(crate) traffic: JoinHandle<Result<(), h2::Error>>,
}

pub(crate) struct RawCall {
    pub(crate) requests: h2::SendStream<Bytes>,
    pub(crate) response: ResponseFuture,
}

/// The head of a proper call.
pub(crate) fn grpc(path: &str) -> Builder {
    http::Request::post(format!("http://test{path}")).header("content-type", "application/grpc")
}

pub(crate) fn framed(flag: u8, message: &[u8]) -> Vec<u8> {
    [&[flag][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl RawConnection {
    pub(crate) async fn open(address: &str) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (calls, traffic) = h2::client::Builder::new()
            .initial_connection_window_size(1 << 30)
            .handshake(stream)
            .await
            .unwrap();
        Self { calls, traffic: tokio::spawn(traffic) }
    }

    pub(crate) async fn try_start(&self, head: Builder) -> Result<RawCall, h2::Error> {
        let mut calls = self.calls.clone().ready().await?;
        let (response, requests) = calls.send_request(head.body(()).unwrap(), false)?;
        Ok(RawCall { requests, response })
    }

    pub(crate) async fn start(&self, head: Builder) -> RawCall {
        self.try_start(head).await.unwrap()
    }

    /// A whole call with this body.
    pub(crate) async fn call(&self, head: Builder, body: &[u8]) -> (Vec<u8>, Status) {
        let mut call = self.start(head).await;
        call.send(body);
        call.finish().await
    }
}

impl RawCall {
    /// It does nothing once the server has ended the call.
    pub(crate) fn send(&mut self, bytes: &[u8]) {
        let _ = self.requests.send_data(Bytes::copy_from_slice(bytes), false);
    }

    pub(crate) async fn finish(mut self) -> (Vec<u8>, Status) {
        let _ = self.requests.send_data(Bytes::new(), true);
        self.ending().await
    }

    /// The bytes of the replies, and the status.
    pub(crate) async fn ending(self) -> (Vec<u8>, Status) {
        let (head, mut body) = self.response.await.unwrap().into_parts();
        let mut replies = Vec::new();
        if let Some(status) = Status::from_header_map(&head.headers) {
            return (replies, status);
        }
        while let Some(bytes) = body.data().await {
            let bytes = bytes.unwrap();
            let _ = body.flow_control().release_capacity(bytes.len());
            replies.extend(bytes);
        }
        (replies, Status::from_header_map(&body.trailers().await.unwrap().unwrap()).unwrap())
    }
}
