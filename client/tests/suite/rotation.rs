//! Tokens and certificates are replaced while servers and clients run.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::server::ServerProcess;

use crate::security::{secrets, serve, solve};
use crate::workdir::finish;

#[test]
fn a_server_follows_its_token_file_and_lets_nobody_in_while_that_is_unusable() {
    let workdir = secrets();
    let server = serve(&workdir, "--token-file tokens");
    let solve_with = |file| solve(&workdir, "localhost", &server, &format!("--token-file {file}"));
    // A client whose token is revoked between two of its calls would wait for a new one.
    let solve_once =
        format!("solve a.in --retry-for 0 --token-file wrong --server {}", server.url());
    for (content, cause) in [
        (Some(""), "tokens: it holds no token"),
        (None, "tokens: No such file"),
        (Some("new-secre\ntwo words\n"), "tokens: line 2"),
        (Some("another\n"), "not accepted"),
    ] {
        workdir.write("tokens", "new-secre\n");
        solve_with("wrong").is(0, "4 4\n");
        solve_with("old").is(3, "").says("not accepted");
        match content {
            Some(content) => workdir.write("tokens", content),
            None => fs::remove_file(workdir.path("tokens")).unwrap(),
        }
        eventually("the token is revoked", || workdir.run(&solve_once).status == 3);
        solve_with("wrong").is(3, "").says("not accepted");
        eventually("the cause is logged", || server.log.lock().unwrap().contains(cause));
    }
    assert_eq!(server.log.lock().unwrap().matches("No such file").count(), 1);
}

#[test]
fn a_server_lets_nobody_in_while_the_clients_authority_is_missing() {
    let workdir = secrets();
    let replace = |from, to| fs::copy(workdir.path(from), workdir.path(to)).unwrap();
    replace("ours.ca", "clients");
    let server = serve(&workdir, "--tls-cert ours.crt --tls-key ours.key --tls-client-ca clients");
    let url = server.address.replace("127.0.0.1", "localhost");
    let solve = |name: &str| {
        let identity = format!("--client-cert {name}.crt --client-key {name}.key");
        workdir
            .run(&format!("solve a.in --retry-for 0 --server {url} --ca-cert ours.ca {identity}"))
    };
    solve("ours").is(0, "4 4\n");
    workdir.write("clients", "");
    eventually("the client is refused", || solve("ours").status == 3);
    eventually("the cause is logged", || server.log.lock().unwrap().contains("nobody is let in"));

    // A broken key of the server's own does not delay a change of the authority.
    workdir.write("ours.key", "");
    replace("theirs.ca", "clients");
    solve("theirs").is(0, "4 4\n");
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
