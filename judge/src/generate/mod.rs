//! Seeded test sets in the Kattis layout.

mod double_move;
mod pile_pairs;
mod save;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use oorandom::Rand64;
use perfectplay_solver::text::write_position;
use perfectplay_solver::{Game, Position};

use crate::contest::Contest;
use crate::files::text_of;
use crate::truth::for_each_truth;
use crate::{File, Finding, Halt, Service};

/// A test in the making: its folder under `data`, a word for its kind, and its positions.
struct DrawnTest {
    folder: String,
    kind: &'static str,
    positions: Vec<Position>,
}

/// PCG, whose output its crate promises never to change.
struct Rng(Rand64);

impl Rng {
    fn draw(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0.rand_range(*range.start()..range.end() + 1)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.draw(0..=items.len() as u64 - 1) as usize]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.draw(0..=last as u64) as usize);
        }
    }
}

/// Writes a test set with its answers under `folder`, and returns how many tests it has. Files that
/// are already there must be the same, unless `force`. If a test cannot be solved, nothing is
/// written and the inner result has the fault.
pub fn generate(
    service: &dyn Service,
    game: Game,
    seed: u64,
    folder: &Path,
    force: bool,
) -> Result<Result<usize, Finding>, Halt> {
    let rng = &mut Rng(Rand64::new(seed.into()));
    let drawn = match game {
        Game::DoubleMove => double_move::tests(rng),
        Game::PilePairs => pile_pairs::tests(rng),
    };
    let (mut tests, mut inputs) = (Vec::new(), Vec::new());
    for (number, DrawnTest { folder: group, kind, positions }) in (1..).zip(&drawn) {
        let mut text = Vec::new();
        if Contest::of(game).most_cases.is_some() {
            writeln!(text, "{}", positions.len())?;
        }
        positions.iter().try_for_each(|position| write_position(&mut text, position))?;
        let path = folder.join("data").join(group).join(format!("{number:02}-{kind}.in"));
        inputs.push(File::in_memory(text_of(&path), &text));
        let answer = (path.with_extension("ans"), Vec::new());
        tests.push([(path, text), answer]);
    }

    let mut first_fault = None;
    for_each_truth(service, &inputs, |index, truth| {
        let [_, (_, answer)] = &mut tests[index];
        let unreadable = |error: io::Error| Finding::of_input(error.into(), inputs[index].name());
        let read = truth.and_then(|truth| truth.text().read_to_end(answer).map_err(unreadable));
        first_fault = first_fault.take().or(read.err());
    })?;
    match first_fault {
        Some(fault) => Ok(Err(fault)),
        None => save::save(&tests, force).map(|()| Ok(tests.len())),
    }
}

/// Adds a test that `make` draws, drawing again until it is new.
fn add_distinct(
    tests: &mut Vec<DrawnTest>,
    folder: &str,
    kind: &'static str,
    mut make: impl FnMut() -> Vec<Position>,
) {
    let is_new =
        |positions: &Vec<Position>| tests.iter().all(|draft| draft.positions != *positions);
    let positions = std::iter::repeat_with(&mut make).find(is_new).expect("the draws never end");
    tests.push(DrawnTest { folder: folder.to_owned(), kind, positions });
}
