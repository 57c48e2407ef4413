//! What a game needs to draw its seeded tests.

use std::ops::RangeInclusive;

use oorandom::Rand64;

use crate::Position;

/// A test in the making: its folder under `data`, a word for its kind, and its positions.
pub struct DrawnTest {
    pub folder: String,
    pub kind: &'static str,
    pub positions: Vec<Position>,
}

/// PCG, whose output its crate promises never to change.
pub struct Rng(pub Rand64);

impl Rng {
    pub fn draw(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0.rand_range(*range.start()..range.end() + 1)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.draw(0..=items.len() as u64 - 1) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.draw(0..=last as u64) as usize);
        }
    }
}

/// Adds a test that `make` draws, drawing again until it is new.
pub fn add_distinct(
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
