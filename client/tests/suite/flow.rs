//! Flow control: what a caller leaves unread holds back that caller, and no other.

use std::time::Duration;

use futures_util::stream;
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, Stock, assert_answers, batch, bulky_position, channel_to, connect, double_move, open,
    shown, unary,
};
use prost::Message;
use tonic::Code;
use tonic::transport::Endpoint;

use crate::limits::assert_exhausted;
use crate::raw_call::{RawConnection, SOLVE_STREAM, framed, grpc};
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
    for (results, ending) in futures_util::future::join_all(streams.into_iter().map(drain)).await {
        let mut ids: Vec<u64> = results.iter().map(|result| result.id).collect();
        ids.sort_unstable();
        assert!(ending.code() == Code::Ok && ids.into_iter().eq(0..count), "{ending}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "sends very many frames"]
async fn a_call_with_too_many_tiny_unread_messages_ends_as_busy_and_its_connection_lives() {
    let server = ServerProcess::start(&[]);
    let connection = RawConnection::open(&server.address).await;
    let mut call = connection.start(grpc(SOLVE_STREAM)).await;
    call.send(&large_answers());
    let message = framed(0, &batch([double_move(0, 2, &[1; 140])]).encode_to_vec());
    for _ in 0..(80 << 20) / message.len() {
        call.send(&message);
    }
    eventually("the server reads ahead", || server.metric("window_bytes") > 1e6);
    eventually("the server gives up", || server.metric("window_bytes") == 0.0);
    assert_exhausted(&call.ending().await.1, "busy", "send larger batches");
    assert_eq!(connection.call(grpc(SOLVE_STREAM), &message).await.1.code(), Code::Ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_streams_do_not_block_their_connection() {
    // The windows of the last eight are more than that of their connection.
    for count in [1, 8] {
        let server = ServerProcess::start(&[]);
        let endpoint = Endpoint::from_shared(server.url()).unwrap();
        let channel = endpoint.initial_stream_window_size(65_535).connect().await.unwrap();
        let (mut client, mut stalled) = (Stock::new(channel), Vec::new());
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
async fn a_newcomer_gets_wide_windows_in_place_of_an_idle_connection() {
    for (stall_timeout, is_wide) in [("10m", false), ("0", true)] {
        let server = ServerProcess::start(&["--stall-timeout", stall_timeout]);
        let mut idle = Vec::new();
        for _ in 0..12 {
            idle.push(connect(&server).await);
            assert_answers(idle.last_mut().unwrap()).await;
        }
        let relay = Relay::start(&server.address, Network::distant(50));
        let mut newcomer = Stock::new(channel_to(relay.url()).await);
        newcomer.solve(unary([bulky_position()])).await.unwrap();
        assert_eq!(relay.take_most_on_the_way() > 128 << 10, is_wide);
        for client in &mut idle {
            assert_answers(client).await;
        }
    }
}
