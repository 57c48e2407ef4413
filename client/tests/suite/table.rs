//! `table`, in each of its formats. docs/table.md is run as a test too.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::ZlibDecoder;
use nix::sys::signal::Signal;
use perfectplay_testkit::process::eventually;
use serde_json::json;

use crate::workdir::{Ran, Workdir, finish, repository, signal};

const NIM: &str = "def moves(n): return range(n)\n";
const FACTORIALS: &str = "\
def moves(n):
    take, k = 1, 1
    while take <= n:
        yield n - take
        k += 1
        take *= k
";

fn wythoff() -> String {
    format!("--game '{}'", repository().join("examples/games/wythoff.py").display())
}

fn period_of(ran: &Ran) -> String {
    assert_eq!(ran.records().last().unwrap()["type"], "summary");
    ran.fields("summary", &["period", "preperiod", "rise", "proved"]).concat()
}

#[test]
fn kayles_goes_on_until_its_period_is_proved() {
    let workdir = Workdir::with(&[]);
    workdir.run("table --game octal:0.77").exits(0).says("12 from heap = 71, proved");
    let ran = workdir.run("table --game octal:0.77 --format jsonl");
    assert_eq!(period_of(ran.exits(0)), "12 71 0 true");
    assert_eq!(ran.fields("value", &["value"])[..12].join(" "), "0 1 2 3 1 4 3 2 1 4 2 6");
    assert_eq!(ran.fields("summary", &["losing_states", "largest", "largest_at"]), ["1 8 [27]"]);
}

#[test]
fn an_observed_period_is_called_proved_in_no_format() {
    let workdir = Workdir::with(&[("factorials.py", FACTORIALS), ("nim.py", NIM)]);
    for (flags, period) in [
        ("--game factorials.py --to 5000", "25 0 0 false"),
        ("--game nim.py --to 30", "1 0 1 false"),
        ("--game octal:0.77 --to 150", "12 71 0 false"),
        ("--game octal:0.4 --to 2", "null null null false"),
        ("--game octal:0.04 --to 3", "null null null false"),
        ("--game octal:0.04 --to 1000", "null null null false"),
        ("--game pile-pairs --to 3", "null null null false"),
    ] {
        assert_eq!(period_of(&workdir.run(&format!("table {flags} --format jsonl"))), period);
        for format in ["text", "html"] {
            let ran = workdir.run(&format!("table {flags} --format {format}"));
            assert!(!ran.exits(0).out.contains("proved"), "{}", ran.out);
        }
    }
    let ran = workdir.run("table --game octal:0.4 --format jsonl");
    assert_eq!(period_of(&ran), "34 54 0 true");
}

#[test]
fn a_table_of_one_state_has_every_format() {
    let workdir = Workdir::with(&[]);
    for (game, csv) in [
        ("subtraction:1", "n,value,losing,error_code,error_message\n0,0,true,,\n"),
        ("pile-pairs", "a,b,value,losing,error_code,error_message\n0,0,0,true,,\n"),
    ] {
        let run = |format| workdir.run(&format!("table --game {game} --to 0 --format {format}"));
        run("csv").is(0, csv);
        assert_eq!(run("jsonl").fields("summary", &["to", "states", "largest"]), ["0 1 0"]);
        run("text").exits(0).says("1 of 1: ");
        run("html").exits(0).says("1 of 1: ").says("<svg");
    }
}

#[test]
fn text_fits_the_width_of_the_terminal() {
    let workdir = Workdir::with(&[("nim.py", NIM)]);
    for flags in [
        "--game octal:0.77",
        "--game subtraction:1,3,4 --to 100000",
        "--game nim.py --to 300",
        "--game pile-pairs --to 30",
        "--game pile-pairs --to 300",
    ] {
        for (setting, width) in [("", 80), ("COLUMNS=32", 32), ("COLUMNS=1", 20)] {
            let ran = workdir.shell(&format!("{setting} perfectplay table {flags}"));
            let widest = ran.exits(0).out.lines().map(|line| line.chars().count()).max().unwrap();
            assert!((width / 2..=width).contains(&widest), "{setting}\n{}", ran.out);
        }
    }
}

#[test]
fn the_heat_map_marks_the_losing_positions() {
    let page = Workdir::with(&[]).run(&format!("table {} --to 5 --format html", wythoff())).out;
    let encoded = page.split_once("base64,").unwrap().1.split_once('"').unwrap().0;
    let png = BASE64_STANDARD.decode(encoded).unwrap();
    let start = png.windows(4).position(|name| name == b"IDAT").unwrap() + 4;
    let mut rows = Vec::new();
    ZlibDecoder::new(&png[start..]).read_to_end(&mut rows).unwrap();
    // Each row starts with the number of its filter.
    let pixel = |&(a, b): &(usize, usize)| rows[7 * a + 1 + b];
    let states = (0..6).flat_map(|a| (0..6).map(move |b| (a, b)));
    let marked = Vec::from_iter(states.filter(|state| pixel(state) == pixel(&(0, 0))));
    assert_eq!(marked, [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]);
}

#[test]
fn the_page_of_a_long_table_is_small_and_has_both_pictures() {
    let ran = Workdir::with(&[]).run("table --game subtraction:1,3,4 --to 300000 --format html");
    ran.exits(0).says("Values against size").says("Wrapped at the period");
    assert_eq!(ran.out.matches("<svg").count(), 2);
    assert!(ran.out.len() < 100_000);
}

#[test]
fn the_users_text_stays_text() {
    let name = "=1+1<img src=x>\x1b[2J.py";
    let rules =
        "def moves(n, *, p=0):\n    assert n != 1, '<script>;=2\\n\\x1b[2J'\n    return []\n";
    let workdir = Workdir::with(&[(name, rules)]);
    let run = |format| {
        let flags = format!("--game '{name}' --param 'p=\"<b>\"' --to 2 --format {format}");
        let ran = workdir.run(&format!("table {flags}"));
        assert!(!ran.exits(2).out.contains('\x1b') && !ran.err.contains('\x1b'), "{ran:?}");
        ran
    };
    run("text").says("<img src=x>");
    assert_eq!(run("jsonl").fields("summary", &["game"]), [name]);
    let csv = run("csv");
    assert_eq!(csv.says("\n1,,,rules,\"'=1+1").says(";'=2").out.lines().count(), 4);
    let page = run("html");
    for tag in ["img src=x", "script", "b"] {
        assert!(!page.says(&format!("&lt;{tag}&gt;")).out.contains(&format!("<{tag}>")));
    }
}

#[test]
fn a_fault_in_the_rules_keeps_its_row() {
    let workdir = Workdir::with(&[("g.py", "def moves(n): return range(n + 0 // (n - 2))\n")]);
    let ran = workdir.run("table --game g.py --to 3 --format jsonl");
    ran.exits(2).says("error: state 2 and 1 more: g.py:1:");
    assert_eq!(ran.fields("value", &["n", "value"]), ["0 0", "1 1", "2 null", "3 null"]);
    assert_eq!(ran.records()[2]["error"]["code"], json!("rules"));
    assert_eq!(ran.fields("summary", &["failed_states", "complete"]), ["2 true"]);
}

#[test]
fn bad_usage_is_refused_and_destroys_nothing() {
    let three = "def moves(a, b, c): return []\n";
    let workdir = Workdir::with(&[("nim.py", NIM), ("three.py", three), ("out", "old")]);
    for (flags, cause) in [
        ("--game double-move --to 5", "a position of double-move is a list of announcements"),
        ("--game three.py --to 5", "`moves` takes 3 values"),
        ("--game nim.py", "this game needs --to"),
        ("--game subtraction:1,1000000000", "cannot prove a period for it"),
        ("--game pile-pairs", "this game needs --to"),
        ("--game octal:0.77 --method search", "--method search proves no period"),
        ("--game nim.py --to 18446744073709551615", "25000000"),
        ("--game pile-pairs --to 5001", "5000"),
        ("--game nim.py --to -1", "invalid value '-1'"),
        ("--game nim.py --to 5 --param takes", "expected NAME=VALUE"),
        ("--game pile-pairs --to 5 --param k=1", "takes no --param"),
    ] {
        workdir.run(&format!("table {flags} -o out")).is(2, "").says(cause);
    }
    workdir.run("table --game nim.py --to 5 -o nim.py").is(2, "").says("would overwrite");
    assert_eq!([workdir.read("out"), workdir.read("nim.py")], ["old", NIM]);
}

#[test]
fn a_closed_pipe_ends_a_table_quietly() {
    let line = "(perfectplay table --game octal:0.04 --format csv; echo $? >&2) | head -n 2";
    let ran = Workdir::with(&[]).shell(line);
    assert_eq!(ran.is(0, "n,value,losing,error_code,error_message\n0,0,true,,\n").err, "0\n");
}

#[test]
fn an_interrupted_table_keeps_its_rows_and_gets_its_summary() {
    let endless = "def moves(n):\n    while n == 3: pass\n    return range(n)\n";
    let workdir = Workdir::with(&[("g.py", endless), ("out", "")]);
    let child = workdir.spawn("table --game g.py --to 9 --format jsonl -o out");
    eventually("three rows are written", || workdir.read("out").lines().count() == 3);
    signal(&child, Signal::SIGINT);
    finish(child).is(130, "").says("the table stops before state 3");
    let kept = workdir.shell("cat out");
    assert_eq!(kept.fields("value", &["value"]), ["0", "1", "2"]);
    assert_eq!(kept.fields("summary", &["to", "complete", "proved"]), ["2 false false"]);
}
