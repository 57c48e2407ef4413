//! Seeded test sets in the Kattis layout.

mod double_move;
mod pile_pairs;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use oorandom::Rand64;
use perfectplay_solver::text::{printable, write_position};
use perfectplay_solver::{Game, Position};

use crate::answers::write_atomically;
use crate::contest::Contest;
use crate::{File, Halt, Test};

/// A test in the making: its folder under `data`, a word for its kind, and its positions.
struct Draft {
    folder: String,
    kind: &'static str,
    positions: Vec<Position>,
}

/// PCG, whose output its crate promises never to change.
struct Dice(Rand64);

impl Dice {
    fn roll(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0.rand_range(*range.start()..range.end() + 1)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.roll(0..=items.len() as u64 - 1) as usize]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.roll(0..=last as u64) as usize);
        }
    }
}

/// Writes the inputs of a test set under `folder`, and returns the tests for their answers.
/// Files that are already there must be the same, unless `force`.
pub fn write_inputs(game: Game, seed: u64, folder: &Path, force: bool) -> Result<Vec<Test>, Halt> {
    let dice = &mut Dice(Rand64::new(seed.into()));
    let drafts = match game {
        Game::DoubleMove => double_move::drafts(dice),
        Game::PilePairs => pile_pairs::drafts(dice),
    };
    let mut files = Vec::new();
    for (number, Draft { folder: group, kind, positions }) in (1..).zip(&drafts) {
        let mut text = Vec::new();
        if Contest::of(game).most_cases.is_some() {
            writeln!(text, "{}", positions.len())?;
        }
        positions.iter().try_for_each(|position| write_position(&mut text, position))?;
        let path = folder.join("data").join(group).join(format!("{number:02}-{kind}.in"));
        if !force && std::fs::read(&path).is_ok_and(|old| old != text) {
            return Err(Halt::Usage(format!(
                "{} holds another test; --force replaces it",
                printable(&path.to_string_lossy())
            )));
        }
        files.push((path, text));
    }
    let write = |(path, text): &(std::path::PathBuf, Vec<u8>)| {
        write_atomically(path, &text[..], true)?;
        Ok(Test::alone(File::at(path), None))
    };
    files.iter().map(write).collect()
}

/// Adds a test that `make` draws, drawing again until it is new.
fn add_distinct(
    drafts: &mut Vec<Draft>,
    folder: &str,
    kind: &'static str,
    mut make: impl FnMut() -> Vec<Position>,
) {
    let is_new =
        |positions: &Vec<Position>| drafts.iter().all(|draft| draft.positions != *positions);
    let positions = std::iter::repeat_with(&mut make).find(is_new).expect("the draws never end");
    drafts.push(Draft { folder: folder.to_owned(), kind, positions });
}
