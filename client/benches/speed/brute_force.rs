//! Rules files against the C++ that a setter would write instead, and against `ogsolve`.

use std::fs::File;
use std::process::Command;

use fastrand::Rng;
use perfectplay::Method;
use perfectplay_testkit::inputs::{answers_to, graph, largest_pile_games, text_of};
use perfectplay_testkit::process::binary;

use crate::heading;
use crate::race::{Bench, Contender, Workload};
use crate::targets::faster;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const COLUMNS: [&str; 5] = ["Work", "Time", "Ratio", "Target", ""];

pub(crate) fn run(bench: &Bench) {
    heading("Rules files against C++", &COLUMNS);
    against_cpp(bench);
    with_repeats(bench);
    heading("Octal games against ogsolve", &COLUMNS);
    against_ogsolve(bench);
    heading("Rules files on two workers against one", &COLUMNS);
    on_two_workers(bench);
    heading("30,000 queries on one graph, against one case that asks them all", &COLUMNS);
    on_one_graph(bench);
}

pub(crate) fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

pub(crate) fn solving<'a>(work: &'a Workload, game: &str, flags: &[&str]) -> Contender<'a> {
    work.by(&words(&[&[binary(), "solve", "--game", game], flags].concat()))
}

pub(crate) fn own_rules(name: &str) -> String {
    format!("{FOLDER}/benches/rules/{name}.py")
}

fn example(name: &str) -> String {
    format!("{FOLDER}/../examples/games/{name}.py")
}

/// The work of `input`, whose right output is taken from `reference`.
fn checked_by(bench: &Bench, input: &str, reference: &[&str]) -> Workload {
    let mut work = bench.file(input, String::new());
    let input = File::open(&work.input).expect("the input");
    let ran = Command::new(reference[0]).args(&reference[1..]).stdin(input).output();
    let ran = ran.ok().filter(|ran| ran.status.success());
    work.expected = String::from_utf8_lossy(&ran.expect("the reference runs").stdout).into();
    work
}

/// The path of a program that is built from `benches/baselines`.
pub(crate) fn compiled(bench: &Bench, name: &str) -> String {
    let program = bench.new_path().to_string_lossy().into_owned();
    let source = format!("{FOLDER}/benches/baselines/{name}.cpp");
    let status = Command::new("c++").args(["-O2", "-std=c++17", "-o", &program, &source]).status();
    assert!(status.is_ok_and(|status| status.success()), "this section needs `c++`");
    program
}

fn against_cpp(bench: &Bench) {
    let program = compiled(bench, "grundy");
    for (name, game, size, goal) in [
        ("Wythoff's game, two piles of 1,500", "wythoff", "1500", 20.0),
        ("Grundy's game, a heap of 131,072", "splits", "131072", 7.0),
        ("Subtract a square, a heap of 1,000,000", "squares", "1000000", 0.33),
    ] {
        let baseline = [&program, game];
        let work = checked_by(bench, size, &baseline);
        faster(
            bench,
            name,
            solving(&work, &own_rules(game), &[]),
            Some(work.by(&words(&baseline))),
            goal,
        );
    }
    let games = largest_pile_games();
    let work = bench.file(&text_of(&games), answers_to(&games, Method::Direct));
    let own = words(&[&program, "pile_pairs"]);
    let baseline = work.by(bench.peers("pile-pairs").next().unwrap_or(&own));
    let ours = solving(&work, &example("pile_pairs"), &[]);
    faster(bench, "Pile pairs, the largest legal file", ours, Some(baseline), 1.0);
}

fn with_repeats(bench: &Bench) {
    let (program, mut rng) = (compiled(bench, "retrograde"), Rng::with_seed(1));
    let mut graph = |vertices: u32, edges: u32| {
        let lines =
            (0..edges).map(|_| format!("{} {}\n", rng.u32(..vertices), rng.u32(..vertices)));
        format!("{vertices} {edges}\n{}", lines.collect::<String>())
    };
    for (name, game, rules, input) in [
        (
            "King and rook against king",
            "rook_ending",
            example("rook_ending"),
            "b1 c6 d5 white\nh8 a1 e4 black\n".into(),
        ),
        (
            "Each vertex of a graph with cycles, 200,000 vertices and 500,000 edges",
            "graph_cycles",
            own_rules("graph_cycles"),
            graph(200_000, 500_000),
        ),
    ] {
        let baseline = [&program, game];
        let work = checked_by(bench, &input, &baseline);
        faster(bench, name, solving(&work, &rules, &[]), Some(work.by(&words(&baseline))), 0.1);
    }
}

/// `ogsolve` is told the last heap that the proof needs. We are only asked about a huge heap.
fn against_ogsolve(bench: &Bench) {
    let huge = 1_000_000_000_000_000_000_u64;
    for (code, last_heap, heap) in [
        ("0.127", 93_167, huge),
        ("0.16", 509_622, huge),
        ("0.56", 653_570, huge),
        ("0.6", 1 << 20, 1 << 20),
    ] {
        // The first player wins all four, as the values that `ogsolve` prints show.
        let (work, silent) =
            (bench.file(&heap.to_string(), "First".into()), bench.file("", String::new()));
        let peer = bench.peers("octal").next().map(|ogsolve| {
            let quietly = words(&["sh", "-c", "exec \"$@\" > /dev/null", "sh"]);
            let flags = words(&["-m", "rc", "-n", &last_heap.to_string(), code]);
            silent.by(&[&quietly, ogsolve, &flags].concat())
        });
        let name = if heap == huge {
            format!("{code}, until its period is proved")
        } else {
            format!("{code}, to 2^20")
        };
        faster(bench, &name, solving(&work, &format!("octal:{code}"), &[]), peer, 1.0);
    }
}

fn on_two_workers(bench: &Bench) {
    let mut rng = Rng::with_seed(1);
    let rows = (0..200).map(|_| {
        let coins: Vec<String> = (0..200).map(|_| rng.u32(1..100).to_string()).collect();
        format!("{}\n{}\n", coins.len(), coins.join(" "))
    });
    let rows = format!("{}\n{}", rows.len(), rows.collect::<String>());
    let piles: String = (0..200).map(|_| format!("{}\n", rng.u32(..=2_500))).collect();
    for (name, game, input, goal) in [
        ("200 rows of 200 coins, each a game of its own", own_rules("coins"), rows, 1.6),
        ("200 positions of Wythoff's game, up to 2,500", own_rules("wythoff"), piles, 1.0),
        (
            "200 boards of Chomp, up to 10 by 10",
            own_rules("chomp"),
            "10\n9\n10\n8\n".repeat(50),
            1.0,
        ),
    ] {
        let work = checked_by(bench, &input, &[binary(), "solve", "--workers=1", "--game", &game]);
        let [two, one] = ["--workers=2", "--workers=1"].map(|flag| solving(&work, &game, &[flag]));
        faster(bench, name, two, Some(one), goal);
    }
}

fn on_one_graph(bench: &Bench) {
    let (input, expected) = graph(100_000, 200_000, 30_000);
    let work = bench.file(&input, expected);
    for workers in ["2", "16"] {
        let [each, all] = ["graph_each", "graph_all"]
            .map(|name| solving(&work, &own_rules(name), &["--workers", workers]));
        faster(
            bench,
            &format!("A case for each query, on {workers} workers"),
            each,
            Some(all),
            0.33,
        );
    }
}
