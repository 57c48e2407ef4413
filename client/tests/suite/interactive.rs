//! Dialogues: with an `@interactor`, with a package's own validator, and for a judge system.

use std::fs;

use crate::workdir::{Ran, Workdir, repository};

/// Each is a shell script that plays `last_stone.py` from a heap of 10, and then its verdict and a part
/// of the message.
const PLAYERS: [(&str, &str, &str); 12] = [
    (PERFECT, "ok", ""),
    ("read n; echo 1; read reply", "wrong", "the judge can win now"),
    ("read n; echo 4; exec sleep 100", "wrong", "from 1 to 3, found 4"),
    ("read n; echo 1; exit 7", "wrong", "the judge can win now"),
    ("read n", "wrong", "the output ends"),
    ("read n; exit 7", "runtime-error", "status 7"),
    ("read n; read again", "time-limit", ""),
    ("read n; while :; do :; done", "time-limit", "ran for over"),
    ("exec yes 2", "wrong", ""),
    ("exec yes ''", "output-limit", "wrote over"),
    ("./perfect; cat", "ok", ""),
    ("./perfect; exit 7", "runtime-error", "status 7"),
];
const PERFECT: &str = "read n
while echo $((n % 4)); n=$((n - n % 4)); [ $n -gt 0 ]; do read reply; n=$((n - reply)); done";
const LIMITS: &str = "--run-time-limit 500ms --run-output-limit 1MiB --format jsonl";

fn rules() -> String {
    fs::read_to_string(repository().join("examples/games/last_stone.py")).unwrap()
}

fn workdir() -> Workdir {
    let workdir = Workdir::with(&[("game.py", &rules()), ("t/1.in", "10\n")]);
    workdir.write_script("perfect", &format!("#!/bin/sh\n{PERFECT}\n"));
    workdir
}

fn grade(workdir: &Workdir, what: &str, script: &str) -> Ran {
    let script = script.replace("./perfect", PERFECT);
    workdir.write_script("player", &format!("#!/bin/sh\n{script}\n"));
    workdir.run(&format!("grade {what} --run ./player {LIMITS}"))
}

#[test]
fn each_way_to_fail_gets_its_own_verdict() {
    let workdir = workdir();
    for (script, verdict, said) in PLAYERS {
        let ran = grade(&workdir, "--game game.py t", script);
        assert_eq!(ran.says(said).fields("test", &["verdict"]), [verdict], "{script}");
    }
    grade(&workdir, "--game game.py t --files in,out", PERFECT).exits(2).says("standard streams");
    workdir.write("out/1.out", "2\n");
    workdir.run("grade --game game.py t --outputs out").exits(2).says("only programs");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_never_flushes_is_told_so_but_one_that_sleeps_is_waited_for() {
    let workdir = workdir();
    let source = "#include <stdio.h>\nint main(void) { int n; while (scanf(\"%d\", &n) == 1) printf(\"2\\n\"); }";
    workdir.write("silent.c", source);
    workdir
        .run("grade --game game.py t silent.c --run-time-limit 1h")
        .exits(1)
        .says("flush the output");
    workdir.write_script("sleepy", &format!("#!/bin/sh\nsleep 2 | cat\n{PERFECT}\n"));
    workdir.run("grade --game game.py t --run ./sleepy").exits(0);
    // One thread reads, while the other waits for a lock with a timeout.
    let threads = r#"#include <pthread.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>
void *hear(void *unused) { char c; while (read(0, &c, 1) > 0); return unused; }
int main(void) {
    pthread_t thread; sem_t never; struct timespec end = {time(0) + 3, 0};
    pthread_create(&thread, 0, hear, 0); sem_init(&never, 0, 0); sem_timedwait(&never, &end);
    return write(1, "3\n", 2) != 2;
}"#;
    workdir.write("threads.c", threads);
    workdir.write("t/1.in", "3\n");
    workdir.run("grade --game game.py t threads.c").exits(0);
}

#[test]
fn the_report_shows_the_dialogue_and_a_move_that_would_have_won() {
    let workdir = workdir();
    workdir.write_script("one", "#!/bin/sh\nread n\nwhile echo 1; do read reply || exit 0; done\n");
    let ran = workdir.run("grade --game game.py t --run ./one");
    ran.exits(1).says("move 1, `1`, gave up the win; `2` would have kept it");
    ran.says("  | judge:   10\n  | program: 1\n");
    workdir
        .run("grade --game game.py t --run ./one --format junit")
        .says("judge:   10\nprogram: 1");
    let ran = workdir.run_both("stress --game game.py --run ./one");
    ran.exits(1).says("input:\n  2\ndialogue:\n  judge:   2\n  program: 1\nwhy:\n  move 1");

    // This judge says nothing until it has won, so the move to blame is not the last.
    let quiet = rules()
        .replace("assert not wins(heap), \"the judge can win now\"", "assert heap > 3, 'lost'");
    workdir.write("game.py", quiet.replace("pick(moves(heap))", "heap - (heap % 4 or 1)"));
    workdir.write("t/1.in", "13\n");
    let ran = workdir.run("grade --game game.py t --run ./one");
    ran.exits(1).says("move 2, `1`, gave up the win; `3` would have kept it").says("judge:   2");
}

#[test]
fn a_move_may_be_written_as_a_whole_position() {
    let rules = "\
from perfectplay import Sum, interactor, read_list, say, wins
def moves(heap): return range(heap)
def cases(): yield read_list(6, 0, 50)
@interactor
def play(heaps):
    say(*heaps)
    after = read_list(6, 0, 50)
    assert sum(a != b for a, b in zip(heaps, after)) == 1 and sum(after) < sum(heaps) and not wins(Sum(*after)), 'lost'
";
    let workdir = Workdir::with(&[("game.py", rules), ("t/1.in", "9 9 8 8 7 40\n")]);
    grade(&workdir, "--game game.py t", "echo 0 9 8 8 7 40")
        .says("`9 9 8 8 7 7` would have kept it");
}

/// system-tests/test_python_validators.py expects the same numbers of the Python module.
#[test]
fn picks_depend_only_on_the_words_of_the_input() {
    let rules = "\
from perfectplay import interactor, pick, read_list, readln, say
def moves(n): return []
def cases(): yield from read_list(readln(3, 3), 1, 3)
@interactor
def talk(n): say(pick(range(1000)))
";
    for input in ["3\n1 2 3\n", "\u{feff} 3 1\r\n2\t3"] {
        let workdir = Workdir::with(&[("game.py", rules), ("in", input)]);
        workdir.run("interactor --game game.py --protocol testlib in out").is(0, "857\n268\n857\n");
    }
}

#[test]
fn the_search_for_a_better_move_ends_even_if_a_word_may_have_any_length() {
    let rules = "\
from perfectplay import interactor, read_word, readln
def moves(n): return []
def cases(): yield readln(1, 9)
@interactor
def play(n): assert 'b' in read_word('ab', 70_000, 10**18), 'lost'
";
    let workdir = Workdir::with(&[("game.py", rules), ("in", "1\n")]);
    let command = "interactor --game game.py --protocol testlib in out";
    workdir.pipe("a".repeat(70_000) + "\n", command).exits(1).says("lost");
}

#[test]
fn a_mistake_in_the_interactor_is_not_charged_to_the_program() {
    let workdir = workdir();
    workdir.write("game.py", rules().replace("say(heap - left)", "say(1 // 0)"));
    for script in [PERFECT, "read n; echo 2; exit 7"] {
        let ran = grade(&workdir, "--game game.py t", script);
        assert_eq!(ran.exits(2).fields("test", &["verdict"]), ["rules"]);
    }
}

#[test]
fn the_time_for_which_the_judge_thinks_is_not_the_programs() {
    let workdir = workdir();
    let slow = "#!/bin/sh\necho 5\nread move\nsleep 3\necho 6\nread move\nexit 42\n";
    workdir.write("p/problem.yaml", "validation: custom interactive\n");
    workdir.write_script("p/output_validators/slow/run", slow);
    workdir.write("p/data/secret/1.in", "1\n");
    workdir.write("p/data/secret/1.ans", "");
    // The limit by the clock is 2 seconds.
    grade(&workdir, "p", "read n; echo 1; read n; echo 1").exits(0);
}

#[test]
fn tests_are_drawn_with_the_values_that_cases_asks_for_and_need_no_answers() {
    let workdir = workdir();
    workdir.run_both("check --game game.py t --strict").exits(0);
    workdir.write("t/2.in", "12\n");
    workdir.run_both("check --game game.py t").says("breaks a constraint");
    workdir.run("generate --game game.py -o set").exits(0);
    let ran = workdir.run("grade --game game.py set --run ./perfect --format jsonl");
    assert!(ran.exits(0).fields("test", &["verdict"]).len() > 20);
}

/// Our own command is the package's validator, so this tests both ends.
#[test]
fn a_packages_validator_gives_the_same_verdicts() {
    let (workdir, binary) = (workdir(), env!("CARGO_BIN_EXE_perfectplay"));
    let game = workdir.path("game.py").display().to_string();
    let run =
        format!("#!/bin/sh\nexec {binary} interactor --game {game} --protocol kattis \"$@\"\n");
    workdir.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: interactive\n");
    workdir.write_script("p/output_validator/run", &run);
    workdir.write("p/data/secret/1.in", "10\n");
    workdir.write("p/data/secret/1.ans", "");
    let package = format!("p --allow-read {binary} --allow-read {game}");
    // With two programs, it is a race whether the judge objects before the contestant's crashes.
    for (script, verdict, said) in PLAYERS.into_iter().filter(|one| !one.0.ends_with("1; exit 7")) {
        let ran = grade(&workdir, &package, script);
        assert_eq!(ran.says(said).fields("test", &["verdict"]), [verdict], "{script}");
    }
    workdir.write_script("p/output_validator/run", "#!/bin/sh\nexit 1\n");
    let ran = grade(&workdir, "p", "read n; exit 7");
    assert_eq!(ran.exits(2).fields("test", &["verdict"]), ["grader-error"]);
}

#[test]
fn a_manager_of_cms_talks_through_named_pipes() {
    let workdir = Workdir::with(&[
        ("p/task.yaml", "n_input: 1\n"),
        ("p/input/input0.txt", "7\n"),
        ("p/output/output0.txt", ""),
    ]);
    let manager = "#!/bin/sh\nread n\nexec 3>$2 4<$1\necho $n >&3\nread m <&4\n[ \"$m\" = $n ] && echo 1.0 || echo 0.0\n";
    workdir.write_script("p/check/manager", manager);
    for (script, verdict) in
        [("exec head -1", "ok"), ("echo 8", "wrong"), ("exit 3", "runtime-error")]
    {
        assert_eq!(grade(&workdir, "p", script).fields("test", &["verdict"]), [verdict]);
    }
    workdir.write_script("p/check/manager", "#!/bin/sh\nexit 1\n");
    assert_eq!(grade(&workdir, "p", "exec yes").fields("test", &["verdict"]), ["grader-error"]);
}

#[test]
fn the_interactor_speaks_testlib() {
    let workdir = workdir();
    workdir.write("t/1.in", "3\n");
    workdir.write("t/1.ans", "interactive\n");
    let command = "interactor --game game.py --protocol testlib t/1.in out";
    workdir.pipe("3\n", &format!("{command} t/1.ans report")).is(0, "3\n").says("ok 1 case");
    assert_eq!([workdir.read("out"), workdir.read("report")], ["interactive\n", "ok 1 case\n"]);
    workdir.pipe("2\n", command).is(1, "3\n").says("`3` would have kept it");
    assert_eq!(workdir.read("out"), "wrong\n");
    workdir.pipe("", "interactor --game game.py --protocol testlib t/1.in t/1.in").is(3, "");
    workdir.run("checker --game game.py --protocol testlib t/1.in out t/1.ans").is(3, "");
    workdir.write("t/1.in", "4\n");
    workdir.pipe("1\n", command).is(3, "").says("the jury's fault");
}
