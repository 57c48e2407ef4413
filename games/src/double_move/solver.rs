//! Double Move for the service: its limits, its costs, and the choice of a method.

use std::sync::Arc;

use dashu_int::UBig;
use perfectplay_problem::{Analysis, Ceiling, Count, DoubleMove, Limits, Method, Refusal};
use perfectplay_search::{Budget, Cache, Cancelled, Memo};

use super::direct::word::WORD_STONES;
use super::direct::{big, word};
use super::forest::Trees;
use super::search::{Partition, SEARCH_STONES};
use super::{analyze, search};
use crate::TableUsage;
use crate::built_in::Context;

/// The reach of an analysis.
const ANALYSIS_STONES: u32 = 1_000;

/// The size of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrefixSize {
    /// n.
    pub stones: u64,
    /// k.
    pub announcements: u64,
}

pub(super) fn most_stones(limits: &Limits, method: Method) -> Ceiling {
    let flag = Ceiling::new(limits.max_stones, "--max-stones");
    match method {
        Method::Search => flag.lower(Ceiling::of_search(SEARCH_STONES)),
        _ => flag,
    }
}

/// Double Move's part of the transposition table.
pub(crate) struct DoubleMoveSolver {
    /// The mover's winning plans by multiset of tree sizes, for counts that fit a word.
    word_wins: Arc<Cache<u64, u64>>,
    /// The same for larger positions.
    big_wins: Arc<Cache<Trees, Arc<UBig>>>,
    /// Whole answers to larger positions, where printing in decimal is most of the work.
    answers: Arc<Cache<Arc<DoubleMove>, [Count; 2]>>,
    search: Memo<Partition>,
}

impl PrefixSize {
    #[inline]
    pub(crate) fn of(position: &DoubleMove) -> Self {
        let announcements = position.announcements().len() as u64;
        Self { stones: position.stones().into(), announcements }
    }

    #[inline]
    pub(crate) fn admit(self, limits: &Limits, method: Method) -> Result<(), Refusal> {
        most_stones(limits, method).admit("the number of stones", self.stones)
    }

    pub(crate) fn admit_analysis(self) -> Result<(), Refusal> {
        Ceiling::of_analysis(ANALYSIS_STONES).admit("the number of stones", self.stones)
    }

    #[inline]
    pub(crate) fn effort(self, method: Method) -> u64 {
        let (fixed, per_announcement) = match method {
            Method::Search => (5_000, 100),
            _ if self.stones <= WORD_STONES.into() => (100, 8),
            _ => (self.stones.saturating_mul(100), 100),
        };
        self.announcements.saturating_mul(per_announcement).saturating_add(fixed)
    }

    #[inline]
    pub(crate) fn answer_len(self) -> usize {
        // 2^(n+1) has ⌊(n+1)·log₁₀2⌋ + 1 digits, and 0.30103 is just above log₁₀2.
        let digits = self.stones.saturating_add(1).saturating_mul(30_103) / 100_000 + 1;
        2 * digits as usize + 1
    }
}

impl DoubleMoveSolver {
    pub(crate) fn new(budget: &Arc<Budget>) -> Self {
        Self {
            word_wins: Cache::new(budget, budget.ceiling() / 4),
            big_wins: Cache::new(budget, budget.ceiling() / 4),
            answers: Cache::new(budget, budget.ceiling() / 2),
            search: Memo::default(),
        }
    }

    #[inline]
    pub(crate) fn solve(
        &self,
        position: DoubleMove,
        context: Context,
    ) -> Result<[Count; 2], Cancelled> {
        match context.method {
            Method::Search => search::solve(&position, &self.search, context.cancel),
            _ if position.stones() <= WORD_STONES => Ok(word::solve(&position, &self.word_wins)),
            _ => self.solve_big(Arc::new(position), context),
        }
    }

    pub(crate) fn analyze(
        &self,
        position: &DoubleMove,
        context: Context,
    ) -> Result<Analysis, Cancelled> {
        analyze::analyze(position, |trees| match context.method {
            Method::Search => {
                self.search.value(Partition::of(trees), context.cancel).map(UBig::from)
            }
            _ => big::best_line_wins(trees, context),
        })
    }

    pub(crate) fn add_usage(&self, usage: &mut TableUsage) {
        usage.direct += self.word_wins.stats();
        usage.direct += self.big_wins.stats();
        usage.direct += self.answers.stats();
        usage.search += self.search.stats();
    }

    fn solve_big(
        &self,
        position: Arc<DoubleMove>,
        context: Context,
    ) -> Result<[Count; 2], Cancelled> {
        self.answers.get_or_once(&position, context.cancel, || {
            let [alice, bob] = big::solve(&position, &self.big_wins, context)?;
            let key_bytes = size_of::<DoubleMove>() + size_of_val(position.announcements());
            let bytes = key_bytes + alice.heap_bytes() + bob.heap_bytes();
            Ok(([alice, bob], bytes))
        })
    }
}
