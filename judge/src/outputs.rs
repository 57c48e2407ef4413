//! Matches the files of a submission to tests, by name.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::files::Entry;
use crate::layout::{bare_name, split_name};
use crate::{File, Finding, Test, Verdict};

/// How many folders, counted from the innermost, an output's path shares with a test's.
fn closeness(test: &Test, output: &Entry) -> usize {
    let is_layout = |folder: &&String| ["out", "output"].contains(&folder.as_str());
    let folders = output.folders.iter().rev().skip_while(is_layout);
    test.folders.iter().rev().zip(folders).take_while(|(ours, theirs)| ours == theirs).count()
}

fn is_input(entry: &Entry) -> bool {
    match entry.folders.last().map(String::as_str) {
        Some("in" | "input") => true,
        Some("out") => false,
        _ => split_name(&entry.name).1 == "in",
    }
}

/// How surely a name is a contestant's output, and not a copy of the jury's answer or input.
fn likelihood(name: &str) -> u8 {
    match split_name(name).1.as_str() {
        "out" => 4,
        "" => 0,
        "ans" | "a" => 1,
        _ => 2 + u8::from(name.starts_with("output")),
    }
}

/// A file that may be a test's output.
#[derive(Clone)]
struct Candidate<'a> {
    rank: (u8, usize),
    file: &'a File,
    /// It fits another test just as well.
    is_contested: bool,
}

/// Each test's output. Where tests share a name, the folders around an output decide whose it is.
pub(crate) fn match_outputs(tests: &[Test], entries: &[Entry]) -> Vec<Result<File, Finding>> {
    let mut by_name = HashMap::<&str, Vec<usize>>::new();
    for (index, test) in tests.iter().enumerate() {
        by_name.entry(&test.bare_name).or_default().push(index);
    }
    let mut candidates = vec![Vec::new(); tests.len()];
    for output in entries.iter().filter(|entry| !is_input(entry)) {
        let Some(mut owners) = by_name.get(bare_name(&output.name).as_str()).cloned() else {
            continue;
        };
        let closest =
            owners.iter().map(|&index| closeness(&tests[index], output)).max().unwrap_or(0);
        owners.retain(|&index| closeness(&tests[index], output) == closest);
        let first = &tests[owners[0]].input;
        let is_contested = owners[1..].iter().any(|&index| !tests[index].input.is_same_as(first));
        let rank = (likelihood(&output.name), closest);
        for index in owners {
            candidates[index].push(Candidate { rank, file: &output.file, is_contested });
        }
    }
    tests.iter().zip(candidates).map(|(test, candidates)| choose(test, candidates)).collect()
}

/// A guess could grade the wrong file, so a tie is reported instead.
fn choose(test: &Test, mut candidates: Vec<Candidate>) -> Result<File, Finding> {
    candidates.sort_by_key(|candidate| (candidate.is_contested, Reverse(candidate.rank)));
    let cause = match &candidates[..] {
        [] if test.bare_name.starts_with("output") => {
            format!("no output named {}.txt", test.bare_name)
        }
        [] => format!("no output named {}.out", test.bare_name),
        [best, ..] if best.is_contested => format!(
            "several tests have the name of {}; put each output in a folder named like its test's",
            best.file.name()
        ),
        [best, next, ..]
            if !next.is_contested && best.rank == next.rank && !best.file.is_same_as(next.file) =>
        {
            format!(
                "both {} and {} fit this test; give one folder for each submission",
                best.file.name(),
                next.file.name()
            )
        }
        [best, ..] => return Ok(best.file.clone()),
    };
    Err(Finding::new(Verdict::Missing, cause))
}
