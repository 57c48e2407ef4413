//! Draws and shrinks games for a stress test.

use perfectplay_problem::shrinking::{lowered, parts, without};
use perfectplay_problem::{LEVELS, PilePairs, Position, Rng, size_at};

use super::catalogue::{Catalogue, Pair, game};
use super::contest::{LARGEST_PILE, MOST_GAMES, MOST_PAIRS};
use crate::built_in::Format;
use crate::built_in::Sampler;
use crate::pile_pairs::nimber::Nimber;

/// Most inputs stay below this, so that many can be tried.
const USUAL_PAIRS: u64 = 20_000;

pub(super) struct PilesSampler {
    /// Every pair that the contest allows, in order, with its Grundy value.
    valued: Vec<(Pair, Nimber)>,
    /// For each Grundy value, the pair with the fewest stones.
    least: Vec<Pair>,
}

impl PilesSampler {
    pub(super) fn new(valued: Vec<(Pair, Nimber)>) -> Self {
        let least = Catalogue::up_to(&valued, LARGEST_PILE).least_pairs();
        Self { valued, least }
    }

    /// The least pair that can stand for all of `pairs` in any game.
    fn least_equal_to(&self, pairs: &[Pair]) -> Option<Pair> {
        let mut xor = Nimber(0);
        for pair in pairs {
            let index = self.valued.binary_search_by_key(pair, |valued| valued.0).ok()?;
            xor = xor ^ self.valued[index].1;
        }
        self.least.get(usize::from(xor.0)).copied()
    }
}

fn size_of(game: &PilePairs) -> (usize, u128) {
    (game.pairs().len(), game.pairs().as_flattened().iter().map(|&pile| u128::from(pile)).sum())
}

impl<F: Format<Position = PilePairs>> Sampler<F> for PilesSampler {
    fn own<'a>(&self, position: &'a Position) -> Option<&'a PilePairs> {
        if let Position::PilePairs(own) = position { Some(own) } else { None }
    }

    fn draw(&self, rng: &mut Rng, level: u64) -> Vec<PilePairs> {
        // With lower piles nobody can move.
        let largest = size_at(level, LARGEST_PILE).max(2);
        let longest = size_at(level, MOST_PAIRS).max(1);
        let most = rng.pick(&[1, 2, 2, 3, longest]).min(longest);
        let count = match rng.draw(0..=7) {
            0 => 1,
            1 if level == LEVELS - 1 => MOST_GAMES,
            _ => (USUAL_PAIRS / most).min(MOST_GAMES),
        };
        let lens = rng.pick(&[most.div_ceil(2), most])..=most;
        let random = |rng: &mut Rng, pair: fn(&mut Rng, u64) -> Pair| {
            let draw = |_| game((0..rng.draw(lens.clone())).map(|_| pair(rng, largest)).collect());
            Vec::from_iter((0..count).map(draw))
        };
        let mut games = match rng.draw(0..=4) {
            0 => random(rng, |rng, largest| [rng.draw(0..=largest), rng.draw(0..=largest)]),
            1 => random(rng, special_pair),
            _ => Catalogue::up_to(&self.valued, largest).games(rng, count, lens.clone()),
        };
        // Shrinking keeps the first game that fails. Some inputs stay mixed, since a program may
        // fail only on what a larger game has left behind.
        if rng.draw(0..=2) > 0 {
            games.sort_by_cached_key(size_of);
        }
        games
    }

    fn smaller<'a>(&'a self, old: &'a PilePairs) -> Box<dyn Iterator<Item = PilePairs> + 'a> {
        let pairs = old.pairs();
        // Dropping pairs changes who wins, and so hides most bugs. Replacing them does not.
        let shorter = parts(pairs.len()).flat_map(|part| {
            let replaced = self.least_equal_to(&pairs[part.clone()]);
            let replaced =
                replaced.map(|pair| [&pairs[..part.start], &[pair], &pairs[part.end..]].concat());
            [without(pairs, part)].into_iter().chain(replaced)
        });
        let piles = pairs.as_flattened();
        let lower = lowered(piles.to_vec(), vec![0; piles.len()]).flat_map(|piles| {
            let lower: Vec<Pair> = piles.as_chunks().0.to_vec();
            // The same lower pairs, with the last one chosen so that the xor stays as it was.
            let others = &lower[..lower.len() - 1];
            let last = self.least_equal_to(&[others, pairs].concat());
            let balanced = last.map(|last| [others, &[last]].concat());
            [lower].into_iter().chain(balanced)
        });
        let games = shorter.chain(lower).filter_map(|pairs| PilePairs::new(pairs).ok());
        let old_size = size_of(old);
        Box::new(games.filter(move |game| size_of(game) < old_size))
    }
}

/// Piles at the bounds, or nearly equal.
fn special_pair(rng: &mut Rng, largest: u64) -> Pair {
    let any = rng.draw(0..=largest);
    let first = rng.pick(&[0, 1, largest - 1, largest, any]);
    let near = first.saturating_sub(rng.draw(0..=3));
    let mut pair = [first, rng.pick(&[0, largest, near, near])];
    rng.shuffle(&mut pair);
    pair
}
