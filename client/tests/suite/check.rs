use perfectplay::Method::Direct;
use perfectplay_testkit::inputs::{answers_to, openings, small_prefixes, text_of};

use crate::workdir::{Ran, Workdir};

/// A case is a heap. Its answer is a line for each smaller heap, and a large heap takes too long.
const HEAPS: &str = "from perfectplay import at_end, read
def moves(heap):
    return range(heap)
def cases():
    while not at_end():
        yield read(0, 10**15)
def answer(heap):
    while heap > 9:
        heap -= 1
    return '\\n'.join([str(left) for left in moves(heap)])
";

fn check(input: &str, answer: impl AsRef<[u8]>, flags: &str) -> Ran {
    let workdir = Workdir::with(&[("1.in", input)]);
    workdir.write("1.ans", answer);
    workdir.run(&format!("check 1.in {flags}"))
}

#[test]
fn answers_are_compared_token_by_token() {
    let utf16: Vec<u8> = "\u{feff}4 4\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for answer in [&b"4 4 \r\n\r\n"[..], b"\xef\xbb\xbf4\t4", b"4 4\n\x1a", b"4\r4", &utf16] {
        check("2 0\n", answer, "").is(0, "1 test: 1 ok\n");
    }
    check("2\n1\n2 0\n1\n1 1\n", "yes\nNo\n", "").exits(0);
}

#[test]
fn an_input_in_another_encoding_or_with_a_stray_mark_is_told_so() {
    let workdir = Workdir::with(&[("1.ans", "")]);
    workdir.write("nim.py", HEAPS);
    for (input, cause) in [
        (&b"2\xa00\n"[..], "which is not text (UTF-8"),
        (b"2 0\n\xef\xbb\xbf2 0\n", "a byte-order mark may only start a file"),
    ] {
        workdir.write("1.in", input);
        workdir.run("check 1.in").exits(2).says(cause);
        workdir.run("check 1.in --game nim.py").exits(2).says(cause);
    }
}

#[test]
fn a_wrong_answer_says_what_is_wrong_in_one_short_line() {
    let huge = format!("{} 4", "é".repeat(1_500_000));
    for (input, answer, said) in [
        ("2 0", "4 4 0", "1.ans:1:5: case 1: extra output after the last answer: `0`"),
        ("2 0", "4 4\n\0\0", "extra output after the last answer: `\\0\\0`"),
        ("2 0", "4", "expected `4 4`, found only `4`: the rest is missing"),
        ("2 0", "", "wrong: 1.ans:1:1: case 1: expected `4 4`, but the output is empty"),
        (
            "2 0\n2 0\n2 0",
            "4 4\n",
            "case 2: expected `4 4`, but the output ends after 1 of 3 answers",
        ),
        ("2 0", "\x1b[2J 4", "found `\\u{1b}[2J 4`"),
        ("2 0", &huge, "found `éééééééééééééééééééééééééééééééé…`"),
        (
            "2 0\n1 0",
            "4 4\n0 4",
            "1.ans:2:1: case 2: expected `4 0`, found `0 4`; Alice and Bob are swapped",
        ),
        ("35 0", "-1396178944 1396178944", "equal modulo 2^32"),
        ("2 0\n2 0", "4 3\n5 3", "the sum is not 2^(n+1) = 2^3 (1 later case is wrong too)"),
    ] {
        let ran = check(input, answer, "");
        assert!(
            ran.exits(1).says(said).out.len() < 300 && ran.out.lines().count() == 3,
            "{}",
            ran.out
        );
    }
}

#[test]
fn a_case_over_a_limit_does_not_hide_the_others() {
    let stones = "2 0\n20 0\n1 0\n30 0\n2 0\n";
    for (answer, status, said) in [
        (
            "4 4\n? ?\n4 0\n? ?\n4 4",
            2,
            "case 2 is over a limit; other cases: 3 right, 0 wrong, 1 not compared",
        ),
        ("4 4 ? ? 0 4 ? ? 4 4", 1, "case 3: expected `4 0`, found `0 4`"),
        ("4 4 ? ? 0 4 ? ? 4 4", 1, "a best move for Alice"),
        ("4 4 ? ? 4 0 ? ? 4 4 4", 1, "extra output after the last answer"),
    ] {
        check(stones, answer, "--max-stones 9").exits(status).says(said);
    }
    check("2 0\n20 0\n1 1\n2 2\n", "4 4", "--max-stones 9").exits(2).says("1 invalid");

    let workdir = Workdir::with(&[("nim.py", HEAPS)]);
    let flags = "--game nim.py --max-case-time 300ms";
    for (input, answer, status, said) in [
        ("2 L 0 1 3", "0 1 0 0 1 2", 2, "4 right, 0 wrong, 0 not compared"),
        ("2 L 0 1 3", "0\n1\n?\n? ?\n\n0\n0\n1\n2\n", 2, "4 right, 0 wrong, 0 not compared"),
        ("2 L 3 L 1", "0 1 ? 0 1 2 ? ? 0", 2, "2 right, 0 wrong, 2 not compared"),
        ("2 L 3", "0 7 ? 0 1 2", 1, "case 1: expected `0 1`, found `0 7`"),
        ("2 L 2 3", "0 1 ? ? 0 1 0 1", 1, "case 4: expected `0 1 2`"),
        ("2 L 2 3", "0 1 0 1 2", 1, "too short for the solved cases"),
    ] {
        workdir.write("t/1.in", input.replace('L', "999999999999999"));
        workdir.write("t/1.ans", answer);
        workdir.run(&format!("check t {flags}")).exits(status).says(said);
    }
    let graded = workdir.run(&format!("grade t --outputs t {flags} --format jsonl"));
    assert_eq!(graded.exits(2).fields("summary", &["score"]), ["null"]);
}

#[test]
fn only_white_space_separates_tokens_in_every_command() {
    for (output, shown) in [
        ("4,4", "found `4,4`; only white space"),
        ("4;4", "found `4;4`; only white space"),
        ("004 04", "found `004 04`; the values are right"),
        ("+4 4", "found `+4 4`; the values are right"),
        ("\"4\" \"4\"", "found `\"4\" \"4\"`"),
        ("4 4 # or 0 8", "extra output after the last answer: `#`"),
        ("# debug\n4 4", "found `# debug`"),
        ("4\u{a0}4", "found `4\\u{a0}4`"),
        ("4 \u{feff}4", "found `4 \\u{feff}4`"),
    ] {
        let workdir = Workdir::with(&[("t/1.in", "2 0\n"), ("s/1.out", output), ("right", "4 4")]);
        check("2 0\n", output, "").exits(1).says(shown);
        workdir.run("grade t --outputs s").exits(1).says(shown);
        workdir.run("grade t --run 'cat s/1.out'").exits(1).says(shown);
        workdir.run("checker --protocol testlib t/1.in s/1.out right").exits(1).says(shown);
    }
}

#[test]
fn a_hint_is_given_only_where_it_is_true() {
    let long = format!("{} 4\n4 4\n4 4", "7".repeat(100));
    for (input, answer, message) in [
        ("2 0", "(4, 4)", "expected `4 4`, found `(4, 4)`"),
        (
            "2 0",
            "4 +4",
            "expected `4 4`, found `4 +4`; the values are right, but judges take no sign or leading zero",
        ),
        ("2 0", "4 4_", "expected `4 4`, found `4 4_`"),
        ("2 0", "5", "expected `4 4`, found `5`"),
        ("2 0", "5,3", "expected `4 4`, found `5,3`"),
        ("2 0", "5 3", "expected `4 4`, found `5 3`"),
        (
            "35 2\n1 1\n1 1",
            "64424509440 4294967296",
            "expected `68719476736 0`, found `64424509440 4294967296`",
        ),
        ("2 0\n2 0\n2 0", &long, "expected `4 4`, found `77777777777777777777777777777777…`"),
    ] {
        assert_eq!(check(input, answer, "--format jsonl").fields("test", &["message"]), [message]);
    }
}

#[test]
fn a_long_count_is_shown_where_it_differs() {
    let mut answer = answers_to(&openings(5_000, 1), Direct).into_bytes();
    answer[700] ^= 1;
    let ran = check("5000 0", &answer, "--format jsonl");
    let record = &ran.exits(1).records()[0];
    assert!(record["found"].as_str().unwrap().contains(str::from_utf8(&answer[690..710]).unwrap()));
    assert_eq!(record["evidence"], "a best move for Alice is `1 2`");
}

#[test]
fn a_wrong_answer_comes_with_the_move_that_proves_it() {
    let workdir = Workdir::with(&[
        ("t/1.in", "2 0\n"),
        ("t/1.ans", "0 8\n"),
        ("t/2.in", "2\n1\n1 1\n2\n1 1\n0 2\n"),
        ("t/2.ans", "NO\nNO\n"),
        ("t/3.in", "1\n1\n1 1\n"),
        ("t/3.ans", "YES\n"),
    ]);
    for method in ["direct", "search"] {
        let ran = workdir.run_both(&format!("check t --format jsonl --method {method}"));
        assert_eq!(
            ran.exits(1).fields(
                "test",
                &["test", "verdict", "file", "line", "expected", "found", "evidence"]
            ),
            [
                "t/1.in wrong t/1.ans 1 4 4 0 8 a best move for Alice is `1 2`: Alice then wins 4 plans and Bob 4",
                "t/2.in wrong t/2.ans 2 YES NO the first player has a winning move: in pair 2, take 2 from the second pile, leaving 1 0",
                "t/3.in wrong t/3.ans 1 NO YES the Grundy values xor to 0, so every move of the first player loses",
            ]
        );
    }
}

#[test]
fn the_highest_exit_status_wins() {
    let workdir = Workdir::with(&[
        ("1.in", "2 0"),
        ("1.ans", "0 8"),
        ("2.in", "0 0"),
        ("2.ans", ""),
        ("3.in", "1 0"),
        ("3.ans", "4 0"),
    ]);
    workdir
        .run_both("check . -v")
        .exits(2)
        .says("ok: ./3.in")
        .says("3 tests: 1 ok, 1 wrong, 1 invalid");
}

#[test]
#[ignore = "reads thousands of files"]
fn a_closed_pipe_leaves_the_status_that_was_earned() {
    let workdir = Workdir::with(&[("bad", &format!("0 0\n{}", "9 0\n".repeat(100_000)))]);
    for test in 0..3_000 {
        workdir.write(&format!("t/{test}.in"), "2 0");
        workdir.write(&format!("t/{test}.ans"), "0 8");
    }
    for (command, status) in [
        ("check t", 1),
        ("grade t --game double-move --outputs t -v", 1),
        ("solve bad", 2),
        ("analyze bad", 2),
    ] {
        workdir.shell(&format!("{{ perfectplay {command}; echo $? > status; }} | head -n 1"));
        assert_eq!(workdir.read("status"), format!("{status}\n"), "{command}");
    }
}

#[test]
fn strict_enforces_the_contests_limits_and_format() {
    let long_game = format!("1\n10001\n{}", "0 0\n".repeat(10_001));
    let many_games = format!("101\n{}", "1\n0 0\n".repeat(101));
    for (input, answer, status, said) in [
        (
            "36 0\n",
            &answers_to(&openings(36, 1), Direct)[..],
            2,
            "1.in:1:1: n is 36, but the contest allows 1 to 35",
        ),
        ("2 0\n2 0\n", "4 4\n4 4\n", 2, "1.in:2:1: the contest allows one position"),
        ("1\n1\n501 0\n", "YES\n", 2, "a pile is 501"),
        (&long_game, "NO\n", 2, "N is 10001"),
        (&many_games, &"NO\n".repeat(101), 2, "T is 101"),
        ("2 0\r\n", "4 4\n", 2, "1.in:1:4: not the contest's exact format: a carriage return"),
        ("2 0", "4 4\n", 2, "no final newline"),
        ("2 0\n\n", "4 4\n", 2, "1.in:2:1: not the contest's exact format: a blank line"),
        ("02 0\n", "4 4\n", 2, "a leading zero"),
        ("\u{feff}2 0\n", "4 4\n", 2, "a byte-order mark"),
        (
            "2 0\n",
            "4 4 \n",
            1,
            "1.ans:1:4: not the contest's exact format: a space where the line should end",
        ),
        ("1\n1\n2 0\n", "Yes\n", 1, "a lower-case letter"),
    ] {
        check(input, answer, "").exits(0);
        check(input, answer, "--strict").exits(status).says(said);
    }
}

#[test]
fn strict_warns_of_weak_spots() {
    let workdir = Workdir::with(&[
        ("1.in", "5 2\n1 1\n1 1\n"),
        ("1.ans", "64 0\n"),
        ("2.in", "5 2\n1 1\n1 1\n"),
        ("2.ans", "64 0\n"),
    ]);
    let ran = workdir.run_both("check . --strict");
    assert_eq!(
        ran.is(0, "2 tests: 2 ok\n")
            .err
            .lines()
            .map(|line| line.strip_prefix("warning: ").unwrap())
            .collect::<Vec<_>>(),
        [
            "./2.in is a duplicate of ./1.in",
            "double-move: all answers are equal: `64 0`",
            "double-move: subtask 1 (n<=4) is untested",
            "double-move: subtask 4 (k=0) is untested",
            "double-move: the bound k = 0 is never reached",
            "double-move: the bound k = n+1 is never reached",
            "double-move: the bound n = 1 is never reached",
            "double-move: the bound n = 35 is never reached",
        ]
    );
}

#[test]
fn a_test_in_the_folder_of_a_subtask_that_it_does_not_fit_is_warned_of() {
    let workdir = Workdir::with(&[
        ("p/data/secret/group1/1.in", "12 2\n1 1\n1 1\n"),
        ("p/data/secret/group1/1.ans", "8192 0\n"),
        ("p/data/secret/group3/2.in", "12 2\n2 2\n2 2\n"),
        ("p/data/secret/group3/2.ans", "8192 0\n"),
    ]);
    let ran = workdir.run("check p --strict");
    ran.exits(0).says("group1/1.in is in group1, but does not fit subtask 1 (n<=4)");
    assert!(!ran.err.contains("group3"));
}

#[test]
#[ignore = "solves 200 long tests"]
fn many_tests_and_long_ones_need_few_descriptors() {
    let (workdir, positions) = (Workdir::with(&[]), small_prefixes(7, 30_000));
    let (short, long) = (&positions[..600], [text_of(&positions), answers_to(&positions, Direct)]);
    let short = [text_of(short), answers_to(short, Direct)];
    for test in 0..200 {
        let [input, answer] = if test % 100 == 50 { &long } else { &short };
        workdir.write(&format!("t/{test}.in"), input);
        workdir.write(&format!("t/{test}.ans"), answer);
    }
    workdir.shell("ulimit -n 64; perfectplay check t").is(0, "200 tests: 200 ok\n");
    // This one is in every subtask.
    workdir.write("t/opening.in", "2 0");
    workdir.write("t/opening.ans", "4 4");
    workdir.shell("ulimit -n 64; perfectplay grade t --outputs t -j 4").exits(0);
}
