use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use fastrand::Rng;
use nix::sys::signal::Signal;
use perfectplay::Method::Direct;
use perfectplay_testkit::inputs::{
    answers_to, largest_pile_games, openings, small_prefixes, text_of,
};
use perfectplay_testkit::prefixes::{live_prefix, random_prefix};
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::server::ServerProcess;
use serde_json::json;

use crate::workdir::{Workdir, finish, repository, signal};

fn assert_case(name: &str, flags: &str) {
    let (workdir, path) = (Workdir::with(&[]), repository().join("cases").join(name));
    workdir.link("case.in", path.with_extension("in").to_str().unwrap());
    workdir
        .run_both(&format!("solve case.in {flags}"))
        .is(0, &std::fs::read_to_string(path.with_extension("ans")).unwrap());
}

#[test]
fn the_known_cases_give_their_answers() {
    for name in ["samples", "contest", "wide", "forests", "large"] {
        assert_case(&format!("double-move/{name}"), "");
    }
    assert_case("double-move/contest", "--method search");
    assert_case("pile-pairs/contest", "");
}

#[test]
#[ignore = "solves the largest cases"]
fn the_largest_piles_give_their_answers() {
    assert_case("pile-pairs/wide", "");
}

#[test]
#[ignore = "solves a very long file"]
fn a_batch_larger_than_every_window_and_message_comes_back_in_order() {
    let mut rng = Rng::with_seed(1);
    let mut positions = small_prefixes(1, 450_000);
    for index in (0..positions.len()).step_by(9_000) {
        positions[index] = random_prefix(&mut rng, 30_000).into();
    }
    let input = text_of(&positions);
    assert!(input.len() > 20 << 20);
    Workdir::with(&[("big.in", &input)])
        .run_both("solve big.in")
        .is(0, &answers_to(&positions, Direct));
}

#[test]
#[ignore = "solves the largest cases"]
fn the_largest_legal_inputs_are_solved() {
    let longest_prefix = vec![live_prefix(&mut Rng::with_seed(2), 1_000_000, 1_000_000).into()];
    for positions in [largest_pile_games(), longest_prefix] {
        Workdir::with(&[("a.in", &text_of(&positions))])
            .run_both("solve a.in")
            .is(0, &answers_to(&positions, Direct));
    }
}

#[test]
fn the_client_fits_its_batches_to_the_server() {
    let mut positions = small_prefixes(3, 3_000);
    let expected = answers_to(&positions, Direct);
    positions.insert(0, live_prefix(&mut Rng::with_seed(3), 500, 500).into());
    let workdir = Workdir::with(&[("a.in", &text_of(&positions))]);
    let server = ServerProcess::start(&["--max-message-size", "300", "--max-batch", "7"]);
    for flags in
        [format!("--server {}", server.url()), "--max-message-size 300 --max-batch 7".to_owned()]
    {
        let ran = workdir.run(&format!("solve a.in {flags}"));
        ran.is(2, &format!("error\n{expected}"))
            .says("a.in:1:1: the position takes")
            .says("--max-message-size");
    }
}

#[test]
fn a_bad_position_costs_one_row_and_a_bad_file_stops_no_other() {
    let workdir = Workdir::with(&[
        ("a.in", "2 0\n3 1\n0 2\n1000001 0\n1 0\n"),
        ("b.in", "1 0\n3 2\n1 3\n"),
        ("c.in", "1\n1\n2 0\n"),
    ]);
    let ran = workdir.run_both("solve a.in none.in b.in c.in");
    ran.is(2, "a.in: 4 4\na.in: error\na.in: error\na.in: 4 0\nnone.in: error\nb.in: 4 0\nb.in: error\nc.in: YES\n");
    assert_eq!(
        ran.err.lines().collect::<Vec<_>>(),
        [
            "error: a.in:3:1: a stone must be a whole number from 1 to 3, found 0",
            "error: a.in:4:1: the number of stones is 1000001, above the limit of 1000000 (--max-stones)",
            "error: none.in: No such file or directory (os error 2)",
            "error: b.in:2:1: expected 2 announcements, found 1",
        ]
    );
}

#[test]
fn json_and_csv_hold_the_same_fields() {
    let workdir = Workdir::with(&[("=a,\"b.in", "2 0\n1 1\n1 2\n"), ("p.in", "1\n1\n0 1\n")]);
    let message = "a stone must be a whole number from 1 to 1, found 2";
    assert_eq!(
        workdir.run_both("solve '=a,\"b.in' p.in --format jsonl").exits(2).records(),
        [
            json!({"file": "=a,\"b.in", "case": 1, "game": "double-move", "alice": "4", "bob": "4"}),
            json!({"file": "=a,\"b.in", "case": 2, "game": "double-move", "error": {"code": "invalid", "message": message, "line": 3, "column": 3}}),
            json!({"file": "p.in", "case": 1, "game": "pile-pairs", "first_player_wins": false}),
        ]
    );
    workdir.run("solve '=a,\"b.in' p.in --format csv -o out.csv").is(2, "");
    assert_eq!(
        workdir.read("out.csv").lines().collect::<Vec<_>>(),
        [
            "file,case,game,alice,bob,first_player_wins,error_code,error_message,error_line,error_column",
            "\"'=a,\"\"b.in\",1,double-move,4,4,,,,,",
            &format!("\"'=a,\"\"b.in\",2,double-move,,,,invalid,\"{message}\",3,3"),
            "p.in,1,pile-pairs,,,false,,,,",
        ]
    );
}

#[test]
fn a_typed_position_is_answered_before_the_input_ends() {
    let dialogues =
        [[("2 0\n", "4 4"), ("3 1\n1 3\n", "8 8")], [("2\n1\n2 0\n", "YES"), ("1\n1 1\n", "NO")]];
    for dialogue in dialogues {
        let workdir = Workdir::with(&[]);
        let mut child = workdir.spawn("solve");
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (typed, expected) in dialogue {
            child.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), expected);
        }
        finish(child).exits(0);
    }
}

#[test]
fn a_closed_pipe_is_no_error_even_on_endless_input() {
    let ran = Workdir::with(&[])
        .shell("yes '2 0' 2>/dev/null | { perfectplay solve; echo $? >&2; } | head -n 1");
    assert_eq!(ran.is(0, "4 4\n").err, "0\n");
}

#[test]
fn ctrl_c_keeps_the_results_so_far_and_says_where_it_stopped() {
    let positions = [small_prefixes(4, 5), openings(1_000_000, 20_000)].concat();
    let workdir = Workdir::with(&[("a.in", &text_of(&positions)), ("out", "")]);
    let child = workdir.spawn("solve a.in -o out");
    eventually("some results are written", || workdir.read("out").len() > 600_000);
    signal(&child, Signal::SIGINT);
    let (ran, kept) = (finish(child), workdir.read("out"));
    let rows = kept.lines().count();
    ran.exits(130).says(&format!("the results stop before case {} of a.in", rows + 1));
    assert!(kept == answers_to(&positions[..rows], Direct));
}

#[test]
fn an_unreachable_server_gives_one_line_and_status_3() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (address, cause) in
        [(closed, "refused"), (silent.local_addr().unwrap(), "no answer within 3s")]
    {
        let ran = Workdir::with(&[]).pipe("2 0\n", &format!("solve --server {address}"));
        ran.is(3, "").says(&format!("cannot reach http://{address}")).says(cause);
        assert_eq!(ran.err.lines().count(), 1);
    }
}

#[test]
fn bad_usage_is_refused_and_destroys_nothing() {
    let workdir = Workdir::with(&[("a.in", "2 0\n")]);
    for (flags, cause) in [
        ("--server localhost:1 --workers 2", "--workers sizes the embedded server"),
        ("--server ftp://localhost:1", "the scheme must be http or https"),
        ("--server localhost:99999", "the port must be a number"),
        ("--table-memory lots", "expected a size"),
        ("-o ./a.in", "would overwrite"),
    ] {
        workdir.run(&format!("solve a.in {flags}")).is(2, "").says(cause);
    }
    assert_eq!(workdir.read("a.in"), "2 0\n");
}

#[test]
fn flags_come_from_the_environment_too() {
    let (workdir, server) = (Workdir::with(&[("a.in", "2 0\n")]), ServerProcess::start(&[]));
    workdir
        .shell("PERFECTPLAY_MAX_STONES=1 perfectplay solve a.in")
        .is(2, "error\n")
        .says("limit of 1 (--max-stones)");
    workdir
        .shell(&format!(
            "PERFECTPLAY_MAX_STONES=1 PERFECTPLAY_SERVER={} perfectplay solve a.in",
            server.url()
        ))
        .is(0, "4 4\n");
}

#[test]
fn one_callers_work_answers_another_callers_different_prefix() {
    let (workdir, server) =
        (Workdir::with(&[]), ServerProcess::start(&["--table-memory", "64KiB"]));
    let table = || {
        let status =
            &workdir.run(&format!("status --format jsonl --server {}", server.url())).records()[0];
        ["entries", "hits", "evictions"]
            .map(|name| status[format!("table_{name}")].as_u64().unwrap())
    };
    let solve = |input: &str| {
        workdir.pipe(input, &format!("solve --server {}", server.url())).exits(0).out.len()
    };
    solve("20 1\n1 2\n");
    assert_eq!(table(), [1, 0, 0]);
    // One more stone, spent on a loop, leaves the same trees.
    solve("21 2\n5 5\n7 9\n");
    assert_eq!(table(), [1, 1, 0]);
    solve(&text_of(&small_prefixes(5, 20_000)));
    assert!(table()[2] > 0 && server.metric("table_bytes") <= 65_536.0);
    workdir
        .run(&format!("status --server {}", server.url()))
        .exits(0)
        .says("entries")
        .says("hits")
        .says("evictions");
}

#[test]
fn completions_name_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Workdir::with(&[])
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("grade")
            .says("write-answers");
    }
}
