//! Rules that try to exhaust the stack, the memory or the time of whoever runs them.

use std::thread;

use perfectplay_rules::{Fallible, FaultKind, Source};

use crate::budget::{Limited, cause};
use crate::{ample, entries, solve, source};

/// What no allowance is asked for: the prelude, the test's own search and small buffers.
const UNCOUNTED_BYTES: usize = 256 << 10;
const MOST_PAUSES: usize = 100;
const MOVES: &str = "\ndef moves(heap):\n    return []\n";

/// Runs `text` on a thread with the usual 2 MiB of stack, and checks its use of memory.
fn run(text: &str, most_bytes: usize) -> Fallible<Vec<String>> {
    // Compiling counts as work, so a long file gets more time.
    let (source, budget) = (source(text), Limited::new(most_bytes, MOST_PAUSES + text.len() / 100));
    let start = &text[..text.floor_char_boundary(200)];
    let measured = || {
        let mut result = Ok(Vec::new());
        let peak =
            allocation_counter::measure(|| result = solve(&source, "3\n", &budget)).bytes_max;
        assert!(peak as usize <= most_bytes + UNCOUNTED_BYTES, "{peak} bytes for {start}");
        result
    };
    let result = thread::scope(|scope| {
        thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, measured).unwrap().join()
    });
    assert_eq!(budget.held(), 0, "{start}");
    result.unwrap()
}

#[test]
fn each_ends_in_a_fault_within_its_allowance() {
    for (text, expected) in entries(include_str!("../hostile.txt")) {
        let fault = run(text, 4 << 20).expect_err(text);
        assert_eq!(cause(&fault), expected, "{text}");
        assert!(fault.span().is_some(), "{text}");
    }
}

#[test]
fn memory_stays_within_an_allowance_of_any_size() {
    let hungry = entries(include_str!("../hostile.txt")).filter(|entry| entry.1 == "out of memory");
    for (text, _) in hungry {
        for quarters in 4..12 {
            assert!(run(text, quarters << 18).is_err(), "{text}");
        }
    }
}

#[test]
fn fixed_limits_hold_where_memory_is_ample() {
    let cases = "def cases():\n    yield 0\n";
    for (text, expected) in [
        ("def f():\n    f()\nf()", "calls are nested more than 500,000 deep"),
        ("x = str([[0] * 2000] * 2000)", "the text is longer than the limit of 4 MB"),
        (
            &format!("{MOVES}{cases}def answer(_):\n    return ['a' * 10**4] * 10**4"),
            "the text is longer than the limit of 4 MB",
        ),
        (
            "def moves(heap):\n    yield ((0,) * 10**4,) * 10**4",
            "the position is larger than the limit of 8 MiB",
        ),
    ] {
        let fault = solve(&source(text), "3\n", &ample()).unwrap_err();
        assert_eq!((fault.kind(), fault.message()), (FaultKind::Limit, expected));
    }
}

#[test]
fn pauses_come_in_proportion_to_the_work() {
    for work in ["pass", "x = [0] * 999", "x = 1 in ZEROS", "x = sorted(ZEROS)", "x = str(ZEROS)"] {
        let pauses = |rounds: usize| {
            let text = format!("ZEROS = [0] * 999\nfor _ in range({rounds}):\n    {work}{MOVES}");
            let budget = ample();
            solve(&source(&text), "", &budget).unwrap();
            budget.pauses()
        };
        // Half a million rounds of the empty loop, or as many items in the others.
        let rounds = if work == "pass" { 500_000 } else { 500 };
        let (once, twice) = (pauses(rounds), pauses(2 * rounds));
        assert!(once >= 8 && twice.abs_diff(2 * once) <= 2, "{work}: {once}, {twice}");
    }
}

#[test]
fn garbage_is_freed_even_in_cycles() {
    let text = format!("for i in range(50_000):\n    x = [str(i)] * 9\n    x.append(x){MOVES}");
    assert_eq!(run(&text, 1 << 20).unwrap(), ["Second"]);
}

/// What stands before and after the next level, in each way to nest an expression.
const NESTINGS: [(&str, &str); 16] = [
    ("(", ")"),
    ("[", "]"),
    ("{0: ", "}"),
    ("abs(", ")"),
    ("-", ""),
    ("not ", ""),
    ("1 ** ", ""),
    ("lambda: ", ""),
    ("lambda a=", ": 0"),
    ("0 if 0 else ", ""),
    ("[*[", "]]"),
    ("[0 for a in [", "]]"),
    ("(", " for a in [0])"),
    ("", ".bit_length()"),
    ("(0 or 1 and not 0 < 0 | 0 ^ 0 & 0 >> 0 + 0 * -", ")"),
    ("(", ".bit_length().bit_length().bit_length().bit_length().bit_length().bit_length())"),
];

#[test]
fn nested_expressions_run_until_they_are_refused() {
    for (before, after) in NESTINGS {
        let most = (Source::MOST_BYTES - 100) / (before.len() + after.len());
        for depth in [10, 20, 30, 45, 60, 95, 98, 99, 100, most] {
            let text = format!("x = {}(1){}{MOVES}", before.repeat(depth), after.repeat(depth));
            match run(&text, 64 << 20) {
                Ok(_) => assert!(depth < most, "{before}{after}"),
                Err(fault) => assert!(depth > 10 && fault.message().contains("nest"), "{fault:?}"),
            }
        }
    }
}

#[test]
fn nested_blocks_run_until_they_are_refused() {
    for head in ["if 1:", "for a in [0]:", "def f():", "while 0:"] {
        for (depth, is_allowed) in [(95, true), (600, false)] {
            let heads: String = (0..depth).map(|n| format!("{}{head}\n", " ".repeat(n))).collect();
            let result = run(&format!("{heads}{}x = 0{MOVES}", " ".repeat(depth)), 64 << 20);
            assert_eq!(result.is_ok(), is_allowed, "{head} {result:?}");
        }
    }
}

/// The largest file that is made of `piece` between `start` and `end`. Each `#` is a new number.
fn largest(start: &str, piece: &str, end: &str) -> String {
    let mut text = start.to_owned();
    for number in 0.. {
        let piece = piece.replace('#', &number.to_string());
        if text.len() + piece.len() + end.len() + MOVES.len() > Source::MOST_BYTES {
            break;
        }
        text += &piece;
    }
    text + end + MOVES
}

#[test]
fn the_densest_files_load_within_their_allowance() {
    for (start, piece, end) in [
        ("", "a#=0\n", ""),
        ("a=0\n", "a\n", ""),
        ("a=0\nx=[", "a,", "]"),
        ("a=0\nx=", "-a+", "a"),
        ("a=0\nx=", "a<", "a"),
        ("a=[0]\n", "a[:];", "a"),
        ("a=int\n", "a();", "a"),
        ("a=0\nx=f'", "{a}", "'"),
        ("a=0\nx=f'", "{a}a", "'"),
        ("", "a=", "0"),
        ("x=[", "'',", "]"),
        ("x=[", "[],", "]"),
        ("x=[", "lambda:0,", "]"),
        ("a=''\n", "(a for a in a)\n", ""),
        ("def f():\n", " a#=0\n", ""),
        ("if 0:0\n", "elif 0:0\n", ""),
    ] {
        // The allowance is only a little more than loading asks for at its start.
        let result = run(&largest(start, piece, end), 54 << 20);
        assert_eq!(result, Ok(vec!["Second".to_owned()]), "{piece}");
    }
}

#[test]
fn a_longer_file_is_refused() {
    let cause = Source::new("rules.py", &"#".repeat(Source::MOST_BYTES + 1)).unwrap_err();
    assert_eq!(cause, "a rules file may have at most 256 KiB");
}
