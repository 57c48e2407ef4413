use nix::sys::signal::Signal;
use perfectplay::{DoubleMove, Position};
use perfectplay_testkit::inputs::text_of;
use perfectplay_testkit::prefixes::live_prefix;
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::server::ServerProcess;
use serde_json::json;

use crate::workdir::{Workdir, finish, signal};

#[test]
fn playing_a_listed_move_gives_the_listed_value() {
    let prefix = "9 7\n3 3\n2 7\n";
    let workdir = Workdir::with(&[("a.in", &format!("9 3\n{prefix}"))]);
    let analysis = workdir.run_both("analyze a.in --format jsonl").exits(0).records().remove(0);
    assert_eq!(analysis, workdir.run("analyze a.in --format jsonl --method search").records()[0]);
    assert_eq!(analysis["to_move"], "bob");
    let moves = analysis["moves"].as_array().unwrap();
    assert_eq!(
        moves.iter().map(|listed| listed["announcements"].as_u64().unwrap()).sum::<u64>(),
        45
    );
    for listed in moves {
        let input = format!("9 4\n{prefix}{} {}\n", listed["stones"][0], listed["stones"][1]);
        let played = workdir.pipe(input, "solve --format jsonl").records().remove(0);
        assert_eq!([&played["alice"], &played["bob"]], [&listed["alice"], &listed["bob"]]);
        assert_eq!(listed["best"], listed["bob"] == analysis["bob"]);
    }
    let csv = workdir.run("analyze a.in --format csv");
    assert_eq!(
        csv::Reader::from_reader(csv.out.as_bytes()).records().map(Result::unwrap).count(),
        moves.len()
    );
}

#[test]
fn mistakes_in_the_prefix_are_counted_and_the_player_is_named() {
    let ran = Workdir::with(&[]).pipe("2 1\n1 1\n", "analyze --format jsonl");
    assert_eq!(
        ran.records()[0]["prefix"],
        json!([{
            "player": "alice", "stones": [1, 1], "plans_lost": "4",
            "kind": "loop", "tree_sizes": [1], "better": [1, 2],
        }])
    );
    assert_eq!(ran.records()[0]["best_line"][0], json!({"player": "bob", "stones": [2, 2]}));
    Workdir::with(&[])
        .pipe("1 2\n1 1\n1 1\n", "analyze")
        .exits(0)
        .says("The game is over. With best play Alice wins 4 plans (100.00%)");
}

#[test]
fn each_past_announcement_has_its_kind_and_the_graph_is_listed() {
    let input = "8 7\n1 1\n2 3\n4 1\n3 2\n2 4\n5 6\n1 1\n";
    let record = Workdir::with(&[]).pipe(input, "analyze --format jsonl").records().remove(0);
    let kinds = record["prefix"].as_array().unwrap().iter().map(|turn| &turn["kind"]);
    assert_eq!(Vec::from_iter(kinds), ["loop", "merge", "attach", "loop", "clash", "idle", "idle"]);
    assert_eq!(record["trees"], json!([[5, 6], [7], [8]]));
    assert_eq!(record["cycles"], json!([[1, 2, 3, 4]]));
}

#[test]
fn by_the_search_too_a_better_announcement_throws_nothing_away() {
    let (workdir, mut rng) = (Workdir::with(&[]), fastrand::Rng::with_seed(1));
    let analyze = |positions: &[Position]| {
        workdir.pipe(text_of(positions), "analyze --method search --format jsonl").records()
    };
    let played = Vec::from_iter((0..50).map(|_| live_prefix(&mut rng, 9, 8)));
    let mut mended = Vec::new();
    let records = analyze(&Vec::from_iter(played.iter().cloned().map(Position::from)));
    for (position, record) in played.iter().zip(records) {
        for (index, turn) in record["prefix"].as_array().unwrap().iter().enumerate() {
            assert_eq!(turn["better"].is_null(), turn["plans_lost"] == "0");
            if let Ok(better) = serde_json::from_value(turn["better"].clone()) {
                let prefix = [&position.announcements()[..index], &[better]].concat();
                mended.push(DoubleMove::new(9, prefix).unwrap().into());
            }
        }
    }
    assert!(mended.len() > 100);
    for record in analyze(&mended) {
        assert_eq!(record["prefix"].as_array().unwrap().last().unwrap()["plans_lost"], "0");
    }
}

#[test]
fn a_long_analysis_is_summarised_unless_all_is_asked_for() {
    let prefix = live_prefix(&mut fastrand::Rng::with_seed(1), 600, 300);
    let workdir = Workdir::with(&[
        ("stones.in", &text_of(&[prefix.into()])),
        ("pairs.in", &format!("1\n301\n{}", "7 0\n".repeat(301))),
        ("heap.in", "300\n"),
        ("nim.py", "def moves(heap):\n    yield from range(heap)\n"),
    ]);
    for arguments in ["stones.in", "pairs.in", "heap.in --game nim.py"] {
        let summary = workdir.run(&format!("analyze {arguments}"));
        assert!(summary.exits(0).says("more, which -v lists").out.len() < 6_000, "{}", summary.out);
        let all = workdir.run(&format!("analyze {arguments} -v")).out;
        assert!(all.lines().count() > 300 && !all.contains("-v lists") && !all.contains('…'));
    }
}

#[test]
fn pile_pairs_shows_values_and_winning_moves() {
    let workdir = Workdir::with(&[("a.in", "2\n2\n16 499\n1 1\n1\n1000000000000000000 0\n")]);
    let records = workdir.run_both("analyze a.in --format jsonl").exits(0).records();
    assert_eq!([&records[0]["grundy_values"], &records[0]["xor"]], [&json!([256, 0]), &json!(256)]);
    assert_eq!(
        records[0]["winning_moves"],
        json!([{"pair": 1, "pile": 2, "take": 322, "leaves": [177, 177]}])
    );
    workdir
        .run("analyze a.in --case 2")
        .exits(0)
        .says("take 666666666666666666 from the first pile");
}

#[test]
fn a_position_out_of_reach_costs_one_case() {
    let workdir = Workdir::with(&[("a.in", "1001 0\n1000 0\n")]);
    let ran = workdir.run_both("analyze a.in --format jsonl");
    assert_eq!(
        ran.exits(2)
            .says("a.in:1:1: the number of stones is 1001, above the limit of 1000")
            .records()[1]["to_move"],
        "alice"
    );
    workdir.run("analyze a.in --case 3").is(2, "").says("ends with case 2");
}

#[test]
fn a_signal_during_an_analysis_is_no_failure_of_the_service() {
    let server = ServerProcess::start(&["--max-pile", "60000"]);
    let workdir = Workdir::with(&[("a.in", "1\n2\n60000 60000\n1 1\n")]);
    // Two threads see the signal, and either may be first.
    for _ in 0..10 {
        server.wait_until_idle();
        let client = workdir.spawn(&format!("analyze a.in --server {}", server.url()));
        eventually("the analysis runs", || server.metric("busy_workers") > 0.0);
        signal(&client, Signal::SIGTERM);
        finish(client).is(143, "");
    }
}
