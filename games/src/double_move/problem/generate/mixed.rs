//! Single positions for a stress test: random ones, and ones that chance would seldom give.

use perfectplay_problem::{DoubleMove, Rng};

use super::board::{AnnouncementKind, Board, KindCounts};
use super::groups::{Prefix, test};
use super::random::{alive, forest};
use super::targeted::{leaving, play_on};

pub(crate) fn any(rng: &mut Rng, stones: u64) -> DoubleMove {
    let any_len = rng.draw(0..=stones);
    let len = rng.pick(&[any_len, any_len, any_len, stones]);
    let prefix = match rng.draw(0..=9) {
        0 => (0..=len).map(|_| [rng.draw(1..=stones), rng.draw(1..=stones)]).collect(),
        1 => alive(rng, stones, len),
        2 if len > stones / 2 => forest(rng, stones),
        2 => Prefix::new(),
        3 | 4 => varied(rng, stones, len).prefix,
        5 => clashing(rng, stones, len),
        6 => leaving(rng, stones, &vec![1; len.min(stones - len) as usize / 2], 1..=1),
        _ => {
            let count = rng.pick(&[2, 2, 2, 3, 4, 5]).min(stones);
            let size = rng.draw((stones / count).div_ceil(2)..=stones / count);
            leaving(rng, stones, &vec![size; count as usize], 1..=4)
        }
    };
    test(stones, prefix).remove(0)
}

/// A position with nothing but `count` trees of one size. The best move depends on such counts.
pub(crate) fn equal_trees(count: u64, size: u64) -> DoubleMove {
    let joined = (1..count * size).filter(|stone| stone % size != 0);
    test(count * size, joined.map(|stone| [stone, stone + 1]).collect()).remove(0)
}

/// A live game in which all kinds of announcement are about equally common.
fn varied(rng: &mut Rng, stones: u64, len: u64) -> Board {
    let mut board = Board::new(stones);
    play_on(&mut board, rng, &mut KindCounts::new(), len);
    board
}

/// A game that is decided after `len` announcements, if a clash is possible there.
fn clashing(rng: &mut Rng, stones: u64, len: u64) -> Prefix {
    let mut board = varied(rng, stones, len);
    board.play(rng, &KindCounts::new(), AnnouncementKind::is_clash);
    let later = rng.draw(0..=stones + 1 - board.prefix.len() as u64);
    board.prefix.extend((0..later).map(|_| [rng.draw(1..=stones), rng.draw(1..=stones)]));
    board.prefix
}
