//! No caller can exhaust the server.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use futures_util::stream;
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, assert_answers, batch, connect, double_move, left_open, open, unary,
};
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::raw_call::{RawConnection, SOLVE, SOLVE_STREAM, framed, grpc};
use crate::transport::drain;
use crate::workdir::Workdir;

/// `reason` is what a program goes by, and `words` what a person reads.
#[track_caller]
pub(crate) fn assert_exhausted(status: &Status, reason: &str, words: &str) {
    assert!(
        status.code() == Code::ResourceExhausted && status.message().contains(words),
        "{status}"
    );
    let trailer = |name| status.metadata().get(name).unwrap().to_str().unwrap();
    assert_eq!(trailer("perfectplay-reason"), reason);
    let may_pass = trailer("grpc-retry-pushback-ms").parse::<i32>().unwrap() >= 0;
    assert_eq!(may_pass, reason != "too-large");
}

#[tokio::test]
async fn batches_before_an_oversize_one_are_still_answered() {
    let server = ServerProcess::start(&["--max-batch", "2"]);
    let messages = [2, 3].map(|len| batch(vec![double_move(0, 2, &[]); len]));
    let (results, ending) =
        drain(open(&mut connect(&server).await, stream::iter(messages)).await).await;
    assert_eq!(results.len(), 2);
    assert_exhausted(&ending, "too-large", "--max-batch");
}

#[tokio::test(flavor = "multi_thread")]
async fn health_calls_past_a_connections_own_two_share_64_slots() {
    let server = ServerProcess::start(&["--stall-timeout", "10m"]);
    let connect = async || HealthClient::new(stock::channel(&server).await);
    let (mut health, mut watchers) = ([connect().await, connect().await], Vec::new());
    for index in 0..2 + 2 + 64 {
        watchers.push(health[index % 2].watch(HealthCheckRequest::default()).await.unwrap());
    }
    let refusal = health[0].check(HealthCheckRequest::default()).await.unwrap_err();
    assert_exhausted(&refusal, "busy", "64 health checks");
    connect().await.check(HealthCheckRequest::default()).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stall_timeout_of_zero_closes_no_busy_connection() {
    let server = ServerProcess::start(&["--max-connections", "1", "--stall-timeout", "0"]);
    let mut busy = RawConnection::open(&server.address).await.start(grpc(SOLVE)).await;
    eventually("the call is open", || server.metric("open_calls") == 1.0);
    let refusal = connect(&server).await.solve(unary([])).await.unwrap_err();
    assert_exhausted(&refusal, "busy", "--max-connections");
    busy.send(&framed(0, &[]));
    assert_eq!(busy.finish().await.1.code(), Code::Ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_server_names_its_limit_and_still_answers_health_checks() {
    for flag in ["--max-streams", "--max-connections"] {
        let server = ServerProcess::start(&[flag, "1", "--stall-timeout", "10m"]);
        let _held = open(&mut connect(&server).await, left_open(vec![])).await;
        assert_exhausted(&connect(&server).await.solve(unary([])).await.unwrap_err(), "busy", flag);
        let ran = Workdir::with(&[]).pipe("2 0\n", &format!("solve --server {}", server.url()));
        ran.is(3, "")
            .says(&format!("no result from {}: the server is at", server.url()))
            .says(flag);
        let health = HealthClient::new(stock::channel(&server).await)
            .check(HealthCheckRequest::default())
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
    assert_exhausted(&drain(idle).await.1, "stalled", "--stall-timeout");
}

#[tokio::test(flavor = "multi_thread")]
async fn heartbeats_do_not_keep_a_half_sent_message_in_its_slot() {
    // Longer than the time between heartbeats.
    let server = ServerProcess::start(&["--max-streams", "1", "--stall-timeout", "5s"]);
    let mut half_sent = RawConnection::open(&server.address).await.start(grpc(SOLVE_STREAM)).await;
    half_sent.send(&[0, 0, 0, 0, 9]);
    eventually("the call is open", || server.metric("open_calls") == 1.0);
    let newcomer = format!("solve --retry-for 2m --server {}", server.url());
    Workdir::with(&[]).pipe("2 0\n", &newcomer).is(0, "4 4\n");
    assert_exhausted(&half_sent.ending().await.1, "stalled", "left a request unfinished");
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
#[ignore = "waits 90 seconds"]
fn a_peer_that_stops_answering_pings_is_dropped() {
    let server = ServerProcess::start(&[]);
    let mut peer = TcpStream::connect(&server.address).unwrap();
    peer.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0").unwrap();
    peer.set_read_timeout(Some(Duration::from_secs(180))).unwrap();
    assert!(std::io::copy(&mut peer, &mut std::io::sink()).is_ok());
}
