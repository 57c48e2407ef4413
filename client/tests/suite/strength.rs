//! Generated tests catch wrong programs without being told of them.

use perfectplay_testkit::classics::{self, BUGS, GAMES};

use crate::workdir::Workdir;

pub(crate) const HALVING: &str = "from perfectplay import readln
def moves(heap):
    for take in range(1, heap // 2 + 1):
        yield heap - take
def cases():
    yield readln(1, 1000)
";
pub(crate) const WYTHOFF: &str = "from perfectplay import read, readln
def moves(a, b):
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take
def cases():
    yield read(0, MOST), readln(0, MOST)
";
const MISERE_NIM: &str = "from perfectplay import Sum, read_list, readln
PLAY = 'misere'
def moves(heap):
    yield from range(heap)
def cases():
    yield Sum(*read_list(readln(1, 6), 1, 8))
";

/// A C program that prints `First` if `wins` holds after `reading`.
pub(crate) fn program(reading: &str, wins: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ {reading}; puts({wins} ? \"First\" : \"Second\"); }}\n"
    )
}

pub(crate) fn wythoff_with(ratio: &str) -> String {
    let reading =
        "long long a, b; scanf(\"%lld %lld\", &a, &b); long long d = a > b ? a - b : b - a";
    program(reading, &format!("(a < b ? a : b) != (long long)(d * {ratio})"))
}

#[test]
fn formulas_that_nearly_hold_fail_on_every_seed() {
    let xor =
        "int n, h, x = 0; scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", &h), x ^= h";
    for (rules, wrong) in [
        (MISERE_NIM, program(xor, "x && !(n == 1 && h == 1)")),
        (HALVING, program("int n; scanf(\"%d\", &n)", "n > 63 || n & (n + 1)")),
        (&WYTHOFF.replace("MOST", "1000"), wythoff_with("1.618")),
    ] {
        let workdir = Workdir::with(&[("g.py", rules), ("wrong.c", &wrong)]);
        for seed in 1..=2 {
            workdir.run(&format!("generate --game g.py -o t --force --seed {seed}")).exits(0);
            workdir.run("grade --game g.py t wrong.c --fail-fast").exits(1).says("wrong on");
        }
    }
}

#[test]
#[ignore = "generates ten sets, and grades sixty programs"]
fn nineteen_in_twenty_mistakes_in_classic_games_are_caught() {
    let witnesses = std::fs::read_to_string(classics::file("witnesses.tsv")).unwrap();
    let mut missed = Vec::new();
    for game in GAMES {
        let (workdir, rules) = (Workdir::with(&[]), classics::file(&format!("{game}.py")));
        classics::build(game, &workdir.path("programs"));
        for line in witnesses.lines() {
            if let [name, bug, input] = Vec::from_iter(line.split('\t'))[..]
                && name == game
            {
                workdir.write(&format!("known/{bug}.in"), input.replace("\\n", "\n"));
            }
        }
        let survivors = |command: &str, set: &str| {
            workdir.run(&format!("{command} {set} --game '{}'", rules.display())).exits(0);
            classics::survivors(&workdir.path("programs"), &workdir.path(set))
        };
        assert_eq!(survivors("solve --write-answers", "known"), [0], "{game}");
        let passed = survivors("generate -o", "made");
        assert_eq!(passed.first(), Some(&0), "{game}");
        missed.extend(passed[1..].iter().map(|bug| format!("{game} {bug}")));
    }
    assert!(20 * missed.len() <= GAMES.len() * BUGS as usize, "{missed:?}");
}

#[test]
#[ignore = "finds the solver's reach"]
fn a_set_is_written_however_far_the_bounds_are_beyond_the_solver() {
    let workdir = Workdir::with(&[("g.py", &WYTHOFF.replace("MOST", "10**9"))]);
    workdir
        .run("generate --game g.py -o t")
        .exits(0)
        .says("--solution reaches them")
        .says("is never reached");
    workdir.run("check --game g.py t").exits(0);
}

#[test]
fn mutants_are_counted_and_one_that_is_missed_is_named() {
    let workdir =
        Workdir::with(&[("g.py", HALVING), ("weak/1.in", "2\n"), ("weak/1.ans", "First\n")]);
    let all = "the tests catch 9 of 9 mutants of the rules";
    workdir.run("generate --game g.py -o t").exits(0).says(all);
    workdir.run("check --strict --game g.py t").exits(0).says(all);
    let weak = workdir.run("check --strict --game g.py weak");
    weak.exits(0)
        .says(" of 9 mutants")
        .says("mutant with `for take in range(1, heap // 1 + 1):` in g.py:3, but the input");
    assert!(!weak.err.contains(all) && !weak.err.contains("misère"), "{}", weak.err);
}

#[test]
fn a_seed_gives_the_same_files_with_any_workers_and_any_server() {
    let workdir = Workdir::with(&[("g.py", MISERE_NIM)]);
    workdir.run("generate --game g.py -o one --workers 1").exits(0);
    workdir.run_both("generate --game g.py -o other").exits(0);
    workdir.shell("diff -r one other").exits(0);
}
