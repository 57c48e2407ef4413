//! Ten classic games, each with a right program and five plausible mistakes that can be switched on.
//! A model wrote them without seeing the generator.

use std::fs;
use std::path::{Path, PathBuf};

use crate::process::{binary, command};

pub const GAMES: [&str; 10] = [
    "nim",
    "misere_nim",
    "wythoff",
    "euclid",
    "fibonacci_nim",
    "dawson",
    "kayles",
    "staircase_nim",
    "coin_row",
    "hackenbush",
];
pub const BUGS: u32 = 5;

pub fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("classics").join(name)
}

/// Builds each program of `game` in `folder`, under the number of its bug. Bug 0 is none.
pub fn build(game: &str, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for bug in 0..=BUGS {
        let mut gcc = command("gcc");
        gcc.args(["-O1", "-w", &format!("-DBUG={bug}"), "-o"]).arg(folder.join(bug.to_string()));
        assert!(gcc.arg(file(&format!("{game}.c"))).arg("-lm").status().unwrap().success());
    }
}

/// The bugs whose programs in `folder` get full marks on `tests`.
pub fn survivors(folder: &Path, tests: &Path) -> Vec<u32> {
    let mut grade = command(binary());
    grade.args(["grade", "--trust-answers", "--fail-fast", "--format", "jsonl"]).arg(tests);
    for bug in 0..=BUGS {
        grade.arg("--run").arg(format!("{bug}={}", folder.join(bug.to_string()).display()));
    }
    let records = String::from_utf8(grade.output().unwrap().stdout).unwrap();
    let records = records.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    let full = records.filter(|record| record["type"] == "summary" && record["score"] == 100);
    let mut bugs =
        Vec::from_iter(full.map(|record| record["submission"].as_str().unwrap().parse().unwrap()));
    bugs.sort_unstable();
    bugs
}
