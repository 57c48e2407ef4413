//! Pile pairs (CodeChef REC19D). docs/algorithms.md explains the method.

mod analysis;
mod direct;
pub mod problem;
mod search;
pub(crate) mod text;

pub use self::analysis::{Analysis, WinningMove};
use self::direct::GrundyTable;
use self::search::SortedPair;
use crate::engine::{Context, Search};
use crate::{Answer, Cancelled, Method, Nimber, Refusal, TableStats};

/// The largest pile in a game of one pair, which needs no table.
pub(crate) const LONE_PILE: u64 = 1_000_000_000_000_000_000;
/// The reach of the search method.
pub(crate) const SEARCH_PILE: u32 = 500;
/// The reach of an analysis.
pub(crate) const ANALYSIS_PAIRS: u32 = 10_000;

/// A game of pile pairs. A move takes a positive even number from one pile of a pair and adds half
/// of it to the other; whoever cannot move loses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PilePairs {
    pairs: Vec<[u64; 2]>,
}

impl PilePairs {
    /// A game with these pairs of piles.
    ///
    /// # Errors
    ///
    /// If there is no pair.
    pub fn new(pairs: Vec<[u64; 2]>) -> Result<Self, Refusal> {
        if pairs.is_empty() {
            return Err(Refusal::invalid("a game needs at least 1 pair"));
        }
        Ok(Self { pairs })
    }

    /// The pairs of piles.
    pub fn pairs(&self) -> &[[u64; 2]] {
        &self.pairs
    }
}

/// Exactly the balanced pairs have the Grundy value 0.
fn is_balanced([a, b]: [u64; 2]) -> bool {
    a.abs_diff(b) <= 1
}

pub(crate) struct Tables {
    grundy: GrundyTable,
    search: Search<SortedPair>,
    max_pile: u32,
}

impl Tables {
    pub(crate) fn new(max_pile: u32) -> Self {
        Self { grundy: GrundyTable::new(max_pile), search: Search::new(), max_pile }
    }

    pub(crate) fn solve(&self, game: &PilePairs, context: Context) -> Result<Answer, Cancelled> {
        let first_player_wins = match (context.method, game.pairs()) {
            (Method::Direct, &[pair]) => !is_balanced(pair),
            (_, pairs) => {
                let value = self.valuer(pairs, context)?;
                let add = |sum: Nimber, &pair: &[u64; 2]| Ok(sum ^ value(pair)?);
                pairs.iter().try_fold(Nimber(0), add)? != Nimber(0)
            }
        };
        Ok(Answer::PilePairs { first_player_wins })
    }

    pub(crate) fn analyze(
        &self,
        game: &PilePairs,
        context: Context,
    ) -> Result<Analysis, Cancelled> {
        match *game.pairs() {
            [[a, b]] if a.max(b) > self.max_pile.into() => Ok(analysis::of_lone_pair([a, b])),
            ref pairs => analysis::of_pairs(pairs, self.valuer(pairs, context)?, context.cancel),
        }
    }

    /// A function that values `pairs` and every pair that play can reach from them.
    fn valuer<'a>(
        &'a self,
        pairs: &[[u64; 2]],
        context: Context<'a>,
    ) -> Result<impl Fn([u64; 2]) -> Result<Nimber, Cancelled> + use<'a>, Cancelled> {
        let cells = match context.method {
            Method::Direct => Some(self.grundy.covering(pairs, context)?),
            Method::Search => None,
        };
        Ok(move |pair| match &cells {
            Some(cells) => Ok(cells.get(pair)),
            None => self.search.value(SortedPair::new(pair), context.cancel),
        })
    }

    /// The direct method needs no more table for piles up to this.
    pub(crate) fn reach(&self) -> u32 {
        self.grundy.reach()
    }

    pub(crate) fn grundy_bytes(&self) -> u64 {
        self.grundy.bytes()
    }

    pub(crate) fn search_stats(&self) -> TableStats {
        self.search.stats()
    }
}
