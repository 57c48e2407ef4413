//! The limits and subtasks of EGOI 2021.

use perfectplay_problem::{DoubleMove, Subtask, Subtasks};

use crate::built_in::Quantity;

pub(super) const MOST_STONES: u64 = 35;

type Fits = fn(&DoubleMove) -> bool;

const SUBTASKS: [(&str, u32, Fits); 5] = [
    ("n<=4", 15, |position| position.stones() <= 4),
    ("n<=10", 34, |position| position.stones() <= 10),
    ("n<=25", 20, |position| position.stones() <= 25),
    ("k=0", 10, |position| position.announcements().is_empty()),
    ("all", 21, |_| true),
];

pub(super) fn subtasks() -> Vec<Subtask> {
    SUBTASKS.map(|(name, points, _)| Subtask { name: name.to_owned(), points }).into()
}

#[inline]
pub(super) fn subtasks_of(position: &DoubleMove) -> Subtasks {
    Subtasks::new(SUBTASKS.map(|(_, _, fits)| fits(position)))
}

pub(super) fn quantities(position: &DoubleMove) -> Vec<Quantity> {
    let (n, k) = (u64::from(position.stones()), position.announcements().len() as u64);
    vec![
        Quantity::new("n", n, 1..=MOST_STONES),
        Quantity { top: "n+1".to_owned(), ..Quantity::new("k", k, 0..=n + 1) },
    ]
}
