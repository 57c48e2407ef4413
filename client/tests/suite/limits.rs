//! No caller can exhaust the server.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream;
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, StalledCallers, assert_answers, batch, connect, double_move, left_open, open, unary,
};
use prost::Message;
use tonic::{Code, Status};
use tonic_health::pb::health_client::HealthClient;
use tower::ServiceExt;

use crate::transport::drain;
use crate::workdir::Workdir;

/// Calls `Solve` with these very bytes as the message.
async fn send_raw(server: &ServerProcess, message: &[u8], is_gzip: bool) -> Status {
    let framed =
        [&[u8::from(is_gzip)][..], &(message.len() as u32).to_be_bytes(), message].concat();
    let request = http::Request::post(perfectplay_proto::SOLVE)
        .header("content-type", "application/grpc")
        .header("grpc-encoding", "gzip");
    let request = request.body(tonic::body::Body::new(Full::new(Bytes::from(framed)))).unwrap();
    let response = stock::channel(server).await.oneshot(request).await.unwrap();
    Status::from_header_map(response.into_body().collect().await.unwrap().trailers().unwrap())
        .unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_exhausted(status: &Status, flag: &str) {
    assert!(
        status.code() == Code::ResourceExhausted && status.message().contains(flag),
        "{status}"
    );
}

#[tokio::test]
async fn messages_are_measured_before_they_can_swell() {
    let server = ServerProcess::start(&[]);
    let empty_items = [0x0a, 0].repeat(8 << 20);
    assert_exhausted(&send_raw(&server, &empty_items, false).await, "--max-batch");
    assert_exhausted(&send_raw(&server, &gzip(&empty_items), true).await, "--max-batch");
    assert_exhausted(
        &send_raw(&server, &gzip(&vec![0; 17 << 20]), true).await,
        "--max-message-size",
    );
    assert_exhausted(
        &connect(&server)
            .await
            .solve(unary([double_move(0, 1, &vec![1; 17 << 20])]))
            .await
            .unwrap_err(),
        "--max-message-size",
    );
    assert!(server.footprint().0 < 150 << 20);

    assert_eq!(
        send_raw(&server, &gzip(&unary([double_move(0, 2, &[])]).encode_to_vec()), true)
            .await
            .code(),
        Code::Ok
    );
    assert_eq!(send_raw(&server, b"not gzip", true).await.code(), Code::InvalidArgument);
    assert_eq!(send_raw(&server, &[0x0a, 0x7f], false).await.code(), Code::InvalidArgument);
}

#[tokio::test]
async fn batches_before_an_oversize_one_are_still_answered() {
    let server = ServerProcess::start(&["--max-batch", "2"]);
    let messages = [2, 3].map(|len| batch(vec![double_move(0, 2, &[]); len]));
    let (results, ending) =
        drain(open(&mut connect(&server).await, stream::iter(messages)).await).await;
    assert_eq!(results.len(), 2);
    assert_exhausted(&ending, "--max-batch");
}

#[tokio::test(flavor = "multi_thread")]
async fn hoarders_neither_fill_the_memory_nor_starve_others() {
    let server = ServerProcess::start(&[
        "--workers",
        "2",
        "--table-memory",
        "8MiB",
        "--stall-timeout",
        "1s",
    ]);
    let stalled = StalledCallers::start(&server, (0..96).map(stock::greedy)).await;
    let workdir = Workdir::with(&[("a.in", "999999 0\n2 0\n")]);
    let mut newcomer = workdir.spawn(&format!("solve a.in -o out --server {}", server.url()));
    eventually("a newcomer gets a large answer", || {
        assert!(server.footprint().0 < (8 + 256) << 20);
        newcomer.try_wait().unwrap().is_some()
    });
    assert!(newcomer.wait().unwrap().success() && workdir.read("out").ends_with("\n4 4\n"));
    drop(stalled);
    server.wait_until_idle();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_server_names_its_limit_and_still_answers_health_checks() {
    for flag in ["--max-streams", "--max-connections"] {
        let server = ServerProcess::start(&[flag, "1", "--stall-timeout", "10m"]);
        let _held = open(&mut connect(&server).await, left_open(vec![])).await;
        assert_exhausted(&connect(&server).await.solve(unary([])).await.unwrap_err(), flag);
        let health = HealthClient::new(stock::channel(&server).await)
            .check(tonic_health::pb::HealthCheckRequest::default())
            .await;
        assert_eq!(
            health.unwrap().into_inner().status(),
            tonic_health::pb::health_check_response::ServingStatus::Serving
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_callers_give_way_only_when_others_wait() {
    let server = ServerProcess::start(&[
        "--max-streams",
        "1",
        "--max-connections",
        "2",
        "--stall-timeout",
        "100ms",
    ]);
    let idle = open(&mut connect(&server).await, left_open(vec![])).await;
    let _silent = TcpStream::connect(&server.address).unwrap();
    tokio::time::sleep(Duration::from_millis(600)).await;
    assert_eq!(server.metric("open_calls"), 1.0);
    assert_answers(&mut connect(&server).await).await;
    assert_exhausted(&drain(idle).await.1, "--stall-timeout");
}

#[tokio::test(flavor = "multi_thread")]
async fn heartbeats_do_not_keep_a_half_sent_message_in_its_slot() {
    // Longer than the time between heartbeats.
    let server = ServerProcess::start(&["--max-streams", "1", "--stall-timeout", "5s"]);
    let header = Ok::<_, Status>(Bytes::from_static(&[0, 0, 0, 0, 9]));
    let body = tonic::body::Body::new(StreamBody::new(left_open(vec![header.map(Frame::data)])));
    let request = http::Request::post(perfectplay_proto::SOLVE_STREAM).body(body).unwrap();
    let _half_sent = stock::channel(&server).await.oneshot(request).await.unwrap();
    let newcomer = format!("solve --retry-for 2m --server {}", server.url());
    Workdir::with(&[]).pipe("2 0\n", &newcomer).is(0, "4 4\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn running_out_of_descriptors_is_survived_quietly() {
    let mut launcher = command("sh");
    launcher.args(["-c", "ulimit -n 32; exec \"$0\" \"$@\"", binary()]);
    let server = ServerProcess::start_as(launcher, "127.0.0.1:0", &[]);
    let crowd: Vec<_> = (0..40).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    let warnings = || server.log.lock().unwrap().matches("cannot accept").count();
    eventually("the descriptors run out", || warnings() > 0);
    let busy_millis = || server.inspect(sysinfo::Process::accumulated_cpu_time);
    let before = busy_millis();
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert!(busy_millis() - before < 300, "the accept loop spins");
    assert_eq!(warnings(), 1);
    drop(crowd);
    assert_answers(&mut connect(&server).await).await;
}

#[test]
#[ignore = "waits 40 seconds"]
fn a_peer_that_stops_answering_pings_is_dropped() {
    let server = ServerProcess::start(&[]);
    let mut peer = TcpStream::connect(&server.address).unwrap();
    peer.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0").unwrap();
    peer.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    assert!(std::io::copy(&mut peer, &mut std::io::sink()).is_ok());
}
