//! Pile pairs for the service: its limits, its costs, and the choice of a method.

use perfectplay_problem::{Analysis, Ceiling, Limits, Method, PilePairs, Refusal};
use perfectplay_search::{Cancelled, Memo};

use super::analysis;
use super::analysis::is_balanced;
use super::direct::GrundyTable;
use super::search::{SEARCH_PILE, SortedPair};
use crate::TableUsage;
use crate::built_in::Context;
use crate::pile_pairs::nimber::Nimber;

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
        Method::Search => flag.lower(Ceiling::of_search(SEARCH_PILE)),
        _ if pairs == 1 => Ceiling::new(LONE_PILE, "for any pile"),
        _ => flag,
    }
}

/// The Grundy values that each method has found.
pub(crate) struct PilePairsSolver {
    grundy: GrundyTable,
    search: Memo<SortedPair>,
    max_pile: u32,
}

impl PilesSize {
    #[inline]
    pub(crate) fn of(game: &PilePairs) -> Self {
        let largest_pile = game.pairs().as_flattened().iter().copied().max().unwrap_or(0);
        Self { pairs: game.pairs().len() as u64, largest_pile }
    }

    #[inline]
    pub(crate) fn admit(self, limits: &Limits, method: Method) -> Result<(), Refusal> {
        most_pairs(limits).admit("the number of pairs", self.pairs)?;
        largest_pile(limits, method, self.pairs).admit("a pile", self.largest_pile)
    }

    pub(crate) fn admit_analysis(self) -> Result<(), Refusal> {
        Ceiling::of_analysis(ANALYSIS_PAIRS).admit("the number of pairs", self.pairs)
    }

    #[inline]
    pub(crate) fn effort(self, method: Method) -> u64 {
        let (fixed, per_pair) = match method {
            Method::Search => (5_000, 100),
            _ => (50, 8),
        };
        self.pairs.saturating_mul(per_pair).saturating_add(fixed)
    }

    pub(crate) fn has_small_analysis(self) -> bool {
        self.pairs <= 200 && self.largest_pile <= QUICK_PILE.into()
    }
}

impl PilePairsSolver {
    pub(crate) fn new(max_pile: u32) -> Self {
        Self { grundy: GrundyTable::new(max_pile), search: Memo::default(), max_pile }
    }

    /// Whether the tables need at most a few milliseconds to grow far enough.
    #[inline]
    pub(crate) fn are_tables_ready(&self, size: PilesSize, method: Method) -> bool {
        match method {
            Method::Search => size.largest_pile <= 50,
            _ if size.pairs == 1 => true,
            _ => size.largest_pile <= self.grundy.reach().max(QUICK_PILE).into(),
        }
    }

    /// Whether the first player wins.
    pub(crate) fn solve(&self, game: PilePairs, context: Context) -> Result<bool, Cancelled> {
        match (context.method, game.pairs()) {
            (Method::Direct, &[pair]) => Ok(!is_balanced(pair)),
            (_, pairs) => {
                let value = self.valuer(pairs, context)?;
                let add = |sum: Nimber, &pair: &[u64; 2]| Ok(sum ^ value(pair)?);
                Ok(pairs.iter().try_fold(Nimber(0), add)? != Nimber(0))
            }
        }
    }

    pub(crate) fn analyze(
        &self,
        game: &PilePairs,
        context: Context,
    ) -> Result<Analysis, Cancelled> {
        match *game.pairs() {
            [[a, b]] if a.max(b) > self.max_pile.into() => Ok(analysis::of_lone_pair(game, [a, b])),
            ref pairs => analysis::of_pairs(game, self.valuer(pairs, context)?, context.cancel),
        }
    }

    pub(crate) fn add_usage(&self, usage: &mut TableUsage) {
        usage.search += self.search.stats();
        usage.grundy_pile = self.grundy.reach();
        usage.grundy_bytes = self.grundy.bytes();
    }

    /// A function that values `pairs` and every pair that play can reach from them.
    pub(super) fn valuer<'a>(
        &'a self,
        pairs: &[[u64; 2]],
        context: Context<'a>,
    ) -> Result<impl Fn([u64; 2]) -> Result<Nimber, Cancelled> + use<'a>, Cancelled> {
        let cells = match context.method {
            Method::Search => None,
            _ => Some(self.grundy.covering(pairs, context)?),
        };
        Ok(move |pair| match &cells {
            Some(cells) => Ok(cells.get(pair)),
            None => self.search.value(SortedPair::new(pair), context.cancel),
        })
    }
}
