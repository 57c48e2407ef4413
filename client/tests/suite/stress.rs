//! `stress`. A long `--for` is never waited for: it only keeps a slow machine from ending a search.

use nix::sys::signal::Signal;
use perfectplay_testkit::planted;
use perfectplay_testkit::process::{binary, eventually};
use serde_json::Value;

use crate::workdir::{Ran, Workdir, finish, repository, signal};

/// A folder with the solution `name` as `main.c`, and the flag that names its game.
fn with_solution(name: &str, bug: u32) -> (Workdir, String) {
    let rules = repository().join(format!("examples/games/{name}.py"));
    let game = if rules.exists() { rules.to_str().unwrap() } else { name };
    (Workdir::with(&[("main.c", &planted::source(name, bug))]), format!("--game '{game}'"))
}

fn failure(ran: &Ran) -> Value {
    let record = ran.exits(1).records().remove(0);
    assert_eq!(record["type"], "failure");
    record
}

fn stress_script(script: &str, flags: &str) -> Ran {
    let workdir = Workdir::with(&[("p.sh", script)]);
    let flags = format!("--allow-read {} --format jsonl {flags}", binary());
    workdir.run(&format!("stress --run 'sh p.sh' --game double-move {flags}"))
}

fn assert_shrinks(name: &str, bug: u32, is_small: impl Fn(&[i64]) -> bool) {
    let (workdir, game) = with_solution(name, bug);
    let found = failure(&workdir.run(&format!("stress main.c {game} --for 10m --format jsonl")));
    let input = found["input"].as_str().unwrap();
    let numbers = Vec::from_iter(input.split_whitespace().map(|word| word.parse().unwrap()));
    assert!(is_small(&numbers), "{name} {bug}: {input}");
    assert_eq!([&found["verdict"], &found["runs"]], [&"wrong".into(), &found["failures"]]);

    workdir.write("t/1.in", input);
    workdir.write("t/1.ans", format!("{}\n", found["expected"].as_str().unwrap()));
    workdir.run(&format!("check t --strict --method search {game}")).exits(0);
    let again = workdir.shell("cc -o main main.c && ./main < t/1.in");
    assert_eq!(again.out.trim_end(), found["found"]);
    assert_ne!(found["found"], found["expected"]);
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn bugs_in_double_move_shrink_to_the_fewest_stones_that_show_them() {
    assert_shrinks("double-move", 1, |input| input[..2] == [4, 3]);
    assert_shrinks("double-move", 2, |input| input == [2, 2, 1, 1, 1, 1]);
    assert_shrinks("double-move", 3, |input| input[..2] == [10, 8]);
    assert_shrinks("double-move", 4, |input| input[0] <= 32 && input[1] <= 2);
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn bugs_in_pile_pairs_shrink() {
    assert_shrinks("pile-pairs", 1, |input| input[..2] == [1, 2] && input.iter().sum::<i64>() <= 9);
    // This one takes two games to show.
    assert_shrinks("pile-pairs", 2, |input| input[0] == 2 && input.iter().sum::<i64>() == 6);
    assert_shrinks("pile-pairs", 3, |input| input.len() == 4 && input[2] + input[3] == 64);
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn bugs_in_solutions_of_rules_files_shrink() {
    assert_shrinks("subtraction", 1, |input| input == [1, 1, 2, 2, 1]);
    assert_shrinks("subtraction", 2, |input| input[..2] == [1, 1024] && input.len() <= 5);
    assert_shrinks("coin_row", 1, |input| {
        input.len() <= 5 && input[1..].iter().all(|coin| coin.abs() <= 1)
    });
    assert_shrinks("graph_tokens", 1, |input| input[..3] == [3, 3, 2]);
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn a_right_program_passes_and_the_summary_says_what_was_tried() {
    for name in ["double-move", "pile-pairs", "subtraction"] {
        let (workdir, game) = with_solution(name, 0);
        let ran = workdir.run(&format!("stress main.c {game} --for 3s --format jsonl --save new"));
        let [summary] = &ran.exits(0).records()[..] else { panic!("{}", ran.out) };
        assert!(summary["inputs"].as_u64() > Some(0) && summary["failed"] == false);
        assert!(summary["largest"].as_object().unwrap().len() >= 2);
        assert!(!workdir.path("new").exists());
    }
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn a_seed_gives_one_result_with_any_server_and_any_number_of_jobs() {
    for name in ["double-move", "pile-pairs", "graph_tokens"] {
        let (workdir, game) = with_solution(name, 1);
        let stress = format!("stress main.c {game} --for 10m --seed 7");
        let ran = workdir.run_both(&format!("{stress} -j 1"));
        assert_eq!(ran.exits(1).says("why:"), &workdir.run(&format!("{stress} -j 5")));
    }
}

#[test]
fn the_game_must_be_named() {
    Workdir::with(&[]).run("stress --run 'echo Bob'").is(2, "").says("--game");
}

#[test]
fn every_kind_of_failure_is_shrunk() {
    let on = |stones: u32, action: &str| {
        format!(
            "read n k; [ $n -ge {stones} ] && {{ {action}; }}; (echo $n $k; cat) | {} solve",
            binary()
        )
    };
    for (script, flags, verdict, input) in [
        (on(5, "echo oops >&2; exit 9"), "", "runtime-error", "5 0\n"),
        (on(2, "yes"), "--run-output-limit 64KiB", "output-limit", "2 0\n"),
        (on(1, "sleep 600"), "--run-time-limit 100ms", "time-limit", "1 0\n"),
        (on(1, "exit 0"), "--files -,out", "missing", "1 0\n"),
    ] {
        let found = failure(&stress_script(&script, flags));
        assert_eq!([&found["verdict"], &found["input"]], [verdict, input]);
    }
}

#[test]
fn a_program_that_fails_now_and_then_is_reported_as_such() {
    let workdir = Workdir::with(&[("runs", "")]);
    let runs = workdir.path("runs").display().to_string();
    let script = format!("echo >> {runs}; [ $(($(wc -l < {runs}) % 2)) = 0 ] || perfectplay solve");
    workdir.write("p.sh", script);
    let ran =
        workdir.shell("perfectplay stress --run 'sh p.sh' --game double-move -j 1 --no-sandbox");
    ran.exits(1).says("The program fails only now and then: in ");
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn a_saved_failure_becomes_a_test_of_the_set_in_its_group() {
    let (workdir, game) = with_solution("double-move", 3);
    for (old, folder) in
        [("flat/1", "flat/"), ("kattis/data/secret/group2/1", "kattis/data/secret/group2/")]
    {
        workdir.write(&format!("{old}.in"), "2 0\n");
        let set = old.split('/').next().unwrap();
        workdir.run(&format!("solve {set} --write-answers {game}")).exits(0);
        workdir.run(&format!("grade {set} main.c")).exits(0);
        for _ in 0..2 {
            let ran = workdir.run(&format!("stress main.c {game} --for 10m --save {set}"));
            ran.exits(1).says(&format!("Saved as {folder}stress-"));
        }
        workdir.run(&format!("check {set}")).is(0, "2 tests: 2 ok\n");
        workdir.run(&format!("grade {set} main.c")).exits(1);
    }
}

#[test]
fn what_is_not_the_programs_fault_is_no_failure_and_no_pass() {
    let workdir = Workdir::with(&[
        ("typo.c", "int main() { return x; }"),
        ("broken.py", "def moves(heap):\n    yield heap // 0\n"),
    ]);
    let ran = workdir.run("stress typo.c --game pile-pairs --format jsonl");
    assert_eq!(failure(&ran)["verdict"], "compile-error");
    for (arguments, said) in [
        ("--run ./nothing --game pile-pairs", "cannot start ./nothing"),
        ("nothing.c --game pile-pairs", "nothing.c: it cannot be read"),
        ("--run cat --game broken.py", "broken.py:2:"),
        ("--run cat --game double-move --run-output-limit 1", "--run-output-limit"),
    ] {
        workdir.run(&format!("stress {arguments}")).is(2, "").says(said);
    }
}

#[test]
fn an_interruption_keeps_the_failure_found_so_far() {
    let workdir = Workdir::with(&[]);
    // It fails on 3 stones or more, and hangs on the next run, which is of a smaller input.
    let script = "[ -e failed ] && touch hung && sleep 600
        read n k; [ $n -ge 3 ] && touch failed && exit 1; (echo $n $k; cat) | PERFECTPLAY solve";
    workdir.write("p.sh", script.replace("PERFECTPLAY", binary()));
    let child = workdir
        .spawn("stress --run 'sh p.sh' --game double-move -j 1 --run-time-limit 10m --no-sandbox");
    eventually("shrinking has begun", || workdir.path("hung").exists());
    signal(&child, Signal::SIGTERM);
    finish(child).exits(143).says("runtime-error").says("Shrinking was cut short");
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn grading_explains_a_first_failure_by_a_smaller_input() {
    let workdir = Workdir::with(&[
        ("t/1.in", "10 5\n3 4\n4 3\n7 7\n3 7\n9 1\n"),
        ("t/2.in", "2 0\n"),
        ("class/clash.c", &planted::source("double-move", 2)),
        ("class/right.c", &planted::source("double-move", 0)),
        ("class/typo.c", "?"),
    ]);
    let ran = workdir.run("grade t class --explain --format jsonl");
    assert_eq!(
        ran.exits(1).fields("failure", &["submission", "input", "expected", "found"]),
        ["clash 2 2\n1 1\n1 1\n 8 0 0 8"]
    );
    for format in ["text", "html", "junit", "csv"] {
        let ran = workdir.run(&format!("grade t class --explain --format {format}"));
        assert!(ran.out.contains("clash: both stones are gone"), "{format}");
    }
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn large_tests_are_explained_by_small_inputs() {
    for (name, bug) in [("pile-pairs", 3), ("subtraction", 1)] {
        let (workdir, game) = with_solution(name, bug);
        workdir.run(&format!("generate {game} -o t")).exits(0);
        let test = "$(ls -S $(find t -type f -name '*.in') | head -n 1)";
        let flags = "--explain --run-time-limit 1m --format jsonl";
        let ran = workdir.shell(&format!("perfectplay grade {test} main.c {game} {flags}"));
        // One test leaves some of the rules file's subtasks untested.
        let inputs =
            ran.exits(if name == "subtraction" { 2 } else { 1 }).fields("failure", &["input"]);
        assert!(inputs[0].len() < 20, "{inputs:?}");
    }
}

fn assert_a_bug_in_nim_shrinks_to_one_heap(play: &str, most_heaps: u32) {
    let rules = format!(
        "from perfectplay import Sum, read_list, readln\nPLAY = '{play}'\n\
             def moves(heap):\n    yield from range(heap)\n\
             def cases():\n    yield Sum(*read_list(readln(1, {most_heaps}), 1, 1000))\n"
    );
    let source = format!(
        "#include <stdio.h>\nint main() {{ int n, heap, large = 0; unsigned char xor = 0;\n\
             for (scanf(\"%d\", &n); n-- && scanf(\"%d\", &heap);) xor ^= heap, large |= heap > 1;\n\
             puts((xor != 0) != ({} && !large) ? \"First\" : \"Second\"); }}",
        u8::from(play == "misere")
    );
    let workdir = Workdir::with(&[("nim.py", &rules), ("main.c", &source)]);
    let ran = workdir.run("stress main.c --game nim.py --for 10m --format jsonl");
    assert_eq!(failure(&ran)["input"], "1\n256\n");
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn a_bug_in_the_xor_of_heaps_shrinks_to_one_heap() {
    assert_a_bug_in_nim_shrinks_to_one_heap("normal", 10);
}

/// A misère sum is searched whole, so only a single heap can be large.
#[test]
#[ignore = "takes long to find the sizes that can be solved"]
fn a_bug_in_a_misere_sum_shrinks_to_one_heap() {
    assert_a_bug_in_nim_shrinks_to_one_heap("misere", 100);
}

#[test]
#[ignore = "waits for many time limits"]
fn a_hang_is_shrunk_under_a_short_limit_but_reported_only_if_it_passes_the_real_one() {
    let script = format!(
        "read n k; [ $n -ge 2 ] && sleep 600; [ $k = 0 ] && sleep 1.8; (echo $n $k; cat) | {} solve",
        binary()
    );
    let found = failure(&stress_script(&script, "--run-time-limit 1500ms --for 10m"));
    assert_eq!(found["input"], "2 0\n");
    assert!(found["message"].as_str().unwrap().contains("after 4s"));
}

#[test]
#[ignore = "waits for many time limits"]
fn a_slow_program_keeps_the_steps_that_fail_the_real_limit_too() {
    // Every input fails the short limit, so the last step under it is of no use.
    let test = format!("1\n200\n{}", "499 500\n".repeat(200));
    let script = "read t; read n; [ $n -ge 100 ] && sleep 600; sleep 1.8
        (echo $t; echo $n; cat) | PERFECTPLAY solve --game pile-pairs";
    let workdir =
        Workdir::with(&[("t/1.in", &test), ("p.sh", &script.replace("PERFECTPLAY", binary()))]);
    let ran =
        workdir.run("grade t --game pile-pairs --run 'sh p.sh' -j 1 --no-sandbox --run-time-limit 1500ms --explain --format jsonl");
    let pairs = ran.exits(1).fields("failure", &["input"])[0].lines().count() - 2;
    assert_eq!(pairs, 100);
}
