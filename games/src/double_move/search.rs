//! Double Move for the search engine: minimax over every move, with no use of the theorem.

use perfectplay_problem::{Count, DoubleMove};
use perfectplay_search::{Cancel, Cancelled, Memo, MemoState};

use super::forest::{Effect, Forest, Trees};

/// The reach of this method.
pub(super) const SEARCH_STONES: u32 = 45;
const SIZES: usize = SEARCH_STONES as usize + 1;

/// The count of trees of size `s` occupies bits `OFFSETS[s]..OFFSETS[s + 1]` of a [`Partition`].
const OFFSETS: [u32; SIZES + 1] = {
    let mut offsets = [0; SIZES + 1];
    let mut size = 1;
    while size < SIZES {
        offsets[size + 1] = offsets[size] + (SEARCH_STONES / size as u32).ilog2() + 1;
        size += 1;
    }
    offsets
};

/// A multiset of tree sizes as packed counts, so that a move is an addition and a subtraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Partition(u128);

fn one_tree(size: usize) -> u128 {
    1 << OFFSETS[size]
}

impl Partition {
    pub(super) fn of(trees: &Trees) -> Self {
        Self(
            trees
                .runs()
                .iter()
                .map(|&(size, count)| one_tree(size as usize) * u128::from(count))
                .sum(),
        )
    }
}

impl MemoState for Partition {
    /// W(S): the plans that the mover wins, of the T(S) = 2^(|S|+1)·∏S that are open.
    type Value = u64;

    fn evaluate(
        self,
        mut wins: impl FnMut(Self) -> Result<u64, Cancelled>,
    ) -> Result<u64, Cancelled> {
        // Nine distinct sizes already add up to 45.
        let (mut runs, mut distinct) = ([(0, 0); 9], 0);
        let (mut open, mut unread, mut size) = (2, self.0, 1);
        while unread != 0 {
            let width = OFFSETS[size + 1] - OFFSETS[size];
            let count = unread as u32 & ((1 << width) - 1);
            if count > 0 {
                open *= (2 * size as u64).pow(count);
                runs[distinct] = (size, count);
                distinct += 1;
            }
            unread >>= width;
            size += 1;
        }

        // Attaching leaves the same trees as looping with half the survivors, so it is never
        // better.
        let mut best = 0;
        for (index, &(a, count)) in runs[..distinct].iter().enumerate() {
            let (rest, rest_open) = (self.0 - one_tree(a), open / (2 * a as u64));
            best = best.max(2 * (rest_open - wins(Self(rest))?));
            for &(b, _) in &runs[index + usize::from(count == 1)..distinct] {
                let merged = Self(rest - one_tree(b) + one_tree(a + b));
                best = best.max(rest_open / b as u64 * (a + b) as u64 - wins(merged)?);
            }
        }
        Ok(best)
    }
}

pub(super) fn solve(
    position: &DoubleMove,
    search: &Memo<Partition>,
    cancel: &Cancel,
) -> Result<[Count; 2], Cancelled> {
    let mut forest = Forest::new(position.stones());
    let (mut open, mut won) = (2u64 << position.stones(), [0, 0]);
    for (turn, &pair) in position.announcements().iter().enumerate() {
        let (gained, [a, b]) = Effect::factors(forest.announce(pair));
        let survivors = open * u64::from(gained) / u64::from(2 * a * b);
        won[(turn + 1) % 2] += open - survivors;
        open = survivors;
    }
    if open > 0 {
        let mover = position.announcements().len() % 2;
        let wins = search.value(Partition::of(&forest.trees()), cancel)? << forest.cycles();
        won[mover] += wins;
        won[1 - mover] += open - wins;
    }
    Ok(won.map(Count::from))
}
