//! Problems with several right outputs: `AnyOf` and `@checker`.

use crate::workdir::{Workdir, repository};

/// Several cases, with outputs of different lengths and a number after them.
const LENGTHS: &str = "\
from perfectplay import AnyOf, Approx, at_end, readln
def moves(n): return range(n)
def cases():
    while not at_end(): yield readln(1, 9)
def answer(n): return 'Case:', AnyOf([('one', n), ('two', n, n), 'none', ('ONE', n)]), Approx(n / 3, 2)
";

/// The program prints the heaps after a winning move.
const CHECKED: &str = "\
from perfectplay import Sum, checker, read_choice, read_list, readln, wins
def moves(heap): return range(heap)
def cases():
    for _ in range(readln(1, 3)): yield read_list(readln(1, 3), 1, 9)
def options(heaps):
    return [heaps[:i] + (left,) + heaps[i + 1:] for i in range(len(heaps)) for left in moves(heaps[i])]
def answer(heaps):
    return next((('Yes', *after) for after in options(heaps) if not wins(Sum(*after))), 'No')
@checker
def check(heaps):
    if read_choice('Yes', 'No') == 'No':
        assert not wins(Sum(*heaps)), 'there is a winning move'
        return
    after = tuple(read_list(len(heaps), 0, 9))
    assert after in options(heaps)
    assert not wins(Sum(*after)), 'that move gives up the win'
";

/// It moves in the last heap that has a winning move, where the rules prefer the first.
const NIM: &str = r#"#include <stdio.h>
int main(void) {
    int n, heaps[5], all = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &heaps[i]), all ^= heaps[i];
    for (int i = n - 1; i >= 0; i--)
        if ((heaps[i] ^ all) < heaps[i]) return !printf("win %d %d\n", i + 1, TAKE);
    puts("lose");
}
"#;

fn nim() -> Workdir {
    let rules = std::fs::read_to_string(repository().join("examples/games/nim_move.py")).unwrap();
    Workdir::with(&[
        ("nim.py", &rules),
        ("last.c", &NIM.replace("TAKE", "heaps[i] - (heaps[i] ^ all)")),
        ("greedy.c", &NIM.replace("TAKE", "heaps[i]")),
    ])
}

/// Every command gives `output` the same verdict, with `said` in its message if it is wrong.
fn assert_judged(workdir: &Workdir, game: &str, output: &str, said: Option<&str>) {
    let (status, said) = (i32::from(said.is_some()), said.unwrap_or(""));
    workdir.write("out/1.out", output);
    workdir.write("t/1.ans", output);
    workdir.run_both(&format!("check --game {game} t")).exits(status).says(said);
    workdir.run(&format!("solve --game {game} t --write-answers --force")).exits(0);
    workdir.run_both(&format!("grade --game {game} t --outputs out")).exits(status).says(said);
    let checker = format!("checker --game {game} --protocol");
    workdir.run(&format!("{checker} testlib t/1.in out/1.out t/1.ans")).exits(status).says(said);
    workdir.pipe(output, &format!("{checker} kattis t/1.in t/1.ans out")).exits(42 + status);
}

#[test]
fn any_winning_move_is_right_and_a_wrong_one_is_shown_beside_a_right_one() {
    let workdir = nim();
    workdir.write("t/1.in", "3\n5 6 7\n");
    workdir.run_both("solve --game nim.py t").says("WIN 1 4");
    for (output, said) in [
        ("WIN 1 4", None),
        ("win\n2 4\n", None),
        ("WIN 3 4", None),
        ("WIN 3 5", Some("expected, for example, `WIN 3 4`, found `WIN 3 5`")),
        ("WIN 3", Some("the rest is missing")),
        ("WIN 3 4 4", Some("extra output")),
        ("LOSE", Some("found `LOSE`")),
    ] {
        assert_judged(&workdir, "nim.py", output, said);
    }
    workdir
        .run("grade --game nim.py t --outputs out --trust-answers")
        .exits(2)
        .says("other outputs");
    workdir.write("p/data/secret/1.in", "1\n1\n");
    workdir.write("p/data/secret/1.ans", "WIN 1 1\n");
    workdir.write("p/problem.yaml", "name: Nim\n");
    workdir.run("grade --game nim.py p --run cat").exits(2).says("has no checker");
}

#[test]
fn outputs_of_different_lengths_keep_later_words_and_cases_in_step() {
    let workdir = Workdir::with(&[("game.py", LENGTHS), ("t/1.in", "1\n2\n")]);
    for (output, said) in [
        ("Case: two 1 1 0.334\nCase: none 0.666", None),
        ("Case: NONE 0.33\nCase: one 2 0.67", None),
        ("Case: two 1 1 0.4\nCase: none 0.666", Some("case 1: expected `Case: two 1 1 0.33`")),
        (
            "Case: none 0.33\nCase: two 2 1 0.67",
            Some("case 2: expected, for example, `Case: two 2 2"),
        ),
    ] {
        assert_judged(&workdir, "game.py", output, said);
    }
}

#[test]
fn a_checker_reads_the_output_as_strictly_as_a_judge() {
    let workdir = Workdir::with(&[("game.py", CHECKED), ("t/1.in", "2\n2\n4 4\n3\n5 6 7\n")]);
    for (output, said) in [
        ("No\nYes 1 6 7\n", None),
        ("\u{feff}NO yes\r\n5\t6 3", None),
        (
            "No\nYes 5 6 4",
            Some(
                "case 2: that move gives up the win; the output has `Yes 5 6 4`, and a right one is `Yes 1 6 7`",
            ),
        ),
        ("No\nYes 0 0 0", Some("after in options(heaps)")),
        ("No\nNo", Some("there is a winning move")),
        ("No\nYes 01 6 7", Some("found `01`")),
        ("No\nYes 1,6,7", Some("found `1,6,7`")),
        ("No\nYes 1 6 10", Some("from 0 to 9, found 10")),
        ("No\nYes 1 6", Some("the output ends")),
        ("No\nYes 1 6 7 # done", Some("extra output")),
        (&"N".repeat(100_000), Some("expected one of `Yes`, `No`")),
    ] {
        assert_judged(&workdir, "game.py", output, said);
    }
}

#[test]
fn a_fault_in_a_grid_is_reported_with_its_own_row() {
    let rules = "\
from perfectplay import checker, read_grid, readln
def moves(n): return []
def cases(): yield readln(1, 9)
def answer(n): return '..\\n' * n
@checker
def check(n): read_grid(n, 2, '.X')
";
    let workdir = Workdir::with(&[("game.py", rules), ("t/1.in", "3\n")]);
    assert_judged(&workdir, "game.py", "X.\n.?\nXX\n", Some("(row 2 of 3)"));
}

#[test]
fn a_mistake_in_a_checker_is_never_charged_to_the_program() {
    let workdir = Workdir::with(&[("t/1.in", "1\n3\n5 6 7\n"), ("out/1.out", "Yes 5 6 3\n")]);
    for (old, new, said) in [
        ("assert after in options(heaps)", "heaps[after[0]]", "out of range"),
        ("assert after in options(heaps)", "return after[0] < 5", "a result does not"),
        ("assert after in options(heaps)", "if after[0] == 5: return 'wrong'", "a result does not"),
        (
            "'that move gives up the win'",
            "'lost'\n    assert after[0] == 5",
            "rejects the output of `answer`",
        ),
        // Only the program's move leads to a question about a heap of 13.
        ("assert after in options(heaps)", "wins(after[0] + 8)", "no such heap"),
    ] {
        let rules = CHECKED.replace(old, new);
        let guarded =
            "def moves(heap):\n    assert heap < 10, 'no such heap'\n    return range(heap)";
        workdir.write("game.py", rules.replace("def moves(heap): return range(heap)", guarded));
        let ran = workdir.run("grade --game game.py t --outputs out --format jsonl");
        assert_eq!(ran.exits(2).says(said).fields("test", &["verdict"]), ["rules"], "{new}");
    }
}

#[test]
fn rules_that_would_be_misjudged_are_refused() {
    let workdir = Workdir::with(&[("1.in", "1\n1\n1\n")]);
    let any_of = "AnyOf([('one', n), ('two', n, n), 'none', ('ONE', n)])";
    for (rules, said) in [
        (CHECKED.replace("@checker\n", ""), "marks no function"),
        (CHECKED.replace("@checker", "@checker()"), "no brackets"),
        (format!("{CHECKED}@checker\ndef other(heaps): pass\n"), "one checker"),
        (format!("{CHECKED}    yield 1\n"), "no `yield`"),
        (format!("from perfectplay import say\n{CHECKED}    say(1)\n"), "has no interactor"),
        (CHECKED.replace("check(heaps)", "check(heaps, b)"), "`check` takes a tuple of 2"),
        (LENGTHS.replace(any_of, "AnyOf([(1, 2), 12, 1])"), "`1 2` starts with the whole of `1`"),
        (LENGTHS.replace(any_of, "AnyOf([])"), "has no output"),
        (LENGTHS.replace(any_of, "AnyOf('ab')"), "a list of outputs"),
        (LENGTHS.replace(any_of, "str(AnyOf([1]))"), "would lose its other outputs"),
        (LENGTHS.replace(any_of, "AnyOf([Approx(1, 1)])"), "would lose its tolerance"),
    ] {
        workdir.write("game.py", rules);
        workdir.run("solve --game game.py 1.in").exits(2).says(said);
    }
}

#[test]
fn stress_shrinks_a_wrong_move() {
    let ran = nim().run("stress --game nim.py greedy.c --format jsonl");
    // The first question of `answer` is not about the input, so its analysis would mislead.
    assert_eq!(
        ran.exits(1).fields("failure", &["input", "found", "evidence"]),
        ["2\n2 1\n win 1 2 null"]
    );
}

#[test]
#[ignore = "runs programs a thousand times"]
fn generated_tests_pass_a_solution_that_prefers_other_moves_and_catch_a_wrong_one() {
    let workdir = nim();
    let ran = workdir.run("generate --game nim.py -o t --solution last.c --wrong greedy.c");
    ran.exits(0).says("greedy is caught");
    workdir.run_both("check --game nim.py t --strict").exits(0);
    workdir.write("game.py", CHECKED);
    workdir.run("generate --game game.py -o checked").exits(0);
    workdir.run_both("check --game game.py checked --strict").exits(0);
    workdir.write("game.py", format!("{CHECKED}    assert after[0] != 9\n"));
    workdir.run("generate --game game.py -o other").exits(2).says("rejects the output of `answer`");
}
