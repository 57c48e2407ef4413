use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{DrawnSet, Method, Problem, Refusal, RefusalCode, Rng};

use super::{example, read, reader, rules};
use crate::solve;

fn draw(rules: &Rules, seed: u64) -> Result<DrawnSet<'_>, Refusal> {
    rules.draw_tests(&mut Rng::new(seed), &|_| unreachable!(), &|| true)
}

fn texts<'a>(set: &'a DrawnSet) -> Vec<&'a str> {
    set.files.iter().map(|file| str::from_utf8(&file.text).unwrap()).collect()
}

#[test]
fn a_seed_gives_the_same_tests_which_meet_every_bound_and_fit_their_subtasks() {
    let rules = example("subtraction");
    let set = draw(&rules, 1).unwrap();
    assert_eq!(set.warnings, [""; 0]);
    assert_eq!(texts(&set), texts(&draw(&rules, 1).unwrap()));
    assert_ne!(texts(&set), texts(&draw(&rules, 2).unwrap()));
    for group in 0..3 {
        let folder = format!("secret/group{}", group + 1);
        let files: Vec<_> = set.files.iter().filter(|file| file.folder == folder).collect();
        assert!(files.len() >= 5);
        for file in files {
            let mut reader = reader(&rules, &file.text);
            while reader.next().map(Result::unwrap).is_some() {
                assert!(reader.subtasks().unwrap().contains(group));
            }
        }
    }
}

#[test]
#[ignore = "draws many large tests"]
fn an_assert_about_each_line_does_not_keep_cases_small() {
    for seed in 1..=3 {
        assert_eq!(draw(&example("graph_tokens"), seed).unwrap().warnings, [""; 0], "{seed}");
    }
}

#[test]
fn an_input_may_end_with_a_terminator() {
    let rules = rules(
        "def moves(n): return []
def cases():
    while True:
        a, b = read(0, 100), readln(0, 100)
        if a == b == 0: break
        yield a + b
def answer(n): return n",
    );
    let set = draw(&rules, 1).unwrap();
    assert!(texts(&set).iter().all(|text| text.ends_with("\n0 0\n")));
    assert_eq!(set.warnings, [""; 0]);
    assert!(set.files.iter().any(|file| read(&rules, &file.text).len() >= 50));
}

#[test]
fn a_rare_answer_is_drawn_often() {
    let rules = rules(
        "def moves(n): return []
def cases():
    for _ in range(readln(1, 50)): yield read(-30, 30), readln(-30, 30)
def answer(a, b): return 'same' if a == b else 'other'",
    );
    let (set, solver) = (draw(&rules, 1).unwrap(), Solver::default());
    let cases: Vec<_> =
        set.files.iter().flat_map(|file| read(&rules, &file.text)).map(Result::unwrap).collect();
    let same = cases.iter().filter(|&case| solve(&solver, case.clone(), Method::Direct) == "same");
    assert!((35..65).contains(&(100 * same.count() / cases.len())));
}

#[test]
fn what_is_out_of_reach_is_named() {
    let rules = rules(
        "def moves(n): return []
def cases(): yield readln(1, 10**9)
def answer(n): return len('x' * n) * 0
SUBTASKS = [('none', 1, lambda n: False), ('all', 1, None)]",
    );
    let warnings = draw(&rules, 1).unwrap().warnings;
    let starts = [
        "subtask 1 (none) has no test",
        "secret/group2: the work of solving has kept the largest tests below the bounds",
        "g.py:3: the upper bound of `readln(1, 10**9)` is never reached",
        "100% of the larger tests' answers end in `0`",
    ];
    assert_eq!(warnings.len(), starts.len(), "{warnings:?}");
    assert!(
        warnings.iter().zip(starts).all(|(warning, start)| warning.starts_with(start)),
        "{warnings:?}"
    );
}

#[test]
fn rules_that_give_no_test_say_why() {
    for (cases, answer, part) in [
        ("assert n > 99", "n", "nearly every draw fails: g.py:5:"),
        ("pass", "1 // (n - 2)", "the drawn case is 2"),
    ] {
        let text = format!(
            "def moves(n): return []\ndef cases():\n n = readln(0, 9)\n {cases}\n yield n\ndef answer(n): return {answer}"
        );
        let refusal = draw(&rules(&text), 1).unwrap_err();
        assert!(
            refusal.code() == RefusalCode::Rules && refusal.message().contains(part),
            "{refusal}"
        );
    }
}
