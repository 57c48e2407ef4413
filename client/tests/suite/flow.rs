//! Flow control: what a caller leaves unread holds back that caller, and no other.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, StockClient, assert_answers, batch, bulky_position, connect, double_move, open, shown,
    unary,
};
use prost::Message;
use tonic::Code;
use tonic::transport::Endpoint;

use crate::limits::assert_exhausted;
use crate::raw_call::{RawCall, RawConnection, SOLVE, SOLVE_STREAM, framed, grpc};
use crate::transport::drain;
use crate::workdir::Workdir;

pub(crate) fn wait_for_a_stall(server: &ServerProcess) {
    let mut answered = -1.0;
    eventually("the streams stall", || {
        std::thread::sleep(Duration::from_millis(300));
        std::mem::replace(&mut answered, server.metric("positions_total")) == answered
            && answered > 0.0
    });
}

/// A request for more answers than the caller's window holds.
fn large_answers() -> Vec<u8> {
    framed(0, &batch(vec![double_move(0, 1_000_000, &[]); 20]).encode_to_vec())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "sends very many frames"]
async fn tiny_unread_messages_do_not_kill_the_connection() {
    let server = ServerProcess::start(&[]);
    let (mut client, count) = (connect(&server).await, 12_000);
    let mut streams = Vec::new();
    for _ in 0..20 {
        // The first answers fill every window.
        let messages = stock::one_by_one(count, |id| if id < 2_000 { 3_000 } else { 2 });
        streams.push(open(&mut client, messages).await);
    }
    tokio::time::sleep(Duration::from_secs(2)).await;
    for (results, ending) in join_all(streams.into_iter().map(drain)).await {
        let mut ids: Vec<u64> = results.iter().map(|result| result.id).collect();
        ids.sort_unstable();
        assert!(ending.code() == Code::Ok && ids.into_iter().eq(0..count), "{ending}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn tiny_messages_behind_large_ones_are_held_back_and_all_answered() {
    // HTTP/2 allows this connection about 9,000 tiny frames, and they take five windows.
    let (server, count) = (ServerProcess::start(&["--stream-window", "64KiB"]), 20_000);
    let mut client = connect(&server).await;
    let (sent, mut streams) = (Arc::new(AtomicU64::new(0)), Vec::new());
    for _ in 0..4 {
        let (large, sent) = (batch(vec![double_move(count, 1_000_000, &[]); 20]), sent.clone());
        let tiny = stock::one_by_one(count, |id| if id < 500 { 3_000 } else { 2 })
            .inspect(move |_| _ = sent.fetch_add(1, Relaxed));
        streams.push(open(&mut client, stream::iter([large]).chain(tiny)).await);
    }
    wait_for_a_stall(&server);
    assert!(sent.load(Relaxed) < 4 * count);
    for (results, ending) in join_all(streams.into_iter().map(drain)).await {
        let mut ids = Vec::from_iter(results.iter().map(|result| result.id));
        ids.sort_unstable();
        assert!(ending.code() == Code::Ok, "{ending}");
        assert!(ids.into_iter().eq((0..count).chain([count; 20])));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn frames_of_any_size_keep_their_order_beside_a_call_that_reads_none() {
    let (server, mut rng) =
        (ServerProcess::start(&["--workers", "1"]), fastrand::Rng::with_seed(1));
    let connection = RawConnection::open(&server.address).await;
    let mut stalled = connection.start(grpc(SOLVE_STREAM)).await;
    // With these in hand, it takes no large message.
    stalled.send(&large_answers().repeat(2));
    for byte in [0, 0, 16, 0, 0].into_iter().chain([0; 1_000]) {
        stalled.send(&[byte]);
    }

    let request =
        framed(0, &unary((1..2_000).map(|n| double_move(n.into(), n % 30, &[]))).encode_to_vec());
    let expected = connection.call(grpc(SOLVE), &request).await.0;
    // Headers of this size come in two frames.
    let long_head = || grpc(SOLVE).header("x-padding", "~".repeat(11_000));
    let mut calls = Vec::new();
    for _ in 0..8 {
        calls.push((connection.start(long_head()).await, &request[..]));
        for _ in 0..200 {
            let (call, rest) = rng.choice(&mut calls).unwrap();
            let most = rng.choice([1, 9, 9, 9, 300, 5_000]).unwrap();
            call.send(rest.split_off(..rng.usize(1..=most).min(rest.len())).unwrap());
            if rest.is_empty() {
                break;
            }
        }
    }
    for (mut call, rest) in calls {
        call.send(rest);
        let (reply, status) = call.finish().await;
        assert!(status.code() == Code::Ok && reply == expected, "{status}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_streams_do_not_block_their_connection() {
    for count in [1, 8] {
        let server = ServerProcess::start(&[]);
        let endpoint = Endpoint::from_shared(server.url()).unwrap();
        let channel = endpoint.initial_stream_window_size(65_535).connect().await.unwrap();
        let (mut client, mut stalled) = (StockClient::new(channel), Vec::new());
        let requests = stream::repeat(batch(vec![double_move(0, 62, &[]); 10_000]));
        for _ in 0..count {
            stalled.push(open(&mut client, requests.clone()).await);
        }
        wait_for_a_stall(&server);
        assert_answers(&mut client).await;
        let reply = client.solve(unary([bulky_position()])).await.unwrap().into_inner();
        assert_eq!(shown(&reply.results[0]), "NO");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_caller_that_reads_nothing_loses_its_connection_once_another_waits() {
    let server = ServerProcess::start(&["--max-streams", "1", "--stall-timeout", "500ms"]);
    let connection = RawConnection::open(&server.address).await;
    let mut unread = connection.start(grpc(SOLVE_STREAM)).await;
    unread.send(&large_answers());
    wait_for_a_stall(&server);
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert!(!connection.traffic.is_finished());
    let newcomer = format!("solve --retry-for 2m --server {}", server.url());
    Workdir::with(&[]).pipe("2 0\n", &newcomer).is(0, "4 4\n");
    eventually("the connection is closed", || connection.traffic.is_finished());
}

#[tokio::test(flavor = "multi_thread")]
async fn few_calls_that_wait_for_a_slot_may_fill_their_windows() {
    let server = ServerProcess::start(&["--max-streams", "1", "--stall-timeout", "10m"]);
    let connection = RawConnection::open(&server.address).await;
    let _holder = connection.start(grpc(SOLVE_STREAM)).await;
    eventually("the call is open", || server.metric("open_calls") == 1.0);
    let (mut calls, mut most) = (Vec::new(), 0.0_f64);
    for _ in 0..40 {
        calls.push(connection.start(grpc(SOLVE)).await);
        calls.last_mut().unwrap().send(&[0; 40 << 10]);
    }
    let endings = tokio::spawn(join_all(calls.into_iter().map(RawCall::ending)));
    eventually("all are refused", || {
        most = most.max(server.metric("window_bytes"));
        endings.is_finished()
    });
    assert!(most > 0.0 && most <= f64::from(8 * (2 << 20)), "{most}");
    for (_, status) in endings.await.unwrap() {
        assert_exhausted(&status, "busy", "--max-streams");
    }
}
