//! What expressions and statements do. The tables in `tests/language` are Python doctests, and
//! `system-tests/test_rules_oracle.py` checks that CPython passes them too.

use crate::{ample, solve, source};

const HEADER: &str = concat!(
    include_str!("../language/imports.py"),
    "def moves(heap):\n    return []\ndef cases():\n    yield 0\n"
);

/// Turns a paragraph into statements that add each value to `shown`, and the values expected.
fn translate(paragraph: &str) -> (Vec<String>, Vec<&str>) {
    let (mut statements, mut expected) = (vec!["shown = []".to_owned()], Vec::new());
    for line in paragraph.lines().skip(1) {
        if let Some(code) = line.strip_prefix(">>> ").or(line.strip_prefix("... ")) {
            statements.push(code.to_owned());
        } else {
            let expression = statements.pop().unwrap();
            statements.push(format!("shown.append(str([({expression})])[1:-1])"));
            expected.push(line);
        }
    }
    (statements, expected)
}

fn check(table: &str) {
    for paragraph in table.split("\n\n") {
        let (statements, expected) = translate(paragraph);
        assert!(!expected.is_empty(), "{paragraph}");
        // Variables are compiled in one way at the top level, and in another inside a function.
        let (outside, inside) = (statements.join("\n"), statements.join("\n    "));
        for code in [format!("{outside}\ndef answer(_):"), format!("def answer(_):\n    {inside}")]
        {
            let source = source(&format!("{HEADER}{code}\n    return '\\n'.join(shown)\n"));
            match solve(&source, "", &ample()) {
                Ok(answers) => assert_eq!(Vec::from_iter(answers[0].lines()), expected, "{code}"),
                Err(fault) => panic!("{}", fault.drawn(&source)),
            }
        }
    }
}

#[test]
fn integers() {
    check(include_str!("../language/integers.txt"));
}

#[test]
fn big_integers_floats_and_fractions() {
    check(include_str!("../language/numbers.txt"));
}

#[test]
fn formats() {
    check(include_str!("../language/formats.txt"));
}

#[test]
fn modules() {
    check(include_str!("../language/modules.txt"));
}

#[test]
fn strings() {
    check(include_str!("../language/strings.txt"));
}

#[test]
fn sequences() {
    check(include_str!("../language/sequences.txt"));
}

#[test]
fn sets_and_dicts() {
    check(include_str!("../language/tables.txt"));
}

#[test]
fn functions() {
    check(include_str!("../language/functions.txt"));
}

#[test]
fn statements() {
    check(include_str!("../language/statements.txt"));
}

#[test]
fn idioms() {
    check(include_str!("../language/idioms.txt"));
}

#[test]
fn a_set_is_iterated_in_ascending_order() {
    let answer = "def answer(_):\n    return list({8, -1, 0}), {'b', 'a'}, {(1, 0), (0, 9)}";
    let answers = solve(&source(&format!("{HEADER}{answer}")), "", &ample()).unwrap();
    assert_eq!(answers, ["[-1, 0, 8] {'a', 'b'} {(0, 9), (1, 0)}"]);
}

#[test]
fn a_file_may_have_any_line_ends_tabs_and_a_byte_order_mark() {
    let plain = "def moves(heap):\n    if heap:\n\n  # odd\n        yield heap - 1\n";
    let variants = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace("    ", "\t"),
        plain.replace("    if", " \x0c    if"),
        plain.trim_end().to_owned(),
        format!("\u{feff}{plain}  "),
    ];
    for text in variants {
        assert_eq!(solve(&source(&text), "1\n2\n", &ample()).unwrap(), ["First", "Second"]);
    }
}
