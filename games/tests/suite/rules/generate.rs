use std::collections::BTreeSet;

use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{
    DrawnFile, DrawnSet, Method, Position, Problem, Refusal, RefusalCode, Rng,
};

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

/// The cases of each file.
fn cases_of(rules: &Rules, files: &[DrawnFile]) -> Vec<Vec<Position>> {
    files
        .iter()
        .map(|file| read(rules, &file.text).into_iter().map(Result::unwrap).collect())
        .collect()
}

fn answers_of(rules: &Rules, set: &DrawnSet) -> Vec<String> {
    let solver = Solver::default();
    cases_of(rules, &set.files)
        .concat()
        .into_iter()
        .map(|case| solve(&solver, case, Method::Direct))
        .collect()
}

/// Rules with no game, whose `cases` has this body.
fn reading(body: &str, answer: &str) -> Rules {
    let body = body.replace('\n', "\n    ");
    rules(&format!(
        "from perfectplay import read_graph, read_grid, read_tree\ndef moves(n): return []\ndef cases():\n    {body}\ndef answer(case):\n    {answer}"
    ))
}

fn numbers_of(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_rare_answer_is_drawn_often_and_at_every_scale() {
    let rules =
        reading("yield read(1, 10**9), readln(1, 10**9)", "return case[1] == 2 * case[0] + 1");
    let set = draw(&rules, 1).unwrap();
    let pairs = Vec::from_iter(texts(&set).into_iter().map(numbers_of));
    let digits_at = |off: i64| {
        BTreeSet::from_iter(
            pairs
                .iter()
                .filter(|pair| (pair[1] - 2 * pair[0] - 1).abs() == off)
                .map(|pair| pair[0].ilog10()),
        )
    };
    assert_eq!(digits_at(0).len(), 9);
    assert!(digits_at(1).len() + digits_at(2).len() >= 6, "the neighbours of the rare answer");
    assert!((100..=150).contains(&pairs.len()));
}

#[test]
fn few_cases_are_all_tried_and_of_many_the_smallest() {
    let rules =
        reading("for _ in range(readln(1, 100)): yield readln(-400, 400)", "return case % 7");
    let cases = cases_of(&rules, &draw(&rules, 1).unwrap().files).concat();
    assert!((-400..=400).all(|number| cases.contains(&rules.case(number).into())));

    let rules = reading(
        "for _ in range(readln(1, 100)): yield read_word('ab', 1, 50)",
        "return case.count('ab')",
    );
    let cases = cases_of(&rules, &draw(&rules, 1).unwrap().files).concat();
    for bits in 2..64_u32 {
        let word = format!("{bits:b}")[1..].replace('0', "a").replace('1', "b");
        assert!(cases.contains(&rules.case(&word[..]).into()), "{word}");
    }
}

#[test]
fn the_exceptions_to_a_period_are_tests() {
    let rules = reading("yield readln(0, 10**9)", "return (case % 5 == 1) != (case in (333, 701))");
    let set = draw(&rules, 1).unwrap();
    assert!(["333\n", "701\n"].iter().all(|text| texts(&set).contains(text)));
}

#[test]
fn sums_cancel_or_nearly_do() {
    let rules = reading(
        "yield read_list(readln(1, 40), 1, 10**9)",
        "x = 0\n    for heap in case: x ^= heap\n    return x > 0",
    );
    let set = draw(&rules, 1).unwrap();
    let lists = texts(&set).into_iter().map(|text| numbers_of(text).split_off(1));
    let unpaired = lists.filter(|list| {
        list.len() > 2 && BTreeSet::from_iter(list).len() == list.len() && list[0] > 1_000
    });
    let bits = Vec::from_iter(
        unpaired.map(|list| list.iter().fold(0, |xor, heap| xor ^ heap).count_ones()),
    );
    assert!(bits.contains(&0) && bits.contains(&1), "{bits:?}");
}

#[test]
fn answers_vary_where_nearly_every_random_one_is_trivial() {
    let body = "n, m = read(1, 300), readln(1, 300)\nedges = [(read(1, n), readln(1, n)) for _ in range(m)]\nassert len(set(edges)) == m\nyield edges, read(1, n), readln(1, n)";
    let forks = "edges, at, goal = case\n    for forks in range(9):\n        if at == goal: return forks\n        ways = [v for u, v in edges if u == at]\n        if len(ways) != 2: return -1\n        at = max(ways)\n    return -1";
    let rules = reading(body, forks);
    let answers = answers_of(&rules, &draw(&rules, 1).unwrap());
    let positive =
        Vec::from_iter(answers.iter().filter(|answer| !["-1", "0"].contains(&&answer[..])));
    assert!(
        4 * positive.len() > answers.len() && BTreeSet::from_iter(positive).len() >= 2,
        "{answers:?}"
    );
}

#[test]
fn an_assert_does_not_keep_cases_small() {
    let pairs = "n, m = read(2, 300), readln(1, 3000)\nall = [(read(1, n), readln(1, n)) for _ in range(m)]";
    let joined = "seen = set(all[0])\nfor _ in all: seen |= {v for edge in all if seen & set(edge) for v in edge}";
    for (body, first_line) in [
        (
            "n = readln(1, 2000)\na, b = read_list(n, 1, 2 * n, distinct=True), read_list(n, 1, 2 * n, distinct=True)\nassert not set(a) & set(b)",
            "2000\n",
        ),
        (
            "n = read(1, 2000)\nk = readln(1, n)\nassert len(set(read_list(n, 0, k - 1))) == k",
            "2000 2000\n",
        ),
        (
            "n = readln(1, 2000)\nassert sorted(read_list(n, 1, n)) == list(range(1, n + 1))",
            "2000\n",
        ),
        ("a = read_list(readln(1, 2000), 1, 10**9)\nassert a == sorted(a, reverse=True)", "2000\n"),
        ("assert all(x % 2 == 0 for x in read_list(readln(1, 2000), 2, 10**9))", "2000\n"),
        (&format!("{pairs}\nassert len(set(all)) == m and all_differ(all)"), "300 3000\n"),
        (
            &format!(
                "n = readln(2, 40)\nall = [(read(1, n), readln(1, n)) for _ in range(n - 1)]\n{joined}\nassert len(seen) == n"
            ),
            "40\n",
        ),
    ] {
        let body = format!(
            "all_differ = lambda edges: not any(u == v for u, v in edges)\n{body}\nyield 0"
        );
        let rules = reading(&body, "return 0");
        assert!(
            texts(&draw(&rules, 1).unwrap()).iter().any(|text| text.starts_with(first_line)),
            "{body}"
        );
    }
}

#[test]
fn a_bound_on_the_total_size_leaves_both_the_longest_case_and_the_most() {
    let rules = reading(
        "total = 0\nfor _ in range(readln(1, 500)):\n    n = readln(1, 500)\n    total += n\n    yield read_list(n, 1, 99)\nassert total <= 500",
        "return sum(case) % 3",
    );
    let set = draw(&rules, 1).unwrap();
    assert!(
        ["1\n500\n", "500\n"]
            .iter()
            .all(|start| texts(&set).iter().any(|text| text.starts_with(start)))
    );
}

#[test]
fn trees_and_grids_come_in_their_shapes() {
    let degrees = "degrees = [0] * 61\n    for u, v in case: degrees[u] += 1; degrees[v] += 1\n    return 0 if len(case) < 30 else 'star' if max(degrees) == len(case) else 'path' if max(degrees) == 2 else 'other'";
    let rules = reading("yield read_tree(readln(1, 60))", "return 0");
    let judge = reading("yield read_tree(readln(1, 60))", degrees);
    let shapes = BTreeSet::from_iter(answers_of(&judge, &draw(&rules, 1).unwrap()));
    assert_eq!(Vec::from_iter(shapes), ["0", "other", "path", "star"]);

    let rules = reading("yield read_grid(read(1, 20), readln(1, 20), '.#')", "return 0");
    let set = draw(&rules, 1).unwrap();
    let large = Vec::from_iter(texts(&set).into_iter().filter(|text| text.len() > 60));
    assert!(
        large.iter().any(|text| !text.contains('#'))
            && large.iter().any(|text| !text.contains('.'))
    );
    assert!(large.iter().any(|text| text.contains("#.")
        && text.lines().skip(1).all(|row| row.chars().eq(row.chars().rev()))));
}

#[test]
fn a_solution_takes_each_subtask_to_its_own_bounds() {
    let rules = rules(
        "def moves(n): return []
def cases(): yield readln(1, 10**9)
def answer(n): return len('x' * n) % 2
SUBTASKS = [('none', 1, lambda n: False), ('some', 1, lambda n: n <= 987654321), ('all', 1, None)]",
    );
    let DrawnSet { files, warnings, larger } = draw(&rules, 1).unwrap();
    assert!(matches!(&warnings[..], [only] if only.starts_with("subtask 1 (none) has no test")));
    assert!(files.iter().all(|file| file.text.len() < 10));
    let parity = |inputs: &[Vec<u8>]| {
        Ok(Vec::from_iter(inputs.iter().map(|text| (text[text.len() - 2] % 2).to_string())))
    };
    let files = larger.unwrap().draw(&parity).unwrap();
    for (folder, text) in [("secret/group2", "987654321\n"), ("secret/group3", "1000000000\n")] {
        assert!(
            files.iter().any(|file| file.folder == folder && file.text == text.as_bytes()),
            "{text}"
        );
    }
}

#[test]
fn a_set_with_one_answer_is_warned_of() {
    let rules = reading("yield readln(1, 999)", "return 0");
    assert_eq!(draw(&rules, 1).unwrap().warnings, ["every answer that was found ends in `0`"]);
}

#[test]
fn rules_that_give_no_test_say_why() {
    for (cases, answer, code, part) in [
        ("assert n > 99", "n", RefusalCode::Invalid, "nearly every draw fails: g.py:5:"),
        ("pass", "1 // (n - 2)", RefusalCode::Rules, "the drawn case is 2"),
    ] {
        let text = format!(
            "def moves(n): return []\ndef cases():\n n = readln(0, 9)\n {cases}\n yield n\ndef answer(n): return {answer}"
        );
        let refusal = draw(&rules(&text), 1).unwrap_err();
        assert!(refusal.code() == code && refusal.message().contains(part), "{refusal}");
    }
}

#[test]
fn an_input_may_end_with_any_value_that_the_rules_name() {
    for end in ["9999", "42"] {
        let rules =
            reading(&format!("while (n := readln(1, 9999)) != {end}: yield n"), "return case % 2");
        assert!(
            texts(&draw(&rules, 1).unwrap())
                .iter()
                .all(|text| text.ends_with(&format!("\n{end}\n")))
        );
    }
    let endless = reading("while readln(1, 10**9) != 7**9: yield 0", "return 0");
    assert!(draw(&endless, 1).unwrap_err().message().contains("no value that was tried ends"));
}

#[test]
fn later_cases_keep_what_they_exclude_and_reach_the_ends_of_64_bits() {
    let rules = reading(
        "for _ in range(readln(1, 100)): yield readln(-2**63, 2**63 - 1, without=(2,))",
        "return case % 2",
    );
    let cases = cases_of(&rules, &draw(&rules, 1).unwrap().files).concat();
    assert!(
        [i64::MIN, 1, 3, i64::MAX].iter().all(|&number| cases.contains(&rules.case(number).into()))
    );
    let rules = reading("yield read(-2**63, 2**63 - 1), readln(-1000, 999)", "return 0");
    for seed in 1..=4 {
        let set = draw(&rules, seed).unwrap();
        for end in ["-9223372036854775808 ", "9223372036854775807 ", " -1000\n", " 999\n"] {
            assert!(texts(&set).iter().any(|text| text.contains(end)), "{seed} {end}");
        }
    }
}

#[test]
fn subtasks_of_a_shape_or_of_few_cases_reach_their_bounds() {
    let with_subtask = |cases: &str, fits: &str| {
        rules(&format!(
            "from perfectplay import read_tree\ndef moves(n): return []\ndef cases():\n {cases}\ndef answer(case): return 0\nSUBTASKS = [('it', 1, lambda case: {fits})]"
        ))
    };
    for edge in ["(u, v) == (i + 1, i + 2)", "u == 1", "u == v // 2", "w == 1"] {
        let rules = with_subtask(
            "yield read_tree(readln(1, 300), weights=(-99, 99))",
            &format!("all({edge} for i, (u, v, w) in enumerate(case))"),
        );
        assert!(
            texts(&draw(&rules, 1).unwrap()).iter().any(|text| text.starts_with("300\n")),
            "{edge}"
        );
    }
    let rules = with_subtask(
        "t = readln(1, 1000)\n for _ in range(t): yield t, readln(1, 1000)",
        "case[0] <= 10",
    );
    let set = draw(&rules, 1).unwrap();
    assert!(set.files.len() <= 150 && texts(&set).iter().any(|text| text.starts_with("10\n")));

    let rules = with_subtask(
        "yield read_list(readln(1, 300), 1, 9)",
        "all(x == i * i % 9 + 1 for i, x in enumerate(case))",
    );
    assert!(
        draw(&rules, 1)
            .unwrap()
            .warnings
            .iter()
            .any(|warning| warning.contains("few drawn cases meet subtask 1"))
    );
}

#[test]
fn a_file_may_have_to_hold_many_cases() {
    for (count, most) in [("readln(7, 3000)", 3000), ("25000", 25000)] {
        let rules =
            reading(&format!("for _ in range({count}): yield readln(0, 20)"), "return case % 2");
        let files = draw(&rules, 1).unwrap().files;
        assert_eq!(cases_of(&rules, &files).iter().map(Vec::len).max(), Some(most));
    }
}

#[test]
fn the_lists_that_moves_uses_are_mutated_too() {
    let strength = |moves: &str| {
        let rules = rules(&format!("{moves}\ndef cases(): yield readln(0, 99)"));
        let strength =
            rules.strength(&mut [rules.case(0).into()].into_iter(), &|| true).unwrap().unwrap();
        String::from_iter(strength.missed.into_iter().map(|missed| missed.change))
    };
    let filled = "TAKES = []\nfor i in range(1, 4): TAKES.append(i * i)\ndef moves(n): return [n - k for k in TAKES if k <= n]";
    assert!(strength(filled).contains("range(2, 4)"));
    assert!(
        strength("def moves(n):\n for k in 1, 3, 4:\n  if k <= n: yield n - k")
            .contains("[*(1, 3, 4)][1:]")
    );
}
