//! Runs the frozen rules files of format version 1.

use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::workdir::{Workdir, repository};

fn frozen(name: &str) -> PathBuf {
    repository().join("compatibility/rules").join(name)
}

#[test]
fn each_frozen_rules_file_gives_its_recorded_answers() {
    let (workdir, mut inputs) = (Workdir::with(&[]), 0);
    for entry in WalkDir::new(frozen("")) {
        let input = entry.unwrap().into_path();
        if input.extension().is_none_or(|extension| extension != "in") {
            continue;
        }
        let rules = input.parent().unwrap().with_extension("py");
        let answers = fs::read_to_string(input.with_extension("ans")).unwrap();
        for method in ["direct", "search"] {
            let solve = format!("solve --game {rules:?} {input:?} --method {method}");
            workdir.run(&solve).is(0, &answers);
        }
        inputs += 1;
    }
    assert_eq!(inputs, 9);
}

#[test]
fn a_frozen_rules_file_keeps_its_layout_and_its_subtasks() {
    let (rules, tests) = (frozen("normal.py"), frozen("normal"));
    let first = fs::read_to_string(tests.join("1.ans")).unwrap();
    let workdir = Workdir::with(&[("half/1.out", &first), ("half/2.out", "wrong")]);
    workdir.run(&format!("check --strict --game {rules:?} {tests:?}")).exits(0).says("2 ok");
    let ran =
        workdir.run(&format!("grade --game {rules:?} {tests:?} --outputs half --format jsonl"));
    assert_eq!(ran.exits(1).fields("summary", &["score"]), ["30"]);
}
