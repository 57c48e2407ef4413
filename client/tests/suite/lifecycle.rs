//! Shutdown, probes, metrics and logs.

use std::net::TcpStream;

use futures_util::stream;
use nix::sys::signal::Signal;
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, assert_answers, batch, connect, double_move, endless_work, left_open, open,
};
use serde_json::Value;
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::transport::drain;
use crate::workdir::{Workdir, signal};

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_finishes_accepted_work_and_nothing_holds_the_exit() {
    let mut server = ServerProcess::start(&["--drain", "10m"]);
    let mut client = connect(&server).await;
    let _silent = TcpStream::connect(&server.address).unwrap();
    let idle = open(&mut client, left_open(vec![])).await;
    let mut watch = HealthClient::new(stock::channel(&server).await)
        .watch(HealthCheckRequest::default())
        .await
        .unwrap()
        .into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
    // Its answers pass every window, so the drain lasts until they are read.
    let working =
        open(&mut client, left_open(vec![batch(vec![double_move(0, 200_000, &[]); 100])])).await;
    eventually("the work is accepted", || server.metric("positions_total") > 0.0);

    let ready = format!("ready --metrics-listen {}", server.metrics_address);
    Workdir::with(&[]).run(&ready).is(0, "");
    signal(&server.child, Signal::SIGTERM);
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    Workdir::with(&[]).run(&ready).exits(3);
    assert!(server.get("/readyz").contains(" 503 ") && server.get("/healthz").contains(" 200 "));
    assert!(TcpStream::connect(&server.address).is_err());
    assert_eq!(drain(idle).await.1.code(), Code::Unavailable);

    let (results, ending) = drain(working).await;
    assert_eq!((results.len(), ending.code()), (100, Code::Unavailable));
    assert!(server.child.wait().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn work_that_does_not_fit_the_drain_ends_as_unavailable() {
    let mut server = ServerProcess::start(&["--drain", "200ms"]);
    let replies = open(&mut connect(&server).await, stream::iter([endless_work()])).await;
    eventually("the work starts", || server.metric("busy_workers") > 0.0);
    signal(&server.child, Signal::SIGTERM);
    assert_eq!(drain(replies).await.1.code(), Code::Unavailable);
    assert!(server.child.wait().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stream_that_never_pauses_is_closed_in_time_to_answer_what_it_took() {
    let mut server = ServerProcess::start(&["--drain", "4s"]);
    let replies = open(&mut connect(&server).await, stock::one_by_one(u64::MAX, |_| 2)).await;
    let reading = tokio::spawn(drain(replies));
    eventually("the work starts", || server.metric("positions_total") > 0.0);
    signal(&server.child, Signal::SIGTERM);
    let (results, ending) = reading.await.unwrap();
    assert_eq!(ending.code(), Code::Unavailable);
    assert_eq!(results.iter().map(|result| result.id + 1).max(), Some(results.len() as u64));
    assert!(server.child.wait().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_signal_exits_at_once() {
    let mut server = ServerProcess::start(&["--drain", "10m"]);
    let replies = open(&mut connect(&server).await, stream::iter([endless_work()])).await;
    eventually("the work starts", || server.metric("busy_workers") > 0.0);
    signal(&server.child, Signal::SIGTERM);
    eventually("the drain starts", || server.get("/readyz").contains("draining"));
    signal(&server.child, Signal::SIGTERM);
    assert_eq!(server.child.wait().unwrap().code(), Some(143));
    assert_ne!(drain(replies).await.1.code(), Code::Ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_show_in_logs_and_metrics() {
    let mut launcher = command(binary());
    launcher.env("RUST_LOG", "info,perfectplay_server=debug");
    let server = ServerProcess::start_as(launcher, "127.0.0.1:0", &["--workers", "1"]);
    assert_answers(&mut connect(&server).await).await;
    eventually("the call is logged", || server.log.lock().unwrap().contains("call ended"));
    let record: Value =
        serde_json::from_str(server.log.lock().unwrap().lines().last().unwrap()).unwrap();
    assert_eq!([&record["span"]["method"], &record["fields"]["code"]], ["Solve", "Ok"]);
    for name in [
        r#"positions_total{game="double-move",outcome="answered"}"#,
        r#"calls_total{method="Solve",code="Ok"}"#,
        "call_duration_seconds_count",
        "job_latency_seconds_count",
        "table_entries",
    ] {
        assert_eq!(server.metric(name), 1.0, "{name}");
    }
    let reading = tokio::spawn(drain(
        open(&mut connect(&server).await, stream::iter([endless_work()])).await,
    ));
    eventually("a job waits", || server.metric("oldest_wait_seconds") > 0.0);
    reading.abort();
}

#[test]
fn a_port_in_use_is_named() {
    let server = ServerProcess::start(&[]);
    Workdir::with(&[])
        .run(&format!("serve --listen {}", server.address))
        .exits(3)
        .says("cannot listen on 127.0.0.1");
}
