use perfectplay_problem::{LineBreaks, Position};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{example, read, reader, rules};

fn reading(cases: &str) -> perfectplay_games::Rules {
    rules(&format!("def moves(s): yield 0\ndef cases():\n    {cases}\n"))
}

const COUNTED: &str = "for _ in range(readln(1, 9)): yield read_list(readln(0, 3), -5, 5)";

pub(super) fn shown(rules: &perfectplay_games::Rules, text: &str) -> Vec<String> {
    let show = |item: Result<Position, perfectplay_problem::text::InputError>| match item {
        Ok(Position::Rules(case)) => case.data().to_string(),
        Ok(_) => unreachable!(),
        Err(error) => format!("{}: {}", error.code.name(), error.in_file("a")),
    };
    read(rules, text.as_bytes()).into_iter().map(show).collect()
}

#[test]
fn it_forgives_what_the_built_in_readers_forgive() {
    for text in [
        "2\n2\n1 -2\n0\n\n",
        "\u{feff}# two\r\n2\r\n02\r\n\"+1\",−2 # last\r\n0",
        "2 2 1;-2 0\u{1a}",
    ] {
        assert_eq!(shown(&reading(COUNTED), text), ["(1, -2)", "()"], "{text:?}");
    }
}

#[test]
fn a_value_out_of_range_costs_its_case_and_other_errors_end_the_file() {
    for (text, expected) in [
        (
            "2\n1\n6\n1\n5\n",
            &["invalid: a:3:1: expected an integer from -5 to 5, found 6", "(5,)"][..],
        ),
        (
            "2\n1\nx\n1\n5\n",
            &[
                "syntax: a:3:1: expected an integer from -5 to 5, found `x` (number 1 of 1) (g.py:4)",
            ],
        ),
        (
            "2\n1\n1\n",
            &["(1,)", "count: a:4:1: expected an integer from 0 to 3, but the input ends (g.py:4)"],
        ),
        ("1\n1\n1 2\n", &["(1,)", "count: a:3:3: there is data after the last case: `2`"]),
        (
            "1\n99999999999\n1\n",
            &[
                "invalid: a:2:1: expected an integer from 0 to 3, found 99999999999; reading stops here",
            ],
        ),
    ] {
        assert_eq!(shown(&reading(COUNTED), text), expected);
    }
}

#[test]
fn a_failed_assert_blames_the_input_and_any_other_fault_the_rules() {
    let rules = reading("n = readln(0, 9)\n    assert n != 1\n    yield 6 // n");
    assert!(
        shown(&rules, "1")[0].starts_with("invalid: a:1:1: the input breaks a constraint: g.py:5:")
    );
    assert!(shown(&rules, "0")[0].starts_with("rules: a:1:1: g.py:6:"));
}

#[test]
fn characters_of_the_alphabet_are_data_and_a_word_may_be_empty() {
    let grids = reading("while not at_end(): yield read_word('#,.0', 1, 3)");
    assert_eq!(shown(&grids, "#.\n,#\n000\n"), ["'#.'", "',#'", "'000'"]);
    let numbers = reading("while not at_end(): yield readln(0, 9)");
    assert_eq!(shown(&numbers, "1\n# 2\n3\n# end"), ["1", "3"]);
    let words = reading("for _ in range(readln(1, 9)): yield read_word('ab', 0, 3)");
    assert_eq!(shown(&words, "4\r\n\r\nab\r\n\r\n\r\n"), ["''", "'ab'", "''", "''"]);
}

#[test]
fn without_cases_each_line_is_a_position() {
    let error = "invalid: a:3:1: expected 2 numbers for each part of the position, as `moves` takes, found 3";
    assert_eq!(
        shown(&example("wythoff"), "1 2\n3 4 5 6\n7 8 9\n0 0"),
        ["(1, 2)", "Sum((3, 4), (5, 6))", error, "(0, 0)"]
    );
    assert_eq!(shown(&rules("def moves(*row): yield ()"), "1\n2 3\n"), ["(1,)", "(2, 3)"]);
    assert_eq!(shown(&example("kayles"), "\n"), ["count: a:1:1: the input holds no case"]);
}

#[test]
fn a_number_in_groups_is_several_only_where_the_format_asks_for_just_those() {
    let heaps = rules("def moves(heap): yield 0");
    let pairs = rules("def moves(a, b): yield 0, 0");
    let each = |case: &str| reading(&format!("while not at_end(): yield {case}"));
    let (numbers, stream) = (each("readln(0, 9999)"), each("read(0, 9999)"));
    let lines = each("read(0, 9999), readln(0, 9999)");
    // Both the fast path and the tokeniser must see each row, and neither may answer a part of it.
    let texts = |row: &str| [format!("7 7\n{row}{}", "\n".repeat(20)), format!("7 7\r\n{row}")];
    for (rules, rows) in [
        (&heaps, &["2,000", "2 000", "1,200", "-12,345,678", "5 1,200", "1\u{a0}200", "2'000"][..]),
        (&pairs, &["2,000", "1,200 2,500", "1,200;5", "\"1,200\",5", "1,200, 2,500"]),
        (&numbers, &["2,000", "2 000", "1,200", "2.000", "1_200"]),
        (&stream, &["2 000", "1,200"]),
        (&lines, &["2,000", "1,200 2,500", "5 1,200", "5,1 000"]),
    ] {
        for text in rows.iter().flat_map(|row| texts(row)) {
            let mut found = shown(rules, &text);
            let error = found.pop().unwrap();
            assert!(error.starts_with("syntax: a:2:"), "{text:?}: {error}");
            assert!(error.contains("thousands separators"), "{text:?}: {error}");
            assert_eq!(found, shown(rules, "7 7"), "{text:?}");
        }
    }
    for (rules, row, case) in [
        (&heaps, "1,2,3", "Sum(1, 2, 3)"),
        (&heaps, "1 200", "Sum(1, 200)"),
        (&heaps, "1, 200", "Sum(1, 200)"),
        (&heaps, "1;200", "Sum(1, 200)"),
        (&heaps, "5,1,200", "Sum(5, 1, 200)"),
        (&heaps, "1,200,5", "Sum(1, 200, 5)"),
        (&heaps, "1000,200", "Sum(1000, 200)"),
        (&pairs, "10,100", "(10, 100)"),
        (&pairs, "100 020", "(100, 20)"),
        (&lines, "1,200,, # a pair", "(1, 200)"),
        (&lines, "100 020", "(100, 20)"),
        (&each("read(0, 999), read(0, 999)"), "1,200", "(1, 200)"),
    ] {
        for text in texts(row) {
            assert_eq!(shown(rules, &text)[1..], [case], "{text:?}");
        }
    }
}

#[test]
fn an_error_value_is_refused_unless_it_is_a_word_of_the_alphabet() {
    let found = shown(&example("kayles"), "7\n#N/A\n8\n");
    assert!(
        found[1].contains("a:2:1: expected an integer of 64 bits, found `#N/A` (a spreadsheet's")
    );
    let words = reading("while not at_end(): yield read_word('#/AN', 1, 4)");
    assert_eq!(shown(&words, "#N/A\n"), ["'#N/A'"]);
}

#[test]
fn programs_get_the_lines_of_the_file_and_strictness_those_of_the_rules() {
    let plain = |layout| {
        let (mut out, text) = (Vec::new(), "\u{feff}# a\n2\n# b\n2 01,  2\r\n0");
        reader(&reading(COUNTED), text.as_bytes()).rewrite(layout, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    };
    assert_eq!(plain(LineBreaks::Exact), "2\n2\n1 2\n0\n\n");
    assert_eq!(plain(LineBreaks::AsInFile), "2\n2 1 2\n0\n\n");
}

#[test]
fn programs_get_only_the_blank_lines_that_the_rules_describe() {
    let stream = "for _ in range(read(1, 9)): yield read(0, 9)";
    let spaced = "for _ in range(readln(1, 9)): yield read_list(0, 0, 0), readln(0, 9)";
    for (cases, text, expected) in [
        (COUNTED, "\n2\n\n1\r\n \r\n\r\n5\n,,\n# a\n\n1\n4\n\n", "2\n1\n5\n1\n4\n"),
        (COUNTED, "2\n0\n\n\n\n1\n4\n", "2\n0\n\n1\n4\n"),
        (stream, "2\n\n6 7\n", "2\n6 7\n"),
        (spaced, "2\n\n6\n\n\n7\n", "2\n\n6\n\n7\n"),
    ] {
        let (rules, mut out) = (
            rules(&format!(
                "def moves(*s): yield ()\ndef cases():\n    {cases}\ndef answer(case): return 0"
            )),
            Vec::new(),
        );
        let rewritten =
            reader(&rules, text.as_bytes()).rewrite(LineBreaks::AsInFile, &mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), expected);
        assert!(rewritten.has_other_layout, "{text:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_cases_or_printable_errors(
        bytes in vec(prop_oneof![9 => select(&b"0123 \n\r-#,."[..]), 1 => any::<u8>()], 0..60),
        cases in select(&[COUNTED, "while not at_end(): yield read_word('#.', 0, 3), read(0, 9, 3)"][..]),
    ) {
        let items = read(&reading(cases), &bytes);
        prop_assert!((1..=bytes.len() + 1).contains(&items.len()));
        for error in items.iter().filter_map(|item| item.as_ref().err()) {
            prop_assert!(error.code.is_illegal_input() && !error.message.contains(char::is_control));
        }
    }
}
