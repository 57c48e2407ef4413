//! The reading functions that know more of a value than its range.

use perfectplay_games::Rules;
use perfectplay_problem::{LineBreaks, Problem, Rng};

use super::reader;
use super::reading::shown;

/// `body` starts in line 5, and reads the cases. Answers vary, or each draw would seek a rare one.
pub(super) fn reading(body: &str) -> Rules {
    let names = body.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut names =
        Vec::from_iter(names.filter(|name| name.starts_with("read") || *name == "at_end"));
    names.sort_unstable();
    names.dedup();
    let text = format!(
        "from perfectplay import {}\ndef moves(s): return []\n\
         def answer(case): return sum(map(ord, str(case)))\ndef cases():\n    {}\n",
        names.join(", "),
        body.replace('\n', "\n    ")
    );
    Rules::new("g.py", &text).unwrap_or_else(|error| panic!("{error}"))
}

/// Each input gives the case, or an error that starts so.
#[track_caller]
pub(super) fn check(case: &str, rows: &[(&str, &str)]) {
    let rules = reading(&format!("yield {case}"));
    for (text, expected) in rows {
        let found = shown(&rules, text).join("\n");
        let is_error = expected.contains(": a:") && found.starts_with(expected);
        assert!(is_error || found == *expected, "{case} on {text:?}: {found}");
    }
}

#[track_caller]
pub(super) fn check_mistake(case: &str, message: &str) {
    let found = shown(&reading(&format!("yield {case}")), "1").join("\n");
    assert!(found.starts_with("rules: a:1:1: g.py:5:") && found.contains(message), "{found}");
}

/// The one form of the input that `check --strict` accepts.
fn exact(rules: &Rules, text: &[u8]) -> String {
    let mut out = Vec::new();
    reader(rules, text).rewrite(LineBreaks::Exact, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[track_caller]
pub(super) fn check_layout(case: &str, text: &str, expected: &str) {
    assert_eq!(exact(&reading(&format!("yield {case}")), text.as_bytes()), expected);
}

/// Checks that drawn and shrunk inputs are legal and exact, and depend on the seed alone. Returns
/// the longest that was drawn, and what that shrinks to.
#[track_caller]
pub(super) fn check_draws(body: &str) -> [String; 2] {
    let rules = reading(body);
    let text_of = |text: &[u8]| {
        assert_eq!(exact(&rules, text).as_bytes(), text, "{body}");
        exact(&rules, text)
    };
    let new = || rules.samples(Rng::new(1), None, &|_| unreachable!(), &|| true).unwrap();
    let (mut samples, mut again, mut drawn) = (new(), new(), Vec::new());
    for level in (0..24).map(|round| 7 - round % 8) {
        let sample = samples.draw(level).unwrap();
        let same = again.draw(level).unwrap();
        assert_eq!(
            sample.as_ref().map(|one| text_of(&one.text)),
            same.map(|one| text_of(&one.text))
        );
        drawn.extend(sample);
    }
    let mut sample = drawn.into_iter().max_by_key(|sample| sample.text.len()).unwrap();
    let longest = text_of(&sample.text);
    loop {
        let smaller = samples.smaller(&sample).take(4).inspect(|one| drop(text_of(&one.text)));
        let smaller = Vec::from_iter(smaller);
        match smaller.into_iter().next() {
            Some(first) => sample = first,
            None => return [longest, text_of(&sample.text)],
        }
    }
}

#[test]
fn a_line_may_go_on_after_a_word_or_a_list() {
    let case =
        "read_word('ab', 1, 3, end=False), read_list(read(0, 2), 0, 9, end=False), readln(0, 9)";
    check(case, &[("ab 2 1 2 3", "('ab', (1, 2), 3)")]);
    check_layout(case, "ab\n2\n1 2\n3", "ab 2 1 2 3\n");
    check_layout(case, "ab 0\n\n3", "ab 0 3\n");
    assert_eq!(check_draws(&format!("yield {case}"))[1], "a 0 0\n");
    check_mistake("read_word('ab', 0, 3, end=False)", "does not end its line cannot be empty");
}

#[test]
fn a_list_may_have_to_ascend() {
    let error = "invalid: a:1:5: expected integers in ascending order, found 2 after 3";
    check("read_list(3, 0, 9, ascending=True)", &[("1 1 2", "(1, 1, 2)"), ("1 3 2", error)]);
    check_draws("yield read_list(readln(0, 9), -9, 9, ascending=True)");
    check_draws("yield read_list(readln(0, 9), 1, 9, distinct=True, ascending=True)");
}

#[test]
fn any_collection_may_exclude_integers() {
    let error = "invalid: a:1:3: found 2, which `without` excludes";
    for without in ["[2, 3]", "(2, 2)", "{2}", "{2: 0}", "range(2, 4)"] {
        let rows = [("0 1", "(0, 1)"), ("0 2", error)];
        check(&format!("read(0, 9), read(0, 9, without={without})"), &rows);
        check(&format!("read(0, 9), readln(0, 9, without={without})"), &rows);
        check(&format!("read_list(2, 0, 9, without={without})"), &rows);
    }
    check("read(0, 9, without=[2]), read(0, 9)", &[("1 2", "(1, 2)")]);
    check_mistake("read(0, 9, without=0)", "expected a sequence");
    check_mistake("read(0, 9, without=['2'])", "expected an integer");
}

#[test]
fn excluded_integers_are_never_drawn() {
    check_draws("yield readln(-500, 500, 5, without=range(-495, 500))");
    check_draws("yield read_list(readln(0, 5), -2, 4, distinct=True, without={-1, 0, 9})");
    check_draws(
        "n, seen = readln(1, 50), set()\nfor _ in range(n): seen.add(readln(1, n, without=seen))\nyield n",
    );
}

#[test]
fn a_growing_set_is_not_copied_for_each_read() {
    let rules = reading(
        "seen = set()\nwhile not at_end(): seen.add(readln(0, 10**6, without=seen))\nyield 0",
    );
    let text = String::from_iter((0..300_000).map(|number| format!("{number}\n")));
    assert_eq!(exact(&rules, text.as_bytes()), text);
}

/// The warnings about the bounds that `text` does not reach.
pub(super) fn unreached(case: &str, text: &str) -> Vec<String> {
    let rules = reading(&format!("yield {case}"));
    let rewritten = reader(&rules, text.as_bytes()).rewrite(LineBreaks::Exact, &mut Vec::new());
    rewritten.unwrap().bounds.unreached().collect()
}

#[test]
fn an_excluded_bound_need_not_be_reached() {
    let case = "read_list(2, 0, 9, without=[0, 1, 9])";
    assert_eq!(unreached(case, "2 8"), [""; 0]);
    assert_eq!(unreached(case, "3 7").len(), 2);
}

#[test]
fn a_choice_is_one_of_its_words() {
    check(
        "read_choice('Alice', '007', '#1')",
        &[
            ("Alice", "'Alice'"),
            ("007", "'007'"),
            ("#1", "'#1'"),
            (" Ali", "invalid: a:1:2: expected one of `Alice`, `007`, `#1`, found `Ali`"),
            ("", "count: a:1:1: expected one of `Alice`, `007`, `#1`, but the input ends"),
        ],
    );
    let rules = reading("while not at_end(): yield read_choice('#', 'a')");
    assert_eq!(shown(&rules, "a\n#\n"), ["'a'", "'#'"]);
    let case = "read_choice('R', 'Q', end=False), read_choice('up', 'down'), readln(0, 9)";
    check_layout(case, "Q\ndown 1", "Q down\n1\n");
    assert_eq!(check_draws(&format!("yield {case}"))[1], "R up\n0\n");
    for words in ["", "'a', ''", "'a b'"] {
        check_mistake(&format!("read_choice({words})"), "`read_choice` needs words");
    }
}

#[test]
fn a_decimal_is_read_in_any_spelling() {
    let (case, long) =
        ("read_decimal(-2, 30, 3).as_integer_ratio()", format!("0.5{}", "0".repeat(60)));
    for (texts, value) in [
        (&["0.5", ".5", "+00.500000", "5e-1", "0.005E+2", "1/2", "\"0.5\"", &long][..], "(1, 2)"),
        (&["30", "30.", "3e1", "30.000", "3_0"], "(30, 1)"),
        (&["-0.25", "−.25", "-1/4"], "(-1, 4)"),
        (&["1.200"], "(6, 5)"),
        (&["1e-3"], "(1, 1000)"),
        (&["-0", "0e99999999999"], "(0, 1)"),
    ] {
        check(case, &Vec::from_iter(texts.iter().map(|&text| (text, value))));
    }
}

#[test]
fn a_decimal_must_fit_its_range_and_its_digits() {
    let expected = "a:1:1: expected a number from -2 to 30 with at most 3 decimals, found";
    for (code, texts) in [
        (
            "invalid",
            &["30.001", "-2.001", "0.0005", "1e-4", "1/3", "1e99999999999", "1e-99999999999"][..],
        ),
        ("syntax", &["x", ".", "-", "1e", "e1", "1.2.3", "--1", "1/0", "1_", "nan", "0.5/2"]),
    ] {
        for text in texts {
            check("read_decimal(-2, 30, 3)", &[(text, &format!("{code}: {expected} `{text}`"))]);
        }
    }
    check_mistake("read_decimal(0, 1, -1)", "from 0 to 18 decimals");
    assert!(unreached("read_decimal(0, 1, 3)", "0.25")[1].ends_with("the greatest value is 0.25"));
}

#[test]
fn only_the_plain_forms_of_a_decimal_are_exact() {
    let case = "read_decimal(-9, 99, 2), read_decimal(0, 9, 0, end=True), readln(0, 9)";
    for text in ["0.5", "0.50", "10", "10.0", "0", "-0.25"] {
        check_layout(case, &format!("{text}\n1 2"), &format!("{text} 1\n2\n"));
    }
    for (text, plain) in [
        (".5", "0.50"),
        ("0.500", "0.50"),
        ("3.", "3.00"),
        ("1e1", "10.00"),
        ("-0", "0.00"),
        ("+1", "1.00"),
    ] {
        check_layout(case, &format!("{text} 1.0 2"), &format!("{plain} 1\n2\n"));
    }
    assert_eq!(check_draws(&format!("yield {case}"))[1], "0.00 0\n0\n");
    check_draws("yield read_decimal(1, 2, 3), read_decimal(-200, -100, 3)");
}

#[test]
fn a_grid_has_its_size_and_some_letters_exactly_once() {
    let (word, once) = ("expected a word of 3 characters from `#.ST`", "expected exactly one");
    check(
        "read_grid(2, 3, '.#S', once='ST') + ['']",
        &[
            ("#S.\n#.T\n", "('#S.', '#.T', '')"),
            ("#S.\n.T\n", &format!("invalid: a:2:1: {word}, found `.T`, which has 2")),
            ("#Sx\n..T\n", &format!("invalid: a:1:1: {word}, found `#Sx`, which has `x`")),
            ("#S.\n", &format!("count: a:2:1: {word}, but the input ends (row 2 of 2) (g.py:5)")),
            (
                "#S.\nT.S\n",
                &format!(
                    "invalid: a:2:3: {once} `S` in the grid, found another after the one at 1:2"
                ),
            ),
            ("\n#S.\n...\n", &format!("invalid: a:2:1: {once} `T` in the grid, found none")),
        ],
    );
    check(
        "read_grid(10**18, read(0, 1), 'a')",
        &[
            (
                "1 a",
                "count: a:1:4: expected a word of 1 character from `a`, but the input ends (row 2 of",
            ),
            ("0", "invalid: a:1:2: the rows of a grid cannot be empty"),
        ],
    );
    check_mistake("read_grid(1, 1, 'a', once=' ')", "no white space");
    let rules = reading("while not at_end(): yield read_grid(1, 2, '.#')");
    assert_eq!(shown(&rules, "#.\n##\n"), ["('#.',)", "('##',)"]);
}

#[test]
fn a_grid_has_a_line_for_each_row() {
    let case = "read_grid(read(0, 9), readln(0, 9), '.#'), readln(0, 9)";
    check_layout(case, "2 2 #. .# 7", "2 2\n#.\n.#\n7\n");
    check_layout(case, "0 2\n\n7", "0 2\n7\n");
    check_draws(&format!("yield {case}"));
    check_draws("yield read_grid(read(1, 9), readln(1, 9), '', once='abcd')");
    let [longest, least] =
        check_draws("yield read_grid(read(1, 9), readln(1, 9), '.#', once='ST')");
    assert!(longest.len() > 30 && least.len() < longest.len(), "{longest} {least}");
}
