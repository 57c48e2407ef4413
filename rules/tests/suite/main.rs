//! Tests of the rules language through the crate's public API.

mod arbitrary;
mod budget;
mod compiled;
mod games;
mod hostile;
mod language;
mod machine;
mod mistakes;
mod player;
mod random_boards;
mod random_moves;
mod searches;
mod shapes;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use perfectplay_rules::{Fallible, Source};

use crate::budget::Limited;
use crate::player::Player;

fn source(text: &str) -> Source {
    Source::new("rules.py", text).unwrap()
}

fn ample() -> Arc<Limited> {
    Limited::new(256 << 20, 20_000)
}

fn load(text: &str) -> Player {
    let source = source(text);
    Player::load(&source, &ample()).unwrap_or_else(|fault| panic!("{}", fault.drawn(&source)))
}

/// The answer to each case of `input`.
fn solve(source: &Source, input: &str, budget: &Arc<Limited>) -> Fallible<Vec<String>> {
    let mut player = Player::load(source, budget)?;
    player.cases(input)?.iter().map(|case| player.answer(case)).collect()
}

/// The entries of a table of faults: a rules file, and after `-->` what it must cause.
fn entries(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim_end().split("\n\n").map(|entry| entry.split_once("--> ").expect(entry))
}

/// The files in `folder` whose names end with `extension`, in order.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!paths.is_empty(), "{} has no such files", folder.display());
    paths.sort();
    paths
}

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/games")
}
