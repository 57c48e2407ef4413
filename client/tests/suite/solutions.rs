//! `generate` with the setter's own programs: `--solution`, `--wrong` and `--generator`.

use crate::strength::{HALVING, WYTHOFF, program, wythoff_with};
use crate::workdir::{Workdir, zip_of};

/// The solver has no room for a heap of over a few million.
const BEYOND: &str = "from perfectplay import readln
def moves(heap):
    return []
def cases():
    for _ in range(readln(1, 3)):
        yield readln(1, 10**12)
def answer(n):
    return 'First' if len('x' * n) % 3 else 'Second'
SUBTASKS = [('small', 30, lambda n: n <= 50), ('all', 70, None)]
";
const QUICKLY: &str = "--for 1s";

fn for_each_case(wins: &str) -> String {
    let reading = "int t; long long n; scanf(\"%d\", &t); while (t--) { scanf(\"%lld\", &n)";
    program(reading, wins) + "}\n"
}

#[test]
fn a_solution_answers_the_tests_at_the_bounds_and_later_commands_take_its_word() {
    let [right, narrow] = ["n % 3", "(int)n % 3"].map(for_each_case);
    let workdir = Workdir::with(&[("g.py", BEYOND), ("right.c", &right), ("narrow.c", &narrow)]);
    let made = workdir.run(&format!("generate --game g.py -o t --solution right.c {QUICKLY}"));
    assert!(!made.exits(0).says("answered by right").err.contains("warning"), "{}", made.err);
    let checked = workdir.run("check --strict --game g.py t");
    assert!(!checked.exits(0).says("had from right").err.contains("warning"), "{}", checked.err);
    let graded = workdir.run("grade --game g.py t right.c narrow.c --fail-fast --format jsonl");
    assert_eq!(
        graded.fields("summary", &["score", "judged_by"]),
        ["100 solver-and-solution", "30 solver-and-solution"]
    );
    workdir.run("grade --game g.py t/data/secret/group2 right.c").exits(0).says("had from right");

    let name = workdir.shell("grep -l 1000000000000 t/data/secret/group2/*.in | head -n 1").out;
    let [input, answer, manifest] =
        [name.trim(), &name.trim().replace(".in", ".ans"), "t/data/perfectplay.json"]
            .map(|name| workdir.read(name).replace('\n', "\r\n"));
    workdir.write(
        "moved.zip",
        zip_of(&[("a/1.in", &input), ("a/1.out", &answer), ("perfectplay.json", &manifest)]),
    );
    workdir.run("check --game g.py moved.zip").exits(0).says("1 test is beyond the solver");

    workdir.write("changed.py", BEYOND.replace("% 3", "% 4"));
    workdir
        .run(&format!("check --game changed.py {name}"))
        .exits(2)
        .says("the rules file has changed");
    workdir.write(&name.trim().replace(".in", ".ans"), "Draw\n");
    workdir.run(&format!("check --game g.py {name}")).exits(2).says("its answer file has changed");
    workdir.write("t/data/perfectplay.json", manifest.replace("\"version\": 1", "\"version\": 2"));
    workdir.run("check --game g.py t/data/sample").exits(2).says("has version 2");
}

#[test]
fn nothing_is_written_unless_all_solutions_agree_with_the_solver_and_each_other() {
    let workdir = Workdir::with(&[
        ("g.py", BEYOND),
        ("right.c", &for_each_case("n % 3")),
        ("broken.c", "int main("),
    ]);
    for (wins, says) in [
        (
            "n % 3 && n != 17",
            "other does not agree with the solver\nwrong: line 1: case 1: expected `First`, found `Second`\ninput:\n  1\n  17\n",
        ),
        ("(int)n % 3", "other and right disagree"),
        (
            "(n > 1e11 ? *(volatile int *)0 : n % 3)",
            "other fails on an input that is beyond the solver\nruntime-error",
        ),
    ] {
        workdir.write("other.c", for_each_case(wins));
        workdir
            .run(&format!("generate --game g.py -o t --solution right.c other.c {QUICKLY}"))
            .exits(1)
            .says(says);
    }
    workdir
        .run("generate --game g.py -o t --solution broken.c")
        .exits(2)
        .says("broken cannot be run");
    assert!(!workdir.path("t").exists());
}

#[test]
fn a_solutions_approximate_answers_keep_their_tolerance() {
    let rules = BEYOND.replace("import readln", "import Approx, readln").replace(
        "'First' if len('x' * n) % 3 else 'Second'",
        "len('x' * n), Approx(n % 1000 / 7, 6)",
    );
    let printing = |first: &str, format: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int t; long long n; scanf(\"%d\", &t); while (t--) {{ scanf(\"%lld\", &n); printf(\"%lld {format}\\n\", {first}, n % 1000 / 7.0); }} }}\n"
        )
    };
    let workdir = Workdir::with(&[
        ("g.py", &rules),
        ("a.c", &printing("n", "%.9f")),
        ("b.c", &printing("n", "%.8e")),
        ("c.c", &printing("n + (n > 1e11)", "%.9f")),
    ]);
    workdir
        .run(&format!("generate --game g.py -o t --solution a.c {QUICKLY}"))
        .exits(0)
        .says("answered by a");
    assert_eq!(
        workdir
            .run("grade --game g.py t b.c c.c --fail-fast --format jsonl")
            .fields("summary", &["score"]),
        ["100", "30"]
    );
}

#[test]
#[ignore = "finds the solver's reach"]
fn a_solution_leads_to_the_rare_answers_beyond_the_solver() {
    let (right, rounded) = (wythoff_with("1.6180339887498948482L"), wythoff_with("1.6180339887"));
    let workdir = Workdir::with(&[
        ("g.py", &WYTHOFF.replace("MOST", "10**7")),
        ("right.c", &right),
        ("rounded.c", &rounded),
    ]);
    workdir.run(&format!("generate --game g.py -o t --solution right.c {QUICKLY}")).exits(0);
    workdir.run("grade --game g.py t rounded.c --fail-fast").exits(1).says("wrong on");
}

#[test]
fn a_wrong_programs_failure_joins_its_subtask_and_one_with_full_marks_is_named() {
    let subtasks = "SUBTASKS = [('small', 30, lambda heap: heap <= 20), ('all', 70, None)]\n";
    let with_mistake_at =
        |heap: u32| program("int n; scanf(\"%d\", &n)", &format!("n & (n + 1) && n != {heap}"));
    let workdir = Workdir::with(&[
        ("g.py", &(HALVING.replace("1000", "220") + subtasks)),
        ("wrong/right.c", &with_mistake_at(0)),
    ]);
    workdir.run("generate --game g.py -o plain").exits(0);
    let heaps = workdir.shell("cat plain/data/secret/group2/*.in").out;
    let untried = (21..220)
        .find(|heap: &u32| {
            heap & (heap + 1) > 0 && heaps.lines().all(|line| line != heap.to_string())
        })
        .unwrap();
    workdir.write("wrong/rare.c", with_mistake_at(untried));
    let made = workdir.run("generate --game g.py -o t --wrong wrong --for 10m");
    made.exits(0)
        .says("rare is caught, and scores 30 of 100")
        .says("warning: right still gets full marks");
    workdir.shell("cat t/data/secret/*/*-against-rare.in").is(0, &format!("{untried}\n"));
}

#[test]
fn a_generator_gives_inputs_that_cannot_be_drawn_and_cases_validates_them() {
    let rules = HALVING.replace("yield readln(1, 1000)", "heap, key = readln(1, 1000), readln(0, 10**18)\n    assert key == heap**5 + 10**17\n    yield heap");
    let workdir = Workdir::with(&[
        ("g.py", &rules),
        (
            "gen.sh",
            "n=$(($2 % $1 + 1)); echo \"$n \"; echo $((n * n * n * n * n + 100000000000000000))\n",
        ),
        ("wrong.c", &program("int n; scanf(\"%d\", &n)", "n > 9 || n & (n + 1)")),
    ]);
    workdir
        .run("generate --game g.py -o t")
        .exits(2)
        .says("nearly every draw fails")
        .says("--generator");
    workdir
        .run("generate --game g.py -o t --generator 'sh gen.sh 1000'")
        .exits(0)
        .says("20 tests written");
    workdir.run("check --strict --game g.py t").exits(0);
    workdir
        .run("stress --game g.py wrong.c --generator 'sh gen.sh 1000' --for 10m")
        .exits(1)
        .says("input:\n  15\n");
    let constant = "--generator 'sh -c \"sh gen.sh 1000 14\"' --for 20s";
    workdir.run(&format!("stress --game g.py wrong.c {constant} --allow-read gen.sh")).exits(1);
    for command in ["generate -o u", "stress wrong.c"] {
        workdir
            .run(&format!("{command} --game g.py --generator 'echo 5'"))
            .exits(2)
            .says("the generator `echo 5 1` printed an illegal input");
        workdir
            .run(&format!("{command} --game g.py --generator false"))
            .exits(2)
            .says("exited with status 1");
    }
}
