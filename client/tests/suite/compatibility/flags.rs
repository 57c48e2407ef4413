use std::collections::{BTreeMap, BTreeSet};

use super::baseline;
use crate::workdir::Workdir;

/// A command's flags, each with its environment variable if it has one.
fn offered(workdir: &Workdir, command: &str) -> BTreeMap<String, Option<String>> {
    let help = workdir.run(&format!("{command} --help")).out;
    let mut entries = Vec::<Vec<&str>>::new();
    for line in help.lines() {
        let words = line.split_whitespace();
        // Descriptions are indented further than flags, and may start with a flag's name too.
        if line.starts_with("  -") || line.starts_with("      --") {
            entries.push(words.collect());
        } else if let Some(entry) = entries.last_mut() {
            entry.extend(words);
        }
    }
    let mut flags = BTreeMap::new();
    for entry in entries {
        let variable = entry.iter().skip_while(|word| **word != "[env:").nth(1);
        let variable = variable.map(|word| word.split('=').next().unwrap().to_owned());
        for flag in entry.iter().take(2).filter(|word| word.starts_with('-')) {
            flags.insert(flag.trim_end_matches(',').to_owned(), variable.clone());
        }
    }
    flags
}

/// One line of the baseline.
struct Recorded<'a> {
    commands: Vec<&'a str>,
    flags: Vec<&'a str>,
    values: Vec<&'a str>,
    variable: Option<&'a str>,
}

fn recorded(text: &str) -> Vec<Recorded<'_>> {
    let lines = text.lines().filter(|line| !line.is_empty());
    let parsed = lines.map(|line| {
        let mut columns = line.split('|').map(|column| column.split_whitespace());
        let mut next = || columns.next().map(Vec::from_iter).unwrap_or_default();
        Recorded { commands: next(), flags: next(), values: next(), variable: next().pop() }
    });
    parsed.collect()
}

#[test]
fn every_released_flag_takes_its_values_and_has_its_variable() {
    let workdir = Workdir::with(&[]);
    for line in recorded(&baseline("flags.txt")) {
        for command in line.commands {
            let offered = offered(&workdir, command);
            for &flag in &line.flags {
                // Arguments before `--help` are parsed, and nothing is run.
                for value in if line.values.is_empty() { &[""] } else { &line.values[..] } {
                    workdir.run(&format!("{command} {flag} {value} --help")).exits(0);
                }
                if line.variable.is_some() {
                    assert_eq!(offered[flag].as_deref(), line.variable, "{command} {flag}");
                }
            }
        }
    }
}

#[test]
fn every_flag_is_recorded() {
    let (workdir, text) = (Workdir::with(&[]), baseline("flags.txt"));
    let mut known = BTreeSet::new();
    for line in recorded(&text) {
        for command in line.commands {
            known.extend(line.flags.iter().map(|&flag| (command, flag, line.variable)));
        }
    }
    for command in workdir.commands() {
        for (flag, variable) in offered(&workdir, &command) {
            let entry = (&command[..], &flag[..], variable.as_deref());
            assert!(known.contains(&entry), "add {entry:?} to compatibility/flags.txt");
        }
    }
}
