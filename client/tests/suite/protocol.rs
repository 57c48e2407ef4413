//! The server does what gRPC's own documents say: PROTOCOL-HTTP2.md, compression.md, statuscodes.md.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::net::TcpStream;

use nix::sys::signal::Signal;
use perfectplay_proto::v1;
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{assert_answers, connect, double_move, shown, unary};
use prost::Message;
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;

use crate::raw_call::{RawConnection, SOLVE, SOLVE_STREAM, framed, grpc, gzip};
use crate::workdir::{Ran, Workdir, signal};

const ANALYZE: &str = "/perfectplay.v1.SolverService/Analyze";
const GET_STATUS: &str = "/perfectplay.v1.SolverService/GetStatus";
const HEALTH: &str = "/grpc.health.v1.Health/Check";

fn two_stones() -> Vec<u8> {
    framed(0, &unary([double_move(0, 2, &[])]).encode_to_vec())
}

#[track_caller]
fn assert_answered((replies, status): (Vec<u8>, Status)) {
    assert_eq!(status.code(), Code::Ok, "{status}");
    assert_eq!(shown(&v1::SolveResponse::decode(&replies[5..]).unwrap().results[0]), "4 4");
}

#[tokio::test]
async fn every_service_takes_gzip() {
    let server = ServerProcess::start(&[]);
    let connection = RawConnection::open(&server.address).await;
    let health = HealthCheckRequest { service: "perfectplay.v1.SolverService".to_owned() };
    let message_request = Some(MessageRequest::ListServices(String::new()));
    let listing = ServerReflectionRequest { host: String::new(), message_request }.encode_to_vec();
    for (path, message) in [
        (HEALTH, health.encode_to_vec()),
        ("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", listing.clone()),
        ("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", listing),
        (SOLVE, two_stones().split_off(5)),
    ] {
        let (plain, _) = connection.call(grpc(path), &framed(0, &message)).await;
        // A call that names gzip may still send any message as it is.
        for body in [framed(1, &gzip(&message)), framed(0, &message)] {
            let head = grpc(path).header("grpc-encoding", "gzip");
            let (replies, status) = connection.call(head, &body).await;
            assert!(status.code() == Code::Ok && replies.len() > 5, "{path}: {status}");
            assert_eq!(replies, plain);
        }
    }
    let bomb = framed(1, &gzip(&[0; 100_000]));
    let refusal = connection.call(grpc(HEALTH).header("grpc-encoding", "gzip"), &bomb).await.1;
    assert_eq!(refusal.code(), Code::ResourceExhausted);
}

#[tokio::test]
async fn faults_of_compression_have_the_codes_that_grpc_prescribes() {
    let server = ServerProcess::start(&[]);
    let (connection, body) = (RawConnection::open(&server.address).await, framed(1, &gzip(&[])));
    let unknown = connection.call(grpc(SOLVE).header("grpc-encoding", "snappy"), &body).await.1;
    assert_eq!(unknown.code(), Code::Unimplemented);
    assert!(["snappy", "gzip"].iter().all(|name| unknown.message().contains(name)));
    assert_eq!(unknown.metadata().get("grpc-accept-encoding").unwrap(), "identity,gzip");
    for head in [grpc(SOLVE), grpc(SOLVE).header("grpc-encoding", "identity")] {
        let status = connection.call(head, &body).await.1;
        assert!(status.code() == Code::Internal && status.message().contains("Compressed-Flag"));
    }
}

#[tokio::test]
async fn a_request_that_is_not_grpc_gets_an_http_error() {
    let server = ServerProcess::start(&[]);
    let connection = RawConnection::open(&server.address).await;
    for (method, content_type, expected) in [
        ("GET", None, 415),
        ("POST", Some("application/json"), 415),
        ("POST", Some("application/grpc-web"), 415),
        ("POST", Some("application/grpc+json"), 415),
        ("PUT", Some("application/grpc"), 405),
        ("POST", Some("application/grpc+proto"), 200),
        ("POST", Some("application/grpc; charset=utf-8"), 200),
    ] {
        let mut head = http::Request::builder().method(method).uri(format!("http://test{SOLVE}"));
        if let Some(content_type) = content_type {
            head = head.header("content-type", content_type);
        }
        let response = connection.start(head).await.response.await.unwrap();
        assert_eq!(response.status(), expected, "{method} {content_type:?}");
    }
}

#[tokio::test]
async fn a_malformed_message_and_an_unknown_method_are_the_callers_faults() {
    let server = ServerProcess::start(&[]);
    let (connection, body) = (RawConnection::open(&server.address).await, framed(0, &[0x0a, 0x7f]));
    for path in [SOLVE, ANALYZE, GET_STATUS, HEALTH] {
        assert_eq!(
            connection.call(grpc(path), &body).await.1.code(),
            Code::InvalidArgument,
            "{path}"
        );
    }
    let unknown = connection.call(grpc(&format!("{SOLVE}All")), &body).await.1;
    assert!(unknown.code() == Code::Unimplemented && unknown.message().contains("no such method"));
}

#[tokio::test]
async fn a_unary_call_takes_exactly_one_message_however_it_is_cut_into_frames() {
    let server = ServerProcess::start(&[]);
    let connection = RawConnection::open(&server.address).await;
    for path in [SOLVE, ANALYZE, GET_STATUS, HEALTH] {
        for (count, code) in [(0, Code::Unimplemented), (1, Code::Ok), (2, Code::Unimplemented)] {
            let status = connection.call(grpc(path), &framed(0, &[]).repeat(count)).await.1;
            assert_eq!(status.code(), code, "{count} to {path}");
        }
    }
    let mut call = connection.start(grpc(SOLVE)).await;
    for byte in two_stones() {
        call.send(&[byte]);
    }
    assert_answered(call.finish().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_drain_sends_goaway_at_once_and_lets_open_calls_finish() {
    let mut server = ServerProcess::start(&["--drain", "10m"]);
    let (connection, idle) =
        (RawConnection::open(&server.address).await, RawConnection::open(&server.address).await);
    assert_answered(idle.call(grpc(SOLVE), &two_stones()).await);
    let message = two_stones();
    let (start, rest) = message.split_at(7);
    let mut calls = Vec::new();
    for head in
        [grpc(SOLVE), grpc(SOLVE_STREAM), grpc(SOLVE_STREAM).header("perfectplay-resends", "true")]
    {
        let mut call = connection.start(head).await;
        call.send(start);
        calls.push(call);
    }
    // The server answers in order, so by now it has the start of each message.
    assert_answered(connection.call(grpc(SOLVE), &message).await);

    signal(&server.child, Signal::SIGTERM);
    idle.traffic.await.unwrap().unwrap();
    // A call that is dropped at once is a reset, and h2 closes a connection that floods it with those.
    while let Ok(probe) = connection.try_start(grpc("/no/such-method")).await {
        let _ = probe.response.await;
    }
    assert!(connection.try_start(grpc(SOLVE)).await.err().unwrap().is_go_away());
    assert!(std::net::TcpStream::connect(&server.address).is_err());

    let mut endings = Vec::new();
    for (mut call, more) in calls.into_iter().zip([0, 1, 1]) {
        call.send(&[rest, &message.repeat(more)].concat());
        let (replies, status) = call.finish().await;
        let answers = replies.windows(6).filter(|bytes| bytes == b"\n\x014\x12\x014").count();
        let reason = status.metadata().get("perfectplay-reason").cloned();
        endings.push((
            answers,
            status.code(),
            reason.is_some_and(|reason| reason == "shutting-down"),
        ));
    }
    assert_eq!(endings, [(1, Code::Ok, false), (2, Code::Ok, false), (1, Code::Unavailable, true)]);
    assert!(server.child.wait().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_idle_connection_that_must_make_room_gets_goaway() {
    let server = ServerProcess::start(&["--max-connections", "1", "--stall-timeout", "0"]);
    let mut idle = RawConnection::open(&server.address).await;
    assert_answered(idle.call(grpc(SOLVE), &two_stones()).await);
    eventually("the call has ended", || server.get("/metrics").contains("calls_total{"));
    assert_answers(&mut connect(&server).await).await;
    (&mut idle.traffic).await.unwrap().unwrap();
    assert!(idle.try_start(grpc(SOLVE)).await.err().unwrap().is_go_away());
}

#[test]
fn a_server_may_be_named_as_grpc_names_it() {
    let (server, workdir) = (ServerProcess::start(&[]), Workdir::with(&[]));
    let solve =
        |scheme| workdir.pipe("2 0\n", &format!("solve --server {scheme}{}", server.address));
    solve("dns:///").is(0, "4 4\n");
    solve("dns:").is(0, "4 4\n");
    solve("dns://127.0.0.1/").is(2, "").says("write dns:///HOST:PORT");
    assert_eq!(server.metric("positions_total"), 2.0);
}

#[test]
fn every_empty_variable_counts_as_unset() {
    let workdir = Workdir::with(&[("a.in", "2 0\n")]);
    let help = workdir.run("solve --help").out;
    let words = help.split(|c: char| !(c.is_ascii_uppercase() || c == '_'));
    let names = Vec::from_iter(words.filter(|word| word.starts_with("PERFECTPLAY_")));
    assert!(names.contains(&"PERFECTPLAY_SERVER") && names.len() > 5);
    let mut solve = workdir.command("solve a.in --workers 1");
    Ran::from(solve.envs(names.iter().map(|name| (name, ""))).output().unwrap()).is(0, "4 4\n");
}

#[test]
fn the_unspecified_address_of_ipv6_takes_both_families() {
    let workdir = Workdir::with(&[("token", "secret")]);
    let mut launcher = command(binary());
    launcher.env("PERFECTPLAY_TOKEN_FILE", workdir.path("token"));
    let server = ServerProcess::start_as(launcher, "[::]:0", &[]);
    let port = server.address.rsplit_once(':').unwrap().1;
    let has_ipv6 = TcpListener::bind("[::1]:0").is_ok();
    for host in ["127.0.0.1", if has_ipv6 { "[::1]" } else { "localhost" }] {
        let solve = format!("solve --token-file token --server {host}:{port}");
        workdir.pipe("2 0\n", &solve).is(0, "4 4\n");
    }
}

#[test]
fn malformed_headers_end_their_call_and_not_its_connection() {
    const RST_STREAM: u8 = 3;
    const PING: u8 = 6;
    let server = ServerProcess::start(&[]);
    let mut peer = TcpStream::connect(&server.address).unwrap();
    // A POST to `/`, with a header that HTTP/2 forbids.
    let headers = b"\0\0\x11\x01\x04\0\0\0\x01\x83\x86\x84\0\x0aconnection\x01x";
    let ping = b"\0\0\x08\x06\0\0\0\0\0anything";
    peer.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0").unwrap();
    for (frame, answer) in [(&headers[..], RST_STREAM), (ping, PING)] {
        peer.write_all(frame).unwrap();
        let mut head = [0; 9];
        while head[3] != answer {
            peer.read_exact(&mut head).expect("the connection is open");
            peer.read_exact(&mut vec![0; head[2].into()]).unwrap();
        }
    }
}
