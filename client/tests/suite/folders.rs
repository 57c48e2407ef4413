//! What `generate` leaves in its folder: for judges that score by folder, and for the next run.

use crate::strength::{HALVING, program};
use crate::workdir::Workdir;

const SUBTASKS: &str = "SUBTASKS = [('small', 30, lambda heap: heap <= 20), ('odd', 25, lambda heap: heap % 2), ('all', 45, None)]\n";

fn with_subtasks() -> Workdir {
    let workdir =
        Workdir::with(&[("g.py", &format!("{HALVING}{SUBTASKS}")), ("plain.py", HALVING)]);
    workdir.run("generate --game g.py -o t").exits(0);
    workdir
}

#[test]
fn a_judge_that_scores_by_folder_gives_what_grade_gives() {
    let workdir = with_subtasks();
    for (name, heap) in [("one", 1), ("two", 2), ("large", 511), ("largest", 1000), ("right", 0)] {
        workdir.write(
            &format!("class/{name}.c"),
            program("int n; scanf(\"%d\", &n)", &format!("!(n & (n + 1)) == (n == {heap})")),
        );
    }
    let scores = |flags: &str| {
        workdir
            .run(&format!("grade t class --fail-fast --format jsonl {flags}"))
            .fields("summary", &["submission", "score"])
    };
    let expected = ["large 30", "largest 55", "one 0", "right 100", "two 25"];
    assert_eq!(scores("--game g.py"), expected);
    workdir.write("t/problem.yaml", "name: halving\n");
    workdir.run("grade t class").exits(2).says("lacks `type: scoring`");
    workdir.write("t/problem.yaml", "name: halving\ntype: scoring\n");
    assert_eq!(scores("--run-time-limit 9s"), expected);

    workdir.write("t/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n");
    workdir.run("generate --game g.py -o t --force").exits(0);
    assert_eq!(scores("--run-time-limit 9s"), expected);
}

#[test]
fn names_sort_as_their_numbers_do_and_a_linked_test_counts_once() {
    let workdir = with_subtasks();
    let names = workdir.shell("cd t/data/secret/group3 && LC_ALL=C ls *.in").out;
    let numbers = Vec::from_iter(
        names.lines().map(|name| name.split('-').next().unwrap().parse::<u32>().unwrap()),
    );
    assert!(numbers.is_sorted() && numbers.last() > Some(&100), "{names}");
    let count = workdir.shell("find t -type f -name '*.in'").out.lines().count();
    let checked = workdir.run("check --strict --game g.py t");
    assert!(
        !checked.is(0, &format!("{count} tests: {count} ok\n")).err.contains("warning"),
        "{}",
        checked.err
    );
}

#[test]
fn force_removes_our_stale_tests_and_nothing_else() {
    let workdir = with_subtasks();
    let edited = workdir.shell("grep -lx 1000 t/data/secret/group3/*.in").out;
    let own = [edited.trim(), "t/data/secret/group1/mine.in", "t/data/notes.txt"];
    own.iter().for_each(|name| workdir.write(name, "999\n"));
    workdir.run("generate --game plain.py -o t").exits(2).says("--force");
    workdir.run("generate --game plain.py -o t --force").exits(0).says("keeps 2 other tests");
    assert!(own.iter().all(|name| workdir.read(name) == "999\n"));

    workdir.run("generate --game plain.py -o fresh").exits(0);
    workdir.shell(&format!("rm {} {}", own.join(" "), own[0].replace(".in", ".ans"))).exits(0);
    workdir.shell("rmdir t/data/secret/group1 t/data/secret/group3 && diff -r t fresh").exits(0);
}

#[test]
fn a_judges_settings_of_the_users_own_are_kept() {
    let workdir = with_subtasks();
    workdir.write("t/data/secret/group1/testdata.yaml", "accept_score: 7\n");
    workdir.run("generate --game g.py -o t --force --seed 2").exits(0).says("settings of your own");
    assert_eq!(workdir.read("t/data/secret/group1/testdata.yaml"), "accept_score: 7\n");
    workdir.run("grade --game g.py t --run cat").exits(2).says("sets `accept_score`");
}

#[test]
fn a_saved_failure_counts_in_every_folder_that_it_fits() {
    let workdir = with_subtasks();
    workdir.write("wrong.c", program("int n; scanf(\"%d\", &n)", "n & (n + 1) && n != 4"));
    workdir.run("stress --game g.py wrong.c --save t --for 10m").exits(1);
    workdir
        .shell("cat t/data/secret/group[123]/stress-*.in; ls t/data/secret/group2 | grep -c stress")
        .is(1, "4\n4\n0\n");
}
