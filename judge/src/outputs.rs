//! Matches the files of a submission to tests, by name.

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

/// Each test's output. Where tests share a name, the folders around an output decide whose it is.
pub(crate) fn match_outputs(tests: &[Test], entries: &[Entry]) -> Vec<Result<File, Finding>> {
    let mut by_name = HashMap::<&str, Vec<usize>>::new();
    for (index, test) in tests.iter().enumerate() {
        by_name.entry(&test.bare_name).or_default().push(index);
    }
    let mut best: Vec<Option<(_, &Entry)>> = vec![None; tests.len()];
    let mut ambiguous: Vec<Option<&Entry>> = vec![None; tests.len()];
    for output in entries.iter().filter(|entry| !is_input(entry)) {
        let Some(namesakes) = by_name.get(bare_name(&output.name).as_str()) else { continue };
        let closest = namesakes.iter().map(|&index| closeness(&tests[index], output)).max();
        let owners: Vec<usize> = namesakes
            .iter()
            .copied()
            .filter(|&index| Some(closeness(&tests[index], output)) == closest)
            .collect();
        let is_one_test = owners.iter().all(|&index| {
            index == owners[0] || tests[index].input.is_same_as(&tests[owners[0]].input)
        });
        let extension = split_name(&output.name).1;
        let rank =
            (closest, extension == "out", output.name.starts_with("output"), !extension.is_empty());
        for index in owners {
            if !is_one_test {
                ambiguous[index] = Some(output);
            } else if best[index].is_none_or(|(known, _)| known < rank) {
                best[index] = Some((rank, output));
            }
        }
    }
    let choose = |((test, best), ambiguous): ((&Test, Option<(_, &Entry)>), Option<&Entry>)| match (
        best, ambiguous,
    ) {
        (Some((_, output)), _) => Ok(output.file.clone()),
        (None, Some(output)) => {
            let cause =
                "several tests have this name; put each output in a folder named like its test's";
            Err(Finding::new(Verdict::Missing, cause).in_file(output.file.name()))
        }
        (None, None) => {
            Err(Finding::new(Verdict::Missing, format!("no output named {}.out", test.bare_name)))
        }
    };
    tests.iter().zip(best).zip(ambiguous).map(choose).collect()
}
