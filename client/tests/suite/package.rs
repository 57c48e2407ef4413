//! `package` writes a problem that `grade` reads back, or refuses and writes nothing. It runs Python, which
//! the quick tests must not need.

use std::fs;

use crate::sources::SHELL;
use crate::workdir::{Ran, Workdir};

const FORMATS: [&str; 3] = ["kattis", "kattis-legacy", "cms"];

/// A move takes one stone or two.
const RULES: &str = "from perfectplay import *
def moves(heap):
    yield from range(max(0, heap - 2), heap)
def cases():
    yield readln(0, 200_000)
";
const SUBTASKS: &str =
    r#"SUBTASKS = [("n <= 9 & {50%}", 30, lambda heap: heap <= 9), ("all", 70, None)]"#;
const RIGHT: &str = "read n; [ $((n % 3)) = 0 ] && echo Second || echo First\n";

/// The tests 1, 3, 4 and 30, with no answer files. `more` is added to the rules.
fn problem(more: &str) -> Workdir {
    Workdir::with(&[
        ("rules.py", &format!("{RULES}{more}\n")),
        ("l.toml", SHELL),
        ("right.sh", RIGHT),
        ("tests/sample/1.in", "1\n"),
        ("tests/secret/2.in", " 30\r\n\r\n"),
        ("tests/secret/3-small.in", "3\n"),
        ("tests/secret/4.in", "4\n"),
        ("tests/secret/5.in", "4 \n"),
    ])
}

fn package(workdir: &Workdir, format: &str, flags: &str) -> Ran {
    workdir.run(&format!(
        "package --game rules.py tests --languages l.toml --format {format} -o p {flags}"
    ))
}

/// The scores that `grade` gives these programs on the package.
fn scores(workdir: &Workdir, programs: &str) -> Vec<String> {
    let ran = workdir.run(&format!("grade p {programs} --languages l.toml --format jsonl"));
    assert!(
        ran.status < 2 && ran.err.is_empty() && ran.fields("warning", &["message"]).is_empty(),
        "{ran:?}"
    );
    ran.fields("summary", &["score"])
}

fn files(workdir: &Workdir, folder: &str) -> String {
    workdir
        .shell(&format!("cd {folder} && find . ! -type d | LC_ALL=C sort | cut -c 3- | xargs"))
        .out
}

#[track_caller]
fn assert_refused(workdir: &Workdir, format: &str, flags: &str, status: i32, cause: &str) {
    package(workdir, format, flags).exits(status).says(cause);
    assert!(!workdir.path("p").exists());
}

#[test]
#[ignore = "needs Python"]
fn grade_reads_each_format_back_with_the_same_scores() {
    for format in FORMATS {
        let workdir = problem(SUBTASKS);
        workdir.write("bad/small.sh", RIGHT.replace("read n;", "read n; [ $n -gt 9 ] && n=1;"));
        workdir.write("bad/crash.sh", "exit 1\n");
        workdir.write("bad/first.sh", "echo First\n");
        let ran = package(&workdir, format, "--solution right.sh --wrong bad");
        let folder = if format == "kattis" { "wrong_answer" } else { "partially_accepted" };
        ran.exits(0).says("p is written, with 4 tests and a time limit of 1 s");
        ran.says("accepted/right.sh scores 100 of 100")
            .says(&format!("{folder}/small.sh scores 30"));
        ran.says("run_time_error/crash.sh scores 0").says("wrong_answer/first.sh scores 0");
        assert_eq!(ran.err.contains("BAPCtools refuses"), format == "kattis");
        for game in ["", "--game rules.py"] {
            let programs = format!("right.sh bad/small.sh bad/first.sh {game}");
            assert_eq!(scores(&workdir, &programs), ["100", "30", "0"], "{format}");
        }
        if format != "cms" {
            workdir.run("grade p --languages l.toml").exits(0).says("As declared: 4 of 4 programs");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn a_group_requires_the_earlier_ones_that_it_contains_or_else_links_to_their_tests() {
    let workdir = problem(SUBTASKS);
    package(&workdir, "kattis", "").exits(0).says("there is no --solution");
    assert_eq!(files(&workdir, "p/data/secret/group2"), "04-test.ans 04-test.in test_group.yaml\n");
    assert!(
        workdir
            .read("p/data/secret/group2/test_group.yaml")
            .contains("require_pass: [secret/group1]")
    );
    assert_eq!(workdir.read("p/data/secret/group2/04-test.in"), "30\n");

    package(&workdir, "kattis-legacy", "").exits(0);
    assert_eq!(workdir.read("p/data/secret/group2/02-small.ans"), "Second\n");
    assert!(
        !files(&workdir, "p").contains("test_group.yaml") && !workdir.path("p/statement").exists()
    );
}

#[test]
#[ignore = "needs Python"]
fn the_skeleton_has_the_bounds_and_the_subtasks() {
    let workdir = problem(SUBTASKS);
    package(&workdir, "kattis", "").exits(0).says("complete p/statement/problem.en.tex");
    let text = workdir.read("p/statement/problem.en.tex");
    assert!(
        text.contains(r"\texttt{readln(0, 200\_000)}: each value is from $0$ to $2 \cdot 10^{5}$"),
        "{text}"
    );
    assert!(text.contains(r"Group 1 (30 points): n \textless{}= 9 \& \{50\%\}"), "{text}");
}

#[test]
#[ignore = "needs Python"]
fn a_statement_is_copied_if_the_format_takes_its_kind() {
    let workdir = problem("");
    let pdf = b"%PDF-1.4\n\xff\xfe\0\x80\r\n";
    workdir.write("s.pdf", pdf);
    workdir.write("s.tex", "\\problemname{One: \"two\"}\n");
    assert_refused(&workdir, "cms", "--statement s.tex", 2, "this format takes a .pdf file");
    package(&workdir, "cms", "--statement s.pdf").exits(0);
    assert_eq!(fs::read(workdir.path("p/statement/statement.pdf")).unwrap(), pdf);
    package(&workdir, "kattis", "--statement s.tex").exits(0);
    assert_eq!(files(&workdir, "p/statement"), "problem.en.tex\n");
    assert!(workdir.read("p/problem.yaml").contains(r#"name: "One: \"two\"""#));
}

#[test]
#[ignore = "needs Python"]
fn the_input_validator_needs_only_python_whatever_the_rules_quote() {
    let workdir = problem("QUOTES = '''\\'é''' + \"'''''\\\\\"\nassert len(QUOTES) == 8\n# '");
    package(&workdir, "kattis", "").exits(0);
    for (input, status) in [("7\\n", 42), ("7 \\n", 43), ("07\\n", 43), ("200001\\n", 43)] {
        workdir
            .shell(&format!("printf '{input}' | p/input_validators/rules/validator.py"))
            .exits(status);
    }
}

#[test]
#[ignore = "needs Python"]
fn bad_tests_and_programs_are_refused() {
    let workdir = problem("");
    workdir.write("first.sh", "echo First\n");
    workdir.write("lower.sh", RIGHT.to_lowercase());
    workdir.write("flood.sh", "yes\n");
    workdir.write("parts/main.c", "#include \"lib.c\"\nint main(void) { return 0; }\n");
    workdir.write("parts/lib.c", "int one = 1;\n");
    workdir.write("typo.c", "int main( {\n");
    for (format, flags, status, cause) in [
        (
            "kattis",
            "--solution first.sh",
            1,
            "the solution `first` fails\nwrong on tests/secret/2.in",
        ),
        ("kattis", "--wrong right.sh", 1, "the wrong program `right` gets full marks"),
        ("kattis-legacy", "--wrong flood.sh --run-output-limit 1MiB", 1, "has no folder for that"),
        ("kattis", "--wrong typo.c", 2, "typo cannot be run"),
        ("kattis", "--solution parts", 2, "also has the file lib.c"),
        ("kattis", "--files in,out", 2, "programs use the standard streams"),
        (
            "cms",
            "--solution lower.sh",
            1,
            "`lower` scores 100 by the rules, but 0 by the package; CMS minds letter case",
        ),
    ] {
        assert_refused(&workdir, format, flags, status, cause);
    }
    workdir.run("package --game rules.py tests --format kattis -o My-Game").exits(2).says("a to z");
    workdir
        .run("package --game pile-pairs tests --format cms -o p")
        .exits(2)
        .says("examples/games/");
    let without_python = "PATH=$(dirname $(command -v perfectplay)) perfectplay package --game rules.py tests --format kattis -o p";
    workdir.shell(without_python).exits(2).says("validators are Python scripts").says("python3");

    workdir.write("tests/secret/4.ans", "Second\n");
    assert_refused(&workdir, "cms", "", 1, "tests/secret/4.ans:1:1: case 1: expected `First`");
    workdir.write("tests/secret/4.in", "-4\n");
    assert_refused(&workdir, "cms", "", 2, "tests/secret/4.in:1:1");
    let untested = problem(r#"SUBTASKS = [("huge", 1, lambda heap: heap > 99), ("all", 1, None)]"#);
    assert_refused(&untested, "cms", "", 2, "the subtask huge has no test");
}

#[test]
#[ignore = "needs Python"]
fn a_second_run_replaces_our_files_and_keeps_the_users() {
    let workdir = problem("");
    workdir.write("first.sh", "echo First\n");
    package(&workdir, "kattis", "--solution right.sh").exits(0);
    workdir.shell("mv p once").exits(0);
    package(&workdir, "kattis", "--solution right.sh --wrong first.sh").exits(0);
    package(&workdir, "kattis", "--solution right.sh").exits(0);
    workdir.shell("diff -r once p").is(0, "");

    let settings = workdir.read("p/problem.yaml") + "license: cc0\n";
    let own =
        [("problem.yaml", &settings[..]), ("statement/problem.en.tex", "Mine"), ("notes", "Mine")];
    own.iter().for_each(|(name, text)| workdir.write(&format!("p/{name}"), text));
    fs::remove_file(workdir.path("tests/secret/2.in")).unwrap();
    workdir.write("rules.py", format!("{RULES}# The uuid stays.\n"));
    package(&workdir, "kattis", "--solution right.sh").exits(0);
    own.iter().for_each(|(name, text)| assert_eq!(workdir.read(&format!("p/{name}")), *text));
    assert_eq!(
        files(&workdir, "p/data/secret"),
        "02-small.ans 02-small.in 03-test.ans 03-test.in\n"
    );

    package(&workdir, "kattis", "--solution right.sh --run-time-limit 4").exits(0);
    let settings = workdir.read("p/problem.yaml");
    assert!(
        settings.contains("time_limit: 4") && settings.ends_with("license: cc0\n"),
        "{settings}"
    );

    workdir.write("p/problem.yaml", settings.replace("memory: 512", "memory: 1"));
    workdir.write("p/submissions/wrong_answer/first.sh", "Mine");
    workdir.write("p/submissions/accepted/right.sh", "Mine");
    workdir.shell("cp -R p before").exits(0);
    for (flags, cause) in [
        ("--run-time-limit 3", "p/problem.yaml: this file has been edited, and would be replaced"),
        ("--run-time-limit 4", "right.sh: this file has been edited, and would be removed"),
    ] {
        package(&workdir, "kattis", flags).exits(2).says(cause);
    }
    workdir.shell("diff -r before p && rm p/submissions/accepted/right.sh").is(0, "");
    package(&workdir, "kattis", "--solution right.sh --wrong first.sh --run-time-limit 4")
        .exits(2)
        .says("first.sh: this file is not from `package`");
}

#[test]
#[ignore = "needs Python"]
fn a_statement_or_a_program_that_the_user_has_put_into_the_package_is_never_lost() {
    let (workdir, statement) = (problem(""), "p/problem_statement/problem.en.tex");
    package(&workdir, "kattis-legacy", "").exits(0);
    workdir.write(statement, "\\problemname{Mine}\n");
    workdir.write("p/problem_statement/problem.de.tex", "\\problemname{Meins}\n");
    workdir.write("p/submissions/accepted/mine.sh", RIGHT);
    let flags = format!("--statement {statement} --solution p/submissions/accepted/mine.sh");
    for flags in [&flags[..], "--solution right.sh"] {
        package(&workdir, "kattis-legacy", flags).exits(0);
        assert_eq!(workdir.read(statement), "\\problemname{Mine}\n");
        assert_eq!(workdir.read("p/submissions/accepted/mine.sh"), RIGHT);
        assert!(workdir.read("p/problem.yaml").starts_with("name: \"Mine\""));
    }
    package(&workdir, "kattis", "")
        .exits(2)
        .says("problem.en.tex: this format has its statement in");
    workdir.write(statement, "%\\problemname{Old}\n\\problemname{New}\n");
    workdir.write("p/problem_statement/problem.en.pdf", "%PDF");
    package(&workdir, "kattis-legacy", "").exits(0);
    assert!(workdir.read("p/problem.yaml").starts_with("name: \"New\""));
    workdir.write("p/data/secret/old.in", "6\n");
    package(&workdir, "kattis-legacy", "").exits(2).says("old.in: this test is not from `package`");
}

#[test]
#[ignore = "needs Python"]
fn a_given_statement_brings_its_pictures_and_stays_until_another_is_given() {
    let workdir = problem("");
    workdir.write("s/s.tex", "\\includegraphics[width=2cm]{heap} \\includegraphics{more/a.jpg}");
    for picture in ["heap.png", "more/a.jpg", "unused.png"] {
        workdir.write(&format!("s/{picture}"), picture);
    }
    for flags in ["--statement s/s.tex", ""] {
        package(&workdir, "kattis", flags).exits(0);
        assert_eq!(files(&workdir, "p/statement"), "heap.png more/a.jpg problem.en.tex\n");
        assert_eq!(workdir.read("p/statement/problem.en.tex"), workdir.read("s/s.tex"));
    }
    workdir.write("s/s.md", "![A heap](heap.png \"Title\")");
    package(&workdir, "kattis", "--statement s/s.md").exits(0);
    assert_eq!(files(&workdir, "p/statement"), "heap.png more/a.jpg problem.en.md\n");
    fs::remove_dir_all(workdir.path("p")).unwrap();
    workdir.write("s/s.md", "![A heap][one] ![b](more/a.jpg 'Title')\n\n[one]: heap.png\n");
    package(&workdir, "kattis", "--statement s/s.md").exits(0);
    assert_eq!(files(&workdir, "p/statement"), "heap.png more/a.jpg problem.en.md\n");
    fs::remove_dir_all(workdir.path("p")).unwrap();
    workdir.write("s/s.tex", "\\graphicspath{{more/}} \\includegraphics{a}");
    package(&workdir, "kattis", "--statement s/s.tex").exits(0);
    assert_eq!(files(&workdir, "p/statement"), "more/a.jpg problem.en.tex\n");
    workdir.write("p/statement/problem.en.tex", "Mine");
    package(&workdir, "kattis", "--statement s/s.md")
        .exits(2)
        .says("judges may show this statement");
    workdir.write("s/more/s.tex", "\\includegraphics{../heap}");
    package(&workdir, "kattis", "--statement s/more/s.tex")
        .exits(2)
        .says("../heap.png must lie in");
}

#[test]
#[ignore = "needs Python"]
fn a_language_gets_no_more_time_than_the_package_can_give_it() {
    let workdir = problem("");
    let slow = "#include <stdio.h>\n#include <time.h>\nint main() { int n; scanf(\"%d\", &n);\n\
        while (n > 9 && clock() < CLOCKS_PER_SEC / 10 * 6);\nputs(n % 3 ? \"First\" : \"Second\"); }\n";
    workdir.write("slow.c", slow);
    workdir.write("l.toml", "[c]\ntime_factor = 4\n");
    package(&workdir, "cms", "--solution slow.c").exits(0).says("a time limit of 2 s");
    package(&workdir, "cms", "--solution slow.c --run-time-limit 500ms")
        .exits(1)
        .says("time-limit");
    let right = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); puts(n % 3 ? \"First\" : \"Second\"); }";
    workdir.write("right.c", right);
    let ran = package(&workdir, "cms", "--solution right.c --wrong slow.c --run-time-limit 300ms");
    ran.exits(0).says("time_limit_exceeded/slow.c");
}

#[test]
#[ignore = "needs Python"]
fn tests_beyond_the_solver_stay_known() {
    let workdir = problem("");
    workdir.write("rules.py", RULES.replace("200_000", "10**15"));
    workdir.write("tests/secret/6.in", "1000000000000000\n");
    workdir.write("tests/secret/6.ans", "First\n");
    let digest = |name: &str| {
        workdir.shell(&format!("python3 -c 'import hashlib; print(hashlib.sha256(open(\"{name}\", \"rb\").read()).hexdigest()[:32], end=\"\")'")).out
    };
    let manifest = serde_json::json!({
        "version": 1, "seed": 1, "rules": digest("rules.py"), "solutions": ["right"], "approx": [], "settings": {},
        "tests": [{"name": "secret/6", "links": [], "answered_by": "solution", "input": digest("tests/secret/6.in"), "answer": digest("tests/secret/6.ans")}],
    });
    workdir.write("tests/perfectplay.json", manifest.to_string());
    for format in FORMATS {
        package(&workdir, format, "--solution right.sh").exits(0);
        workdir
            .run("grade p right.sh --game rules.py --languages l.toml")
            .exits(0)
            .says("1 test is beyond the solver");
    }
}

#[test]
#[ignore = "needs Python"]
fn numbers_are_compared_by_the_judge_unless_some_must_be_exact() {
    let sevenths = |start: &str, factor: &str| {
        format!("awk '{{ printf \"{start} %.9f\\n\", $1 / 7 * {factor} }}'")
    };
    for format in FORMATS {
        for (start, is_solved) in [("about", false), ("10000", true)] {
            let workdir =
                problem(&format!("def answer(heap):\n    return '{start}', Approx(heap / 7, 3)"));
            workdir.write("near.sh", sevenths(start, "1.00099"));
            workdir.write("far.sh", sevenths(start, "1.00101"));
            workdir.write("other.sh", sevenths("10001", "1"));
            let ran = package(&workdir, format, "--solution near.sh --wrong far.sh other.sh");
            assert_eq!(
                ran.exits(0).err.contains("the output validator takes"),
                is_solved,
                "{ran:?}"
            );
        }
    }
}

#[test]
#[ignore = "waits for time limits"]
fn a_slow_program_must_be_slow_by_a_margin() {
    let workdir = problem("");
    let spinning = |milliseconds: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main() {{ int n; scanf(\"%d\", &n);\n\
             while (n > 9 && clock() < CLOCKS_PER_SEC / 1000 * {milliseconds});\n\
             puts(n % 3 ? \"First\" : \"Second\"); }}\n"
        )
    };
    for (name, milliseconds) in [("fair.c", 250), ("near.c", 1_250), ("slow.c", 60_000)] {
        workdir.write(name, spinning(milliseconds));
    }
    assert_refused(
        &workdir,
        "kattis",
        "--solution fair.c --wrong near.c",
        1,
        "`near` is too near the time limit",
    );
    let ran = package(&workdir, "kattis-legacy", "--solution fair.c --wrong slow.c");
    ran.exits(0).says("a time limit of 2 s").says("slow is filed as time_limit_exceeded/slow.c");
}

#[test]
#[ignore = "waits for a validator's time limit"]
fn a_validator_that_is_too_slow_in_python_is_refused() {
    let workdir = problem("def answer(heap):\n    return grundy(heap), Approx(0.5, 3)");
    workdir.write("rules.py", workdir.read("rules.py").replace("max(0, heap - 2), ", ""));
    workdir.write("tests/secret/6.in", "30000\n");
    assert_refused(&workdir, "cms", "", 2, "on tests/secret/6.in, the package's output validator");
}

#[test]
#[ignore = "needs Python"]
fn any_right_move_is_accepted_by_the_package() {
    let takes = "heap - left for left in moves(heap) if wins(heap) != wins(left) or not wins(heap)";
    let checker = "def answer(heap):\n    return heap % 3 or 2\n\
        @checker\ndef take(heap):\n    take = read(1, 2)\n    assert heap % 3 in (0, take)";
    let any_of = format!("def answer(heap):\n    return AnyOf({takes})");
    for (format, rules) in FORMATS.into_iter().zip([checker, &any_of, &any_of]) {
        let workdir = problem(rules);
        workdir.write("right.sh", "read n; echo $((n % 3 ? n % 3 : 1))\n");
        workdir.write("two.sh", "echo 2\n");
        package(&workdir, format, "--solution right.sh").exits(0).says("output validator takes");
        assert_eq!(scores(&workdir, "right.sh two.sh"), ["100", "0"], "{format}");
    }
}

const INTERACTOR: &str = "@interactor
def play(heap):
    say(heap)
    while heap % 3:
        heap -= readln(1, 2)
        assert not wins(heap), 'that move gives up the win'
        say(heap := max(0, heap - 1))
";
const PLAYER: &str = "while read n && [ $((n % 3)) != 0 ]; do echo $((n % 3)); done\n";

#[test]
#[ignore = "needs Python"]
fn an_interactive_package_plays_and_shows_its_samples_as_dialogues() {
    for format in FORMATS {
        let workdir = problem(&format!("{INTERACTOR}{SUBTASKS}"));
        workdir.write("right.sh", PLAYER);
        workdir.write("one.sh", PLAYER.replace("echo $((n % 3))", "echo 1"));
        workdir.write("tests/sample/long.in", "100\n");
        assert_refused(&workdir, format, "", 2, "needs a --solution");
        let ran =
            package(&workdir, format, "--solution right.sh --wrong one.sh --run-time-limit 9");
        ran.exits(0).says("wrong_answer/one.sh scores 0").says("a dialogue takes at most");
        assert_eq!(scores(&workdir, "right.sh one.sh --game rules.py"), ["100", "0"], "{format}");
        if format != "cms" {
            ran.says("the dialogue on the sample tests/sample/long.in is long");
            assert_eq!(workdir.read("p/data/sample/01-test.interaction"), "<1\n>1\n<0\n");
            assert_eq!(workdir.read("p/data/sample/02-long.interaction").lines().count(), 10);
        }
    }
}

#[test]
#[ignore = "waits for a slow interactor"]
fn an_interactor_that_would_cost_programs_their_time_is_refused() {
    let workdir = problem("@interactor\ndef play(heap):\n    say(grundy(heap))\n    read(0, 1)");
    workdir.write("rules.py", workdir.read("rules.py").replace("max(0, heap - 2), ", ""));
    workdir.write("tests/secret/6.in", "9000\n");
    workdir.write("right.sh", "read n; echo 1\n");
    assert_refused(
        &workdir,
        "kattis",
        "--solution right.sh",
        2,
        "by the clock, so a judge may stop it",
    );
}
