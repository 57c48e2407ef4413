//! Each command with a rules file. The tutorial in docs/rules.md is run as a test too.

use std::fs;

use serde_json::json;

use crate::workdir::{Workdir, repository};

const TAKE: &str = "\
from perfectplay import readln, wins
def moves(n): return range(max(0, n - 2), n)
def cases():
    for _ in range(readln(1, 9)): yield readln(0, 99)
def answer(n): return 'Yes' if wins(n) and 1 // (n - 50) + 9 else 'No'
SUBTASKS = [('small', 40, lambda n: n <= 9), ('all', 60, None)]
";

/// It answers with the text of this index.
const TEXTS: &str = r#"
from perfectplay import at_end, readln
def moves(n): return []
def cases():
    while not at_end(): yield readln(0, 9)
def answer(n): return ['a  b\nc', '', '=1,"', -5][n]
"#;

#[test]
fn every_example_passes_a_strict_check_of_its_known_answers() {
    let workdir = Workdir::with(&[]);
    for entry in fs::read_dir(repository().join("examples/games")).unwrap() {
        let rules = entry.unwrap().path();
        let Some(name) = rules.file_name().unwrap().to_str().unwrap().strip_suffix(".py") else {
            continue;
        };
        let tests = repository().join("cases/rules").join(name);
        workdir
            .run_both(&format!("check --strict --game {rules:?} {tests:?}"))
            .exits(0)
            .says("1 test: 1 ok");
    }
}

#[test]
fn the_short_forms_stand_for_rules_and_a_bad_game_is_a_usage_error() {
    let workdir = Workdir::with(&[("a.in", "0\n2\n3 3\n4\n"), ("huge.py", &"#".repeat(600_000))]);
    workdir.write("latin.py", b"# a\n# \xe9\n");
    workdir
        .run_both("solve --game subtraction:1,3,4 a.in")
        .is(0, "Second\nSecond\nSecond\nFirst\n");
    workdir.run_both("solve --game octal:0.77 a.in").is(0, "Second\nFirst\nSecond\nFirst\n");
    workdir
        .pipe("-3\n", "solve --game octal:0.77")
        .is(2, "error\n")
        .says("a heap cannot be negative");
    for (game, cause) in [
        ("octal:0.8", "an octal code is"),
        ("subtraction:1,0", "positive integers"),
        ("nim", "a rules file that ends in .py"),
        ("missing.py", "--game missing.py: "),
        ("huge.py", "at most 256 KiB"),
        ("latin.py", "line 2 is not UTF-8"),
    ] {
        workdir.run(&format!("solve --game {game} a.in")).is(2, "").says(cause);
    }
}

#[test]
fn a_file_of_no_built_in_game_gets_a_pointer_to_rules() {
    for input in ["1 2 3\n", "3\n1 2 3\n", "abc\n", "2\n3\n1 2 3\n", "2\n5\n7\n", "5 1\n1 2 3\n"] {
        Workdir::with(&[]).pipe(input, "solve").exits(2).says("--game FILE.py");
    }
}

#[test]
fn any_answer_stays_one_answer_in_every_format() {
    let workdir = Workdir::with(&[("g.py", TEXTS), ("t/1.in", "0\n1\n2\n3\n")]);
    let solve = |flags: &str| workdir.run_both(&format!("solve --game g.py {flags}"));
    solve("t/1.in").is(0, "a  b\nc\n\n=1,\"\n-5\n");
    solve("t").says("t/1.in: a  b\nt/1.in: c\n");
    let first = json!({"file": "t/1.in", "case": 1, "game": "rules", "answer": "a  b\nc"});
    assert_eq!(solve("t --format jsonl").records()[0], first);
    let csv = r#"file,case,game,answer,error_code,error_message,error_line,error_column
t/1.in,1,rules,a  b\nc,,,,
t/1.in,2,rules,"",,,,
t/1.in,3,rules,"'=1,""",,,,
t/1.in,4,rules,-5,,,,
"#;
    solve("t --format csv").is(0, csv);

    workdir.run("solve --game g.py t --write-answers").exits(0);
    workdir.run("check --strict --game g.py t").exits(0);
    workdir.write("t/1.ans", "A b C =1,\" -5");
    workdir.run("check --game g.py t").exits(0);
    workdir.write("t/1.ans", "a b c =1,\" 5");
    workdir.run("check --game g.py t").exits(1).says("case 4: expected `-5`, found `5`");
}

#[test]
fn a_fault_in_the_rules_costs_its_case_and_is_blamed_on_nobody() {
    let files = [
        ("g.py", TAKE),
        ("t/1.in", "2\n3\n4\n"),
        ("t/2.in", "2\n50\n1\n"),
        ("good/1.out", "no yes"),
        ("good/2.out", "yes yes"),
        ("bad/1.out", "no no"),
        ("bad/2.out", "no no"),
    ];
    let workdir = Workdir::with(&files);
    let rows = workdir.run_both("solve --game g.py t/2.in --format jsonl");
    let records = rows.exits(2).records();
    assert_eq!([&records[0]["error"]["code"], &records[1]["answer"]], ["rules", "Yes"]);

    let graded = workdir.run("grade --game g.py t --outputs bad good --format jsonl");
    assert_eq!(
        graded.exits(2).fields("test", &["submission", "verdict"]),
        ["bad wrong", "bad rules", "good ok", "good rules"]
    );
    assert_eq!(graded.fields("summary", &["submission", "score"]), ["bad null", "good null"]);

    workdir.run("checker --game g.py --protocol testlib t/1.in good/1.out good/1.out").exits(0);
    workdir.run("checker --game g.py --protocol testlib t/1.in bad/1.out good/1.out").exits(1);
    workdir.run("checker --game g.py --protocol testlib t/2.in good/2.out good/2.out").exits(3);
}

#[test]
fn a_fault_in_subtasks_costs_no_plain_answer() {
    for (fits, cause) in [
        ("lambda n: n[0]", "in subtask 1"),
        ("lambda n: (n for _ in 'a')", "all(...)"),
        ("forgetful", "add `return`"),
    ] {
        let rules = format!("def forgetful(n): n <= 9\n{}", TAKE.replace("lambda n: n <= 9", fits));
        let workdir = Workdir::with(&[("g.py", &rules), ("t/1.in", "1\n3\n"), ("t/1.ans", "No\n")]);
        workdir.run("check --game g.py t").exits(0);
        workdir.run("check --game g.py t --strict").exits(2).says("rules: ").says(cause);
    }
}

#[test]
fn grade_warns_of_what_could_make_a_score_unfair() {
    let rules = TAKE.replace("None", "lambda n: n > 90");
    let workdir =
        Workdir::with(&[("g.py", &rules), ("t/1.in", "1\n\n3\n"), ("t/2.in", "# a\n1\r\n30")]);
    let ran = workdir.run("grade --game g.py t --run 'echo no'");
    ran.says("warning: t/1.in: the line breaks are not").says("warning: t/2.in: no subtask fits");
    ran.exits(2).says("the subtask all has no test");
}

#[test]
fn stray_blank_lines_cost_a_right_program_nothing() {
    let program = "read cases\nwhile read n; do [ $((n % 3)) = 0 ] && echo No || echo Yes; done\n";
    let files = [("g.py", TAKE), ("right.sh", program), ("t/1.in", "\n2\n\n3\n \n\n4\n\n")];
    let ran = Workdir::with(&files).run("grade --game g.py t --run 'sh right.sh' --format jsonl");
    assert_eq!(ran.exits(0).fields("summary", &["score"]), ["100"]);
}

#[test]
fn an_analysis_has_its_fields_in_json_and_csv() {
    let workdir = Workdir::with(&[("g.py", TAKE), ("a.in", "2\n1\n100\n")]);
    let step = json!({"part": 1, "from": "1", "to": "0", "points": null, "grundy_after": null, "move_score": null, "best": true});
    let expected = json!({
        "file": "a.in", "case": 1, "game": "rules", "answer": "Yes", "position": "1", "parameters": null,
        "first_player_wins": true, "grundy": null, "score": null,
        "moves": [step], "has_all_moves": true, "best_line": [step], "has_whole_line": true,
    });
    assert_eq!(
        workdir.run_both("analyze --game g.py a.in --format jsonl").exits(2).records()[0],
        expected
    );
    let csv = workdir.run("analyze --game g.py a.in --format csv").out;
    let rows: Vec<usize> =
        csv::Reader::from_reader(csv.as_bytes()).records().map(|row| row.unwrap().len()).collect();
    assert_eq!(rows, [33, 33]);
    let header = "file,case,game,answer,position,parameters,first_player_wins,grundy,score,part,from,to,\
        points,grundy_after,move_score,best,error_code,error_message,error_line,error_column,player,";
    assert!(csv.starts_with(header) && csv.contains(",invalid,"), "{csv}");
}

#[test]
fn an_analysis_lists_a_move_whose_value_takes_one_long_operation() {
    let rules = "def moves(n):\n    if n == 3: yield from (0, 1, 2)\n    if n == 1: yield sorted(range(20000))[0]";
    let ran = Workdir::with(&[("g.py", rules)]).pipe("3", "analyze --game g.py --format jsonl");
    let analysis = &ran.exits(0).records()[0];
    let moves = analysis["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|listed| format!("{} {}", listed["to"], listed["best"]));
    assert_eq!(Vec::from_iter(moves), [r#""0" true"#, r#""2" true"#, r#""1" false"#]);
    assert_eq!(analysis["has_all_moves"], true);
}

#[test]
fn a_lost_heap_is_analysed_even_if_its_moves_cannot_be_listed() {
    let rules =
        "from perfectplay import Sum\ndef moves(n): return [Sum(k, n - k) for k in range(1, n)]";
    let ran = Workdir::with(&[("g.py", rules)])
        .pipe("999999999999999999", "analyze --game g.py --table-memory 16MiB");
    assert!(
        ran.exits(0)
            .out
            .contains("the answer is `Second`\nIn 999999999999999999, the player to move loses")
    );
}

#[test]
fn cases_that_fit_alone_fit_together_whichever_worker_is_first() {
    let rules = "from perfectplay import *
def moves(n):
    k = 1
    while k * k <= n:
        yield n - k * k
        k += 1
def cases():
    while not at_end(): yield read(0, 10**18)
def answer(n): return wins(n), grundy(n // 2)";
    let (workdir, arguments) =
        (Workdir::with(&[("g.py", rules)]), "solve --game g.py --table-memory 2MiB");
    let alone = ["100000", "103462"].map(|heap| workdir.pipe(heap, arguments).exits(0).out.clone());
    for _ in 0..5 {
        workdir.pipe("100000 103462", arguments).is(0, &alone.concat());
    }
}
