//! Callers who are far away or on a slow link are not taken for stalled, and are not held back.

use std::time::Duration;

use fastrand::Rng;
use futures_util::future::join_all;
use nix::sys::signal::Signal;
use perfectplay::Method::Direct;
use perfectplay_testkit::inputs::{answers_to, openings, pile_game, small_prefixes, text_of};
use perfectplay_testkit::prefixes::live_prefix;
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    StockClient, batch, bulky_position, channel_to, connect, double_move, shown, unary,
};
use prost::Message;
use tokio::time::{sleep, timeout};
use tonic::Code;
use tonic::transport::Endpoint;

use crate::limits::assert_exhausted;
use crate::raw_call::{RawCall, RawConnection, SOLVE, SOLVE_STREAM, framed, grpc};
use crate::workdir::{Workdir, finish, signal};

#[test]
#[ignore = "reads and solves twelve prefixes of a million stones"]
fn twelve_distant_clients_with_a_million_stones_each_are_all_answered_at_the_first_try() {
    let server = ServerProcess::start(&[]);
    let relay = Relay::start(&server.address, Network::distant(200));
    let prefix = [live_prefix(&mut Rng::with_seed(1), 1_000_000, 950_000).into()];
    let (workdir, answer) =
        (Workdir::with(&[("a.in", &text_of(&prefix))]), answers_to(&prefix, Direct));
    let solve =
        |index| workdir.spawn(&format!("solve a.in -o {index}.out --server {}", relay.url()));
    for (index, client) in Vec::from_iter((0..12).map(solve)).into_iter().enumerate() {
        finish(client).is(0, "");
        assert!(workdir.read(&format!("{index}.out")) == answer);
    }
    assert_eq!(server.metric("positions_total"), 12.0);
    assert!(!server.log.lock().unwrap().contains("call failed"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "waits for slow uploads"]
async fn uploads_that_outlast_the_stall_timeout_finish_while_others_wait_for_their_memory() {
    let server = ServerProcess::start(&["--stall-timeout", "1500ms"]);
    let relay = Relay::start(&server.address, Network::distant(20).limited_to(4_000_000));
    // Each takes over three seconds, and only three fit the memory at once.
    let upload = async |_| {
        let request = unary(vec![bulky_position(); 6]);
        StockClient::new(channel_to(relay.url()).await).solve(request).await.unwrap().into_inner()
    };
    for reply in join_all((0..4).map(upload)).await {
        assert_eq!(Vec::from_iter(reply.results.iter().map(shown)), ["NO"; 6]);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "sends many large messages"]
async fn large_calls_that_share_a_wide_window_wait_for_memory_and_none_is_refused() {
    let server = ServerProcess::start(&["--workers", "1"]);
    let relay = Relay::start(&server.address, Network::distant(50));
    let client = StockClient::new(channel_to(relay.url()).await);
    let solve = async |_| client.clone().solve(unary([bulky_position()])).await.unwrap();
    solve(0).await;
    assert!(relay.take_most_on_the_way() > 256 << 10, "the window is not wide");
    for reply in join_all((0..64).map(solve)).await {
        assert_eq!(shown(&reply.into_inner().results[0]), "NO");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_that_wait_for_their_turn_on_a_busy_connection_are_not_stalled() {
    let server = ServerProcess::start(&["--max-streams", "3", "--stall-timeout", "1s"]);
    let connection = RawConnection::open(&server.address).await;
    let message = framed(0, &unary([bulky_position()]).encode_to_vec());
    let (mut sending, mut begun, mut silent) = (
        connection.start(grpc(SOLVE)).await,
        connection.start(grpc(SOLVE)).await,
        connection.start(grpc(SOLVE)).await,
    );
    begun.send(&message[..9]);
    eventually("the calls are open", || server.metric("open_calls") == 3.0);
    let mut newcomer = connect(&server).await;
    let waiting = tokio::spawn(async move { while newcomer.solve(unary([])).await.is_err() {} });
    for part in message.chunks(32 << 10) {
        sending.send(part);
        sleep(Duration::from_millis(50)).await;
    }
    assert!(!waiting.is_finished());
    begun.send(&message[9..]);
    silent.send(&message);
    for (_, status) in join_all([sending, begun, silent].map(RawCall::finish)).await {
        assert_eq!(status.code(), Code::Ok, "{status}");
    }
}

#[test]
#[ignore = "waits for over ten seconds"]
fn a_reply_that_takes_longer_than_the_longest_silence_is_waited_for() {
    let server = ServerProcess::start(&[]);
    let relay = Relay::start(&server.address, Network::distant(50).limited_to(400_000 / 8));
    let ran = Workdir::with(&[]).pipe("1000000 0\n", &format!("solve --server {}", relay.url()));
    ran.is(0, &answers_to(&openings(1_000_000, 1), Direct));
    assert_eq!(server.metric("positions_total"), 1.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_reader_keeps_its_slot_while_others_wait() {
    let server = ServerProcess::start(&["--max-streams", "1", "--stall-timeout", "2s"]);
    let relay = Relay::start(&server.address, Network::distant(20).limited_to(300_000));
    let endpoint = Endpoint::from_shared(relay.url()).unwrap().initial_stream_window_size(65_535);
    let mut reader = StockClient::new(endpoint.connect().await.unwrap());
    let request = unary(vec![double_move(0, 1_000_000, &[]); 2]);
    let reading = tokio::spawn(async move { reader.solve(request).await });
    eventually("the call is open", || server.metric("open_calls") == 1.0);
    let (mut newcomer, mut refusals) = (connect(&server).await, 0);
    while newcomer.solve(unary([])).await.is_err() {
        refusals += 1;
    }
    assert!(refusals > 0, "nobody waited");
    assert_eq!(reading.await.unwrap().unwrap().into_inner().results.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_drain_waits_for_a_reply_that_is_still_on_its_way() {
    let mut server = ServerProcess::start(&["--drain", "10m"]);
    let relay = Relay::start(&server.address, Network::distant(20).limited_to(30_000));
    let endpoint = Endpoint::from_shared(relay.url()).unwrap();
    let channel = endpoint.initial_stream_window_size(1 << 20).connect().await.unwrap();
    let (mut reader, mut talker) = (StockClient::new(channel.clone()), StockClient::new(channel));
    let reading =
        tokio::spawn(async move { reader.solve(unary([double_move(0, 200_000, &[])])).await });
    eventually("the reply is made", || server.metric("positions_total") == 1.0);
    signal(&server.child, Signal::SIGTERM);
    // Frames keep reaching the server while the reply is in its kernel's buffer.
    while !reading.is_finished() {
        let _ = timeout(Duration::from_millis(200), talker.solve(unary([]))).await;
        sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(reading.await.unwrap().unwrap().into_inner().results.len(), 1);
    drop(talker);
    assert!(server.child.wait().unwrap().success());
}

#[test]
#[ignore = "solves a long file"]
fn a_distant_client_sends_many_batches_in_each_round_trip() {
    let server = ServerProcess::start(&["--workers", "2"]);
    let relay = Relay::start(&server.address, Network::distant(500));
    let positions = small_prefixes(1, 150_000);
    let ran =
        Workdir::with(&[]).pipe(text_of(&positions), &format!("solve --server {}", relay.url()));
    ran.is(0, &answers_to(&positions, Direct));
    // Two batches for each worker would be 512 KiB.
    assert!(relay.take_most_on_the_way() > 640 << 10);
    server.wait_until_idle();
}

#[test]
fn a_distant_client_asks_for_many_analyses_in_each_round_trip() {
    let (workdir, mut rng) = (Workdir::with(&[]), Rng::with_seed(1));
    let games = Vec::from_iter((0..60).map(|_| pile_game(&mut rng, 500, 100, true)));
    for (test, game) in games.chunks(1).enumerate() {
        workdir.write(&format!("T/{test}.in"), text_of(game));
        workdir.write(&format!("T/{test}.ans"), "YES\n");
    }
    workdir.write("all.in", text_of(&games));
    let server = ServerProcess::start(&[]);
    let relay = Relay::start(&server.address, Network::distant(300));
    // Each request takes a little over 1,000 bytes.
    let assert_many_at_once = || assert!(relay.take_most_on_the_way() > 6_000);

    let analyzed = workdir.run(&format!("analyze all.in --server {}", relay.url()));
    assert_eq!(analyzed.exits(0), &workdir.run("analyze all.in"));
    assert_many_at_once();

    let check = workdir.spawn(&format!("check T --format jsonl --server {}", relay.url()));
    eventually("the tests are solved", || server.metric("positions_total") == 60.0);
    relay.take_most_on_the_way();
    let checked = finish(check);
    assert_many_at_once();
    assert_eq!(checked.exits(1).out.matches("\"evidence\":\"").count(), 60);
    assert_eq!(checked, workdir.run("check T --format jsonl"));
}

fn server_with_two_tokens(flags: &[&str]) -> (ServerProcess, Workdir) {
    let workdir = Workdir::with(&[("tokens", "greedy\nnewcomer\n"), ("newcomer", "newcomer")]);
    let tokens = workdir.path("tokens");
    (ServerProcess::start(&[&["--token-file", tokens.to_str().unwrap()], flags].concat()), workdir)
}

async fn start_as_greedy(server: &ServerProcess, path: &str) -> RawCall {
    let head = grpc(path).header("authorization", "Bearer greedy");
    RawConnection::open(&server.address).await.start(head).await
}

/// Sends `bytes` on every call ten times a second, until `newcomer` has been answered.
async fn trickle_until_answered(
    calls: &mut [RawCall],
    bytes: &[u8],
    mut newcomer: std::process::Child,
) {
    while newcomer.try_wait().unwrap().is_none() {
        for call in &mut *calls {
            call.send(bytes);
        }
        sleep(Duration::from_millis(100)).await;
    }
    finish(newcomer).is(0, "NO\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_caller_with_every_slot_gives_up_its_newest_calls_to_a_newcomer() {
    let (server, workdir) = server_with_two_tokens(&["--stall-timeout", "10m"]);
    let mut calls = Vec::new();
    for open in 1..=128 {
        calls.push(start_as_greedy(&server, SOLVE_STREAM).await);
        eventually("the call is open", || server.metric("open_calls") == f64::from(open));
    }
    workdir.write("a.in", "1\n1\n1 1\n");
    let newcomer =
        format!("solve a.in --retry-for 1m --token-file newcomer --server {}", server.url());
    let message = framed(0, &batch([double_move(0, 2, &[])]).encode_to_vec());
    trickle_until_answered(&mut calls, &message, workdir.spawn(&newcomer)).await;

    let endings = join_all(calls.into_iter().map(RawCall::finish)).await;
    assert!(endings[..120].iter().all(|(_, status)| status.code() == Code::Ok));
    assert_exhausted(&endings[127].1, "busy", "its share of the call slots");
}

#[tokio::test(flavor = "multi_thread")]
async fn slow_uploads_give_way_only_if_they_trickle_or_their_caller_has_over_half_the_memory() {
    for (token, bytes_a_tick, reason, words) in [
        ("newcomer", 2_000, "busy", "its share of the memory for requests"),
        ("tokens", 1, "stalled", "left a request unfinished"),
    ] {
        let (server, workdir) = server_with_two_tokens(&["--stall-timeout", "2s"]);
        let mut calls = Vec::new();
        for uploads in 1..=3 {
            let mut call = start_as_greedy(&server, SOLVE).await;
            call.send(&[&[0][..], &14_600_000_u32.to_be_bytes()].concat());
            eventually("it has memory", || {
                server.metric("request_bytes") > f64::from(uploads) * 15e6
            });
            calls.push(call);
        }
        workdir.write("a.in", format!("1\n400000\n{}", "1 1\n".repeat(400_000)));
        let newcomer = format!("solve a.in --token-file {token} --server {}", server.url());
        trickle_until_answered(&mut calls, &vec![0; bytes_a_tick], workdir.spawn(&newcomer)).await;

        let endings = join_all(calls.into_iter().map(RawCall::finish)).await;
        let was_cut_short =
            |(_, status): &&(_, tonic::Status)| status.code() == Code::ResourceExhausted;
        assert_exhausted(&endings.iter().find(was_cut_short).unwrap().1, reason, words);
        assert!(reason == "stalled" || endings[..2].iter().find(was_cut_short).is_none());
    }
}
