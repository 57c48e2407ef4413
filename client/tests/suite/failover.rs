//! Replicas die, drain and freeze on loopback, and nothing is lost. What depends on the timing of
//! the dispatcher is tested beside it, with paused time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::Child;
use std::sync::LazyLock;
use std::thread;

use nix::sys::signal::Signal;
use perfectplay::Method::Direct;
use perfectplay_testkit::inputs::{answers_to, openings, small_prefixes, text_of};
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;

use crate::workdir::{Ran, Workdir, finish, signal};

const ONE_WORKER: [&str; 2] = ["--workers", "1"];

static BATCH: LazyLock<[String; 2]> = LazyLock::new(|| {
    let small = small_prefixes(9, 60_000);
    let positions: Vec<_> = small
        .chunks(1_000)
        .zip(openings(200_000, 60))
        .flat_map(|(small, large)| [small, &[large]].concat())
        .collect();
    [text_of(&positions), answers_to(&positions, Direct)]
});

fn start_batch(servers: &[&ServerProcess], flags: &str) -> (Workdir, Child) {
    let workdir = Workdir::with(&[("a.in", &BATCH[0])]);
    let urls: Vec<String> = servers.iter().map(|server| server.url()).collect();
    let mut command =
        workdir.command(&format!("solve a.in -o out --server {} {flags}", urls.join(",")));
    let client =
        command.env("RUST_LOG", "info").stderr(std::process::Stdio::piped()).spawn().unwrap();
    (workdir, client)
}

fn wait_for_work_in_flight(server: &ServerProcess) {
    eventually("the replica is at work", || {
        server.metric("positions_total") > 0.0 && server.metric("busy_workers") > 0.0
    });
}

fn assert_nothing_lost(workdir: &Workdir, client: Child) -> Ran {
    let ran = finish(client);
    assert!(ran.status == 0 && workdir.read("out") == BATCH[1], "{}", ran.err);
    ran
}

#[test]
#[ignore = "waits for ten seconds of silence"]
fn the_others_take_over_from_a_replica_that_dies_or_freezes() {
    for (fault, cause) in [(Signal::SIGKILL, "resending"), (Signal::SIGSTOP, "no heartbeat")] {
        let (victim, survivor) =
            (ServerProcess::start(&ONE_WORKER), ServerProcess::start(&ONE_WORKER));
        let (workdir, client) = start_batch(&[&victim, &survivor], "");
        wait_for_work_in_flight(&victim);
        signal(&victim.child, fault);
        assert_nothing_lost(&workdir, client).says(cause);
    }
}

#[test]
#[ignore = "solves a long file"]
fn a_lone_replica_may_restart_and_gets_only_what_is_unanswered() {
    for how in [Signal::SIGKILL, Signal::SIGTERM] {
        let mut server = ServerProcess::start(&ONE_WORKER);
        let (workdir, client) = start_batch(&[&server], "");
        eventually("answers have come", || {
            workdir.path("out").exists() && workdir.read("out").lines().count() > 5_000
        });
        signal(&server.child, how);
        server.child.wait().unwrap();
        let again = ServerProcess::start_as(command(binary()), &server.address, &ONE_WORKER);
        assert_nothing_lost(&workdir, client);
        assert!((1.0..56_000.0).contains(&again.metric("positions_total")));
    }
}

#[test]
#[ignore = "solves a long file"]
fn a_replica_that_comes_late_joins_the_batch() {
    let (first, mut late) = (ServerProcess::start(&ONE_WORKER), ServerProcess::start(&ONE_WORKER));
    late.child.kill().unwrap();
    late.child.wait().unwrap();
    let (workdir, client) = start_batch(&[&first, &late], "");
    wait_for_work_in_flight(&first);
    signal(&first.child, Signal::SIGSTOP);
    let late = ServerProcess::start_as(command(binary()), &late.address, &ONE_WORKER);
    eventually("the late replica gets work", || late.metric("positions_total") > 0.0);
    signal(&first.child, Signal::SIGCONT);
    assert_nothing_lost(&workdir, client);
}

#[test]
fn with_no_replica_left_the_client_keeps_what_it_has_and_names_the_rest() {
    let server = ServerProcess::start(&ONE_WORKER);
    let (workdir, client) = start_batch(&[&server], "--retry-for 1s");
    eventually("answers have come", || {
        workdir.path("out").exists() && !workdir.read("out").is_empty()
    });
    drop(server);
    let (ran, out) = (finish(client), workdir.read("out"));
    assert!(
        out.lines().count() == 60_060
            && out.lines().zip(BATCH[1].lines()).all(|(row, right)| row == right || row == "error")
    );
    let (first, missing) =
        (out.lines().position(|row| row == "error").unwrap() + 1, out.matches("error").count());
    ran.exits(3)
        .says(&format!(
            "{missing} positions have no answer, from case {first} of a.in to case 60060 of a.in"
        ))
        .says("--retry-for");
}

const POISON: [u8; 6] = [21, 22, 23, 24, 25, 26];

/// Relays to `server`, and breaks each connection on which [`POISON`] passes.
fn cutting_relay(server: &ServerProcess) -> String {
    let (listener, upstream) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.address.clone());
    let address = listener.local_addr().unwrap().to_string();
    let relay = move |mut client: TcpStream| -> io::Result<()> {
        let mut server = TcpStream::connect(&upstream)?;
        let (mut replies, mut to_client) = (server.try_clone()?, client.try_clone()?);
        thread::spawn(move || io::copy(&mut replies, &mut to_client));
        thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(len @ 1..) = client.read(&mut buffer) {
                if buffer[..len].windows(POISON.len()).any(|bytes| bytes == POISON) {
                    break;
                }
                let _ = server.write_all(&buffer[..len]);
            }
            let _ = [client, server].map(|stream| stream.shutdown(Shutdown::Both));
        });
        Ok(())
    };
    thread::spawn(move || listener.incoming().take(100).try_for_each(|client| relay(client?)));
    address
}

#[test]
fn a_position_that_fails_everywhere_is_given_up_alone() {
    let server = ServerProcess::start(&[]);
    let solve = format!("solve --server {}", cutting_relay(&server));
    let ran = Workdir::with(&[]).pipe("2 0\n30 3\n21 22\n23 24\n25 26\n1 0\n", &solve);
    ran.is(3, "4 4\nerror\n4 0\n").says("case 2 of <stdin> has no answer: gave up after 6 failed");
}

#[test]
fn an_analysis_is_retried_and_given_up_like_a_position_to_solve() {
    let server = ServerProcess::start(&[]);
    let analyze =
        format!("analyze --format jsonl --retry-for 0s --server {}", cutting_relay(&server));
    let ran = Workdir::with(&[]).pipe("2 0\n30 3\n21 22\n23 24\n25 26\n1 0\n", &analyze);
    let records =
        ran.exits(3).says("case 2 of <stdin> has no answer: gave up after 6 failed").records();
    assert_eq!(
        Vec::from_iter(records.iter().map(|record| record["alice"].as_str())),
        [Some("4"), None, Some("4")]
    );
}

#[test]
fn analyses_need_only_one_call_slot() {
    let server = ServerProcess::start(&["--max-streams", "1"]);
    let analyze = format!("analyze --format jsonl --server {}", server.url());
    assert_eq!(Workdir::with(&[]).pipe("2 0\n3 0\n", &analyze).exits(0).records().len(), 2);

    // Each of these outlasts the other's wait for the slot.
    let endless = "def moves(n): return []\ndef cases(): yield from (1, 2)\ndef answer(n):\n    while True: n = 1\n";
    let workdir = Workdir::with(&[("g.py", endless), ("a.in", "")]);
    let server = ServerProcess::start(&["--max-streams", "1", "--max-case-time", "1500ms"]);
    let ran = workdir.run(&format!("analyze a.in --game g.py --server {}", server.url()));
    assert_eq!(ran.err.matches("--max-case-time").count(), 2, "{}", ran.err);
}
