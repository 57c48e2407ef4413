//! Pile pairs for the service: its limits, its costs, and the choice of a method.

use super::direct::GrundyTable;
use super::position::is_balanced;
use super::search::{SEARCH_PILE, SortedPair};
use super::{Analysis, PilePairs, analysis};
use crate::engine::{Context, Search};
use crate::limits::Ceiling;
use crate::{Cancelled, Limits, Method, Nimber, Refusal, Solve, TableUsage};

/// The largest pile in a game of one pair, which needs no table.
const LONE_PILE: u64 = 1_000_000_000_000_000_000;
/// The reach of an analysis.
const ANALYSIS_PAIRS: u32 = 10_000;
/// The Grundy table grows this far in a few milliseconds.
const QUICK_PILE: u32 = 600;

/// The size of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PilesSize {
    /// The number of pairs.
    pub pairs: u64,
    /// The largest pile in any of them.
    pub largest_pile: u64,
}

pub(super) fn most_pairs(limits: &Limits) -> Ceiling {
    Ceiling::new(limits.max_pairs, "--max-pairs")
}

pub(super) fn largest_pile(limits: &Limits, method: Method, pairs: u64) -> Ceiling {
    let flag = Ceiling::new(limits.max_pile, "--max-pile");
    match method {
        Method::Direct if pairs == 1 => Ceiling::new(LONE_PILE, "for any pile"),
        Method::Direct => flag,
        Method::Search => flag.lower(Ceiling::of_search(SEARCH_PILE)),
    }
}

/// The Grundy values that each method has found.
pub struct PilePairsSolver {
    grundy: GrundyTable,
    search: Search<SortedPair>,
    max_pile: u32,
}

impl Solve for PilePairsSolver {
    const NAME: &'static str = "pile-pairs";
    const ANSWER_FIELDS: &'static [&'static str] = &["first_player_wins"];

    type Position = PilePairs;
    type Size = PilesSize;
    /// Whether the first player wins.
    type Answer = bool;
    type Analysis = Analysis;
    type Error = Cancelled;

    fn new(limits: &Limits, _: usize) -> Self {
        let max_pile = limits.max_pile;
        Self { grundy: GrundyTable::new(max_pile), search: Search::new(), max_pile }
    }

    #[inline]
    fn size(game: &PilePairs) -> PilesSize {
        let largest_pile = game.pairs.as_flattened().iter().copied().max().unwrap_or(0);
        PilesSize { pairs: game.pairs.len() as u64, largest_pile }
    }

    #[inline]
    fn admit(size: PilesSize, limits: &Limits, method: Method) -> Result<(), Refusal> {
        most_pairs(limits).admit("the number of pairs", size.pairs)?;
        largest_pile(limits, method, size.pairs).admit("a pile", size.largest_pile)
    }

    fn admit_analysis(size: PilesSize) -> Result<(), Refusal> {
        Ceiling::of_analysis(ANALYSIS_PAIRS).admit("the number of pairs", size.pairs)
    }

    #[inline]
    fn effort(size: PilesSize, method: Method) -> u64 {
        let (fixed, per_pair) = match method {
            Method::Direct => (50, 8),
            Method::Search => (5_000, 100),
        };
        size.pairs.saturating_mul(per_pair).saturating_add(fixed)
    }

    #[inline]
    fn answer_len(_: PilesSize) -> usize {
        "YES".len()
    }

    #[inline]
    fn are_tables_ready(&self, size: PilesSize, method: Method) -> bool {
        match method {
            Method::Direct if size.pairs == 1 => true,
            Method::Direct => size.largest_pile <= self.grundy.reach().max(QUICK_PILE).into(),
            Method::Search => size.largest_pile <= 50,
        }
    }

    fn is_analysis_small(size: PilesSize) -> bool {
        size.pairs <= 200 && size.largest_pile <= QUICK_PILE.into()
    }

    fn solve(&self, game: PilePairs, context: Context) -> Result<bool, Cancelled> {
        match (context.method, game.pairs()) {
            (Method::Direct, &[pair]) => Ok(!is_balanced(pair)),
            (_, pairs) => {
                let value = self.valuer(pairs, context)?;
                let add = |sum: Nimber, &pair: &[u64; 2]| Ok(sum ^ value(pair)?);
                Ok(pairs.iter().try_fold(Nimber(0), add)? != Nimber(0))
            }
        }
    }

    fn analyze(&self, game: &PilePairs, context: Context) -> Result<Analysis, Cancelled> {
        match *game.pairs() {
            [[a, b]] if a.max(b) > self.max_pile.into() => Ok(analysis::of_lone_pair([a, b])),
            ref pairs => analysis::of_pairs(pairs, self.valuer(pairs, context)?, context.cancel),
        }
    }

    fn add_usage(&self, usage: &mut TableUsage) {
        usage.search += self.search.stats();
        usage.grundy_pile = self.grundy.reach();
        usage.grundy_bytes = self.grundy.bytes();
    }
}

impl PilePairsSolver {
    /// A function that values `pairs` and every pair that play can reach from them.
    pub(super) fn valuer<'a>(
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
}
