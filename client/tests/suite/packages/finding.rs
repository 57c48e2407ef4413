//! Finding a package and its tests, and refusing what we do not implement.

use super::{cms, grade, kattis};
use crate::workdir::zip_of;

#[test]
fn a_package_is_found_from_inside_and_in_a_zip() {
    let files = [
        ("problem.yaml", "type: scoring"),
        (".timelimit", "0.25\n"),
        ("data/secret/g1/testdata.yaml", "accept_score: 40"),
        ("data/secret/g2/testdata.yaml", "accept_score: 60"),
    ];
    let workdir = kattis(&files, &["secret/g1/1", "secret/g2/1"]);
    let listed = workdir.shell("find p -type f").out;
    let contents = Vec::from_iter(listed.lines().map(|name| (name, workdir.read(name))));
    for (zip, cut) in [("wrapped.zip", 0), ("bare.kpp", 2)] {
        workdir.write(
            zip,
            zip_of(&Vec::from_iter(contents.iter().map(|(name, text)| (&name[cut..], &text[..])))),
        );
    }
    for (folder, tests, expected) in [
        (".", "p/", "40"),
        (".", "p/data", "40"),
        (".", "./p/data/secret", "40"),
        (".", "wrapped.zip", "40"),
        (".", "bare.kpp", "40"),
        ("p", ".", "40"),
        ("p", "data", "40"),
        ("p/data/secret", ".", "40"),
        ("p/data/secret/g1", "..", "40"),
        (".", "p/data/secret/g1", "100"),
        (".", "p/data/secret/g2/1.in", "0"),
    ] {
        let ran =
            workdir.shell(&format!("cd {folder}; perfectplay grade {tests} --run 'e=echo 1'"));
        let row = Vec::from_iter(
            ran.says("may take 250ms").out.lines().nth(1).unwrap().split_whitespace(),
        );
        assert_eq!(
            (row[1], ran.err.contains("only some")),
            (expected, expected != "40"),
            "{tests}"
        );
    }
    workdir.shell("mkdir all; cp -R p all/a; cp -R p all/b").exits(0);
    workdir.run("grade all --run cat").is(2, "").says("name one problem at a time");
}

#[test]
fn a_setting_that_we_do_not_implement_gives_no_score_and_is_named() {
    let newer = "problem_format_version: 2025-09\n";
    for (problem, other, said) in [
        ("validation: custom", ("README", ""), "there is no output validator"),
        (
            "validation: custom",
            ("output_validators/v.c", "?"),
            "validator output_validators/v.c cannot be built",
        ),
        ("validation: custom interactive", ("README", ""), "`interactive`"),
        ("type: scoring\nscoring: {objective: min}", ("README", ""), "`objective: min`"),
        (
            "type: scoring",
            ("data/testdata.yaml", "grading: custom"),
            "data/testdata.yaml: a grader",
        ),
        (
            "type: scoring",
            ("data/secret/test_group.yaml", "max_score: 9"),
            "keys of the format 2025-09",
        ),
        ("validator_flag: case_sensitive", ("README", ""), "no key `validator_flag`"),
        ("grading: {accept_score: 50}", ("README", ""), "no key `accept_score`"),
        ("limits: {timelimit: 1}", ("README", ""), "no key `timelimit`"),
        ("type: scoring", ("data/testdata.yaml", "grader_flags: minimum"), "`minimum`"),
        ("type: scoring", ("data/testdata.yaml", "on_reject: contineu"), "`contineu`"),
        (
            "type: scoring",
            ("data/testdata.yaml", "accept_score: 80\nrange: 0 70"),
            "allows 70 points, but its tests are worth 80",
        ),
        ("validator_flags: any_order", ("README", ""), "`any_order`"),
        ("problem_format_version: 2031-01", ("README", ""), "2031-01"),
        ("limits: {memory: [}", ("README", ""), "problem.yaml: "),
        ("", ("include/default/data.txt", ""), "include/"),
        (&format!("{newer}type: multi-pass"), ("README", ""), "`multi-pass`"),
        (&format!("{newer}languages: [c]"), ("README", ""), "`languages`"),
        (
            &format!("{newer}constants: {{eps: 1}}"),
            ("data/secret/test_group.yaml", "output_validator_args: ['{{eps}}']"),
            "`eps`",
        ),
        (newer, ("data/secret/1.yaml", "args: [x]"), "`args`"),
        (newer, ("data/secret/1.files/a.txt", ""), "1.files"),
        (
            newer,
            ("data/secret/test_group.yaml", "static_validation_score: 5"),
            "`static_validation_score`",
        ),
    ] {
        let workdir = kattis(&[("problem.yaml", problem), other], &["secret/1"]);
        grade(&workdir, "cat", "--trust-answers").is(2, "").says(said);
        grade(&workdir, "cat", "--trust-answers --ignore-package").exits(0);
    }
    for (file, text, said) in [
        ("data/secret/testdata.yaml", "accept_score: 40", "`accept_score`"),
        ("data/secret/config.yaml", "subtasks: []", "`subtasks`"),
    ] {
        grade(&kattis(&[(file, text)], &["secret/1"]), "cat", "--trust-answers")
            .is(2, "")
            .says(said);
    }
    let scoring = format!("{newer}type: scoring");
    let workdir = kattis(
        &[("problem.yaml", &scoring), ("data/secret/g/test_group.yaml", "max_score: 120")],
        &["secret/g/1"],
    );
    grade(&workdir, "cat", "").is(2, "").says("allows 100 points");
    for (more, said) in [("", "CMS needs all of"), ("n_input: 1", "more than its 1 tests")] {
        let task = format!("score_type: GroupMin\nscore_type_parameters: [[100, 2]]\n{more}");
        grade(&cms(&[("task.yaml", &task)], 1), "cat", "").is(2, "").says(said);
    }
    for file in ["sol/stub.cpp", "sol/grader.cpp"] {
        let files = [("task.yaml", ""), ("check/manager", ""), (file, "")];
        grade(&cms(&files, 1), "cat", "").is(2, "").says(file);
    }
}

#[test]
fn a_test_that_is_linked_into_several_groups_is_run_once() {
    let workdir = kattis(&[("problem.yaml", "")], &["secret/g1/1"]);
    workdir.link("p/data/secret/g2", "g1");
    workdir.link("p/data/secret/g3/1.in", "../g1/1.in");
    workdir.link("p/data/secret/g3/1.ans", "../g1/1.ans");
    let ran =
        workdir.run("grade p --run 'sh -c \"echo >> log; cat\"' --no-sandbox -j 1 --format jsonl");
    assert_eq!(
        (ran.fields("summary", &["passed"]), workdir.read("log")),
        (vec!["3".to_owned()], "\n".to_owned())
    );
}
