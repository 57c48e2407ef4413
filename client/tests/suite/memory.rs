//! Whatever callers send or leave unread, the server stays within its bound on memory.

use std::iter;
use std::time::Duration;

use bytes::Bytes;
use perfectplay_proto::v1;
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, StalledCallers, batch, connect, double_move, left_open, open, unary,
};
use prost::Message;
use tonic::{Code, Status};

use crate::flow::wait_for_a_stall;
use crate::limits::assert_exhausted;
use crate::raw_call::{RawConnection, SOLVE, SOLVE_STREAM, framed, grpc, gzip};
use crate::workdir::Workdir;

/// For a server with two workers and a table of 8 MiB.
#[track_caller]
fn assert_within_the_bound(server: &ServerProcess) {
    let megabytes = server.footprint().0 >> 20;
    assert!(megabytes < 8 + 512, "{megabytes} MiB");
}

/// Calls `Solve` with these very bytes as the message.
async fn send_raw(server: &ServerProcess, message: &[u8], is_gzip: bool) -> Status {
    let head = grpc(SOLVE).header("grpc-encoding", "gzip");
    RawConnection::open(&server.address).await.call(head, &framed(is_gzip.into(), message)).await.1
}

#[tokio::test]
async fn messages_are_measured_before_they_can_swell() {
    let server = ServerProcess::start(&[]);
    let empty_items = [0x0a, 0].repeat(8 << 20);
    assert_exhausted(&send_raw(&server, &empty_items, false).await, "too-large", "--max-batch");
    assert_exhausted(
        &send_raw(&server, &gzip(&empty_items), true).await,
        "too-large",
        "--max-batch",
    );
    assert_exhausted(
        &send_raw(&server, &gzip(&vec![0; 17 << 20]), true).await,
        "too-large",
        "--max-message-size",
    );
    assert_exhausted(
        &connect(&server)
            .await
            .solve(unary([double_move(0, 1, &vec![1; 17 << 20])]))
            .await
            .unwrap_err(),
        "too-large",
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

/// Positions whose answers take 600 KB each, in a message that is padded to `megabytes`.
fn padded(positions: usize, megabytes: usize) -> v1::SolveStreamRequest {
    let padding = v1::RulesFile { source: "#".repeat(megabytes << 20), ..Default::default() };
    let request = batch(vec![double_move(0, 1_000_000, &[]); positions]);
    v1::SolveStreamRequest { rules: vec![padding], ..request }
}

#[tokio::test(flavor = "multi_thread")]
async fn callers_in_every_slot_who_send_and_ask_for_gigabytes_stay_within_the_bound() {
    let server = ServerProcess::start(&["--workers", "2", "--table-memory", "8MiB"]);
    let [small, large] =
        [0, 14].map(|size| Bytes::from(framed(0, &padded(100, size).encode_to_vec())));
    let mut unread = Vec::new();
    for caller in 0..128 {
        let mut call = RawConnection::open(&server.address).await.start(grpc(SOLVE_STREAM)).await;
        // The first few fill the memory for requests, and all fill their windows.
        for message in iter::repeat_n(&small, if caller < 8 { 0 } else { 3 }).chain([&large; 2]) {
            call.requests.send_data(message.clone(), false).unwrap();
        }
        unread.push(call);
    }
    eventually("the pools and the windows are full", || {
        assert_within_the_bound(&server);
        server.footprint().0 > 256 << 20
            && server.metric("request_bytes") > 40e6
            && server.metric("reply_bytes") > 15e6
    });
    wait_for_a_stall(&server);
    assert_within_the_bound(&server);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "fills 96 calls, twice"]
async fn hoarders_near_or_far_neither_fill_the_memory_nor_starve_others() {
    for is_far in [false, true] {
        let flags = ["--workers", "2", "--table-memory", "8MiB", "--stall-timeout", "1s"];
        let server = ServerProcess::start(&flags);
        let relay = Relay::start(&server.address, Network::distant(50));
        let url = if is_far { relay.url() } else { server.url() };
        let stalled = StalledCallers::start(&url, (0..96).map(stock::greedy)).await;
        let workdir = Workdir::with(&[("a.in", "999999 0\n2 0\n")]);
        let mut newcomer = workdir.spawn(&format!("solve a.in -o out --server {}", server.url()));
        eventually("a newcomer gets a large answer", || {
            assert_within_the_bound(&server);
            newcomer.try_wait().unwrap().is_some()
        });
        assert!(newcomer.wait().unwrap().success() && workdir.read("out").ends_with("\n4 4\n"));
        drop((stalled, relay));
        server.wait_until_idle();
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "sends a few million frames"]
async fn windows_full_of_tiny_frames_stay_within_the_bound_on_memory() {
    let server = ServerProcess::start(&["--workers", "2", "--table-memory", "8MiB"]);
    let relay = Relay::start(&server.address, Network::distant(50));
    let callers = (0..128).map(|_| stock::one_by_one(200_000, |_| 3_000));
    let _stalled = StalledCallers::start(&relay.url(), callers).await;
    eventually("the frames have stopped coming", || {
        std::thread::sleep(Duration::from_secs(1));
        assert_within_the_bound(&server);
        // Pings and settings go on.
        relay.take_most_on_the_way() < 10_000
    });
    assert_eq!(server.metric("open_calls"), 128.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_calls_tiny_frames_pin_no_buffer_of_the_calls_between_them() {
    let server = ServerProcess::start(&["--workers", "1"]);
    let connection = RawConnection::open(&server.address).await;
    let mut stalled = connection.start(grpc(SOLVE_STREAM)).await;
    for megabytes in [0, 0, 1] {
        stalled.send(&framed(0, &padded(20, megabytes).encode_to_vec()));
    }
    wait_for_a_stall(&server);
    let request = framed(0, &unary([double_move(0, 1, &[1; 7_000])]).encode_to_vec());
    let before = server.footprint().0;
    for _ in 0..3_000 {
        stalled.send(&[0]);
        assert_eq!(connection.call(grpc(SOLVE), &request).await.1.code(), Code::Ok);
    }
    // Their buffers took 24 MB.
    eventually("the memory is given back", || server.footprint().0 < before + (10 << 20));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_idle_stream_keeps_neither_its_largest_request_nor_its_largest_reply() {
    let server = ServerProcess::start(&["--workers", "2", "--table-memory", "8MiB"]);
    let (mut client, mut idle) = (connect(&server).await, Vec::new());
    let mut before = None;
    for _ in 0..60 {
        let mut replies = open(&mut client, left_open(vec![padded(1, 2)])).await;
        while replies.message().await.unwrap().unwrap().results.is_empty() {}
        idle.push(replies);
        before = before.or(Some(server.footprint().0));
    }
    let growth = || server.footprint().0.saturating_sub(before.unwrap());
    eventually("the memory is given back", || growth() < 20 << 20);
}
