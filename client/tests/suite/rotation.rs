//! Tokens and certificates are replaced while servers and clients run.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;

use crate::security::{secrets, serve, solve};
use crate::workdir::finish;

#[test]
fn a_server_follows_its_token_file_and_keeps_the_last_good_one() {
    let workdir = secrets();
    let server = serve(&workdir, "--token-file tokens");
    let solve_with = |file| solve(&workdir, "localhost", &server, &format!("--token-file {file}"));
    workdir.write("tokens", "new-secre\n");
    solve_with("wrong").is(0, "4 4\n");
    solve_with("old").is(3, "").says("not accepted");

    workdir.write("tokens", "");
    solve_with("old").is(3, "").says("not accepted");
    solve_with("wrong").is(0, "4 4\n");
    let warnings = || server.log.lock().unwrap().matches("tokens: it holds no token").count();
    eventually("the fault is logged once", || warnings() == 1);

    workdir.write("tokens", "another\n");
    // A client whose token is revoked between two of its calls would wait for a new one.
    let solve_once =
        format!("solve a.in --retry-for 0 --token-file wrong --server {}", server.url());
    eventually("the token is revoked", || workdir.run(&solve_once).status == 3);
    solve_with("wrong").is(3, "").says("not accepted");
}

#[test]
fn a_running_client_waits_for_its_new_token() {
    let workdir = secrets();
    let server = serve(&workdir, "--token-file tokens");
    let mut client = workdir.spawn(&format!("solve --token-file old --server {}", server.url()));
    let mut input = client.stdin.take().unwrap();
    let mut answers = BufReader::new(client.stdout.take().unwrap()).lines();
    input.write_all(b"2 0\n").unwrap();
    assert_eq!(answers.next().unwrap().unwrap(), "4 4");

    let address = server.address.clone();
    drop(server);
    workdir.write("tokens", "rotated\n");
    let mut launcher = command(binary());
    launcher.current_dir(workdir.path(""));
    let server = ServerProcess::start_as(launcher, &address, &["--token-file", "tokens"]);
    input.write_all(b"1 0\n").unwrap();
    eventually("the old token is refused", || server.log.lock().unwrap().contains("not accepted"));
    workdir.write("old", "rotated\n");
    assert_eq!(answers.next().unwrap().unwrap(), "4 0");
    drop(input);
    finish(client).exits(0);
}

#[test]
fn a_token_from_a_pipe_is_read_once() {
    let workdir = secrets();
    let server = serve(&workdir, "--token-file tokens");
    let solve = format!("perfectplay solve a.in --token-file pipe --server {}", server.url());
    workdir.shell(&format!("mkfifo pipe; cat old > pipe & {solve}")).is(0, "4 4\n");
}

#[test]
fn a_server_takes_up_a_renewed_certificate() {
    let workdir = secrets();
    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key");
    let replace = |from, to| fs::copy(workdir.path(from), workdir.path(to)).unwrap();
    let trusting = |file| solve(&workdir, "localhost", &server, &format!("--ca-cert {file}"));

    replace("theirs.crt", "ours.crt");
    eventually("the half-done change is noticed", || {
        trusting("ours.ca").is(0, "4 4\n");
        server.log.lock().unwrap().contains("the old one stays in use")
    });
    replace("theirs.key", "ours.key");
    eventually("the new certificate is shown", || trusting("theirs.ca").status == 0);
}
