//! Double Move for the service: its limits, its costs, and the choice of a method.

use std::sync::Arc;

use dashu_int::UBig;

use super::direct::word::WORD_STONES;
use super::direct::{big, word};
use super::forest::Trees;
use super::search::{Partition, SEARCH_STONES};
use super::{Analysis, DoubleMove, PlanCounts, analyze, search};
use crate::engine::{Context, Search, Table};
use crate::limits::Ceiling;
use crate::{Cancelled, Limits, Method, Refusal, Solve, TableUsage};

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
        Method::Direct => flag,
        Method::Search => flag.lower(Ceiling::of_search(SEARCH_STONES)),
    }
}

/// Double Move's part of the transposition table.
pub struct DoubleMoveSolver {
    /// The mover's winning plans by multiset of tree sizes, for counts that fit a word.
    word_wins: Table<u64, u64>,
    /// The same for larger positions.
    big_wins: Table<Trees, Arc<UBig>>,
    /// Whole answers to larger positions, where printing in decimal is most of the work.
    answers: Table<Arc<DoubleMove>, PlanCounts>,
    search: Search<Partition>,
}

impl Solve for DoubleMoveSolver {
    const NAME: &'static str = "double-move";
    const ANSWER_FIELDS: &'static [&'static str] = &["alice", "bob"];

    type Position = DoubleMove;
    type Size = PrefixSize;
    type Answer = PlanCounts;
    type Analysis = Analysis;
    type Error = Cancelled;

    fn new(_: &Limits, table_memory: usize) -> Self {
        Self {
            word_wins: Table::new(table_memory / 4),
            big_wins: Table::new(table_memory / 4),
            answers: Table::new(table_memory / 2),
            search: Search::new(),
        }
    }

    #[inline]
    fn size(position: &DoubleMove) -> PrefixSize {
        let announcements = position.announcements.len() as u64;
        PrefixSize { stones: position.stones.into(), announcements }
    }

    #[inline]
    fn admit(size: PrefixSize, limits: &Limits, method: Method) -> Result<(), Refusal> {
        most_stones(limits, method).admit("the number of stones", size.stones)
    }

    fn admit_analysis(size: PrefixSize) -> Result<(), Refusal> {
        Ceiling::of_analysis(ANALYSIS_STONES).admit("the number of stones", size.stones)
    }

    #[inline]
    fn effort(size: PrefixSize, method: Method) -> u64 {
        let (fixed, per_announcement) = match method {
            Method::Search => (5_000, 100),
            Method::Direct if size.stones <= WORD_STONES.into() => (100, 8),
            Method::Direct => (size.stones.saturating_mul(100), 100),
        };
        size.announcements.saturating_mul(per_announcement).saturating_add(fixed)
    }

    #[inline]
    fn answer_len(size: PrefixSize) -> usize {
        // 2^(n+1) has ⌊(n+1)·log₁₀2⌋ + 1 digits, and 0.30103 is just above log₁₀2.
        let digits = size.stones.saturating_add(1).saturating_mul(30_103) / 100_000 + 1;
        2 * digits as usize + 1
    }

    #[inline]
    fn are_tables_ready(&self, size: PrefixSize, method: Method) -> bool {
        match method {
            Method::Direct => true,
            Method::Search => size.stones <= 20,
        }
    }

    fn is_analysis_small(size: PrefixSize) -> bool {
        size.stones <= 100
    }

    #[inline]
    fn solve(&self, position: DoubleMove, context: Context) -> Result<PlanCounts, Cancelled> {
        match context.method {
            Method::Direct if position.stones <= WORD_STONES => {
                Ok(word::solve(&position, &self.word_wins))
            }
            Method::Direct => self.solve_big(Arc::new(position), context),
            Method::Search => search::solve(&position, &self.search, context.cancel),
        }
    }

    fn analyze(&self, position: &DoubleMove, context: Context) -> Result<Analysis, Cancelled> {
        analyze::analyze(position, |trees| match context.method {
            Method::Direct => big::best_line_wins(trees, context),
            Method::Search => {
                self.search.value(Partition::of(trees), context.cancel).map(UBig::from)
            }
        })
    }

    fn add_usage(&self, usage: &mut TableUsage) {
        usage.direct += self.word_wins.stats();
        usage.direct += self.big_wins.stats();
        usage.direct += self.answers.stats();
        usage.search += self.search.stats();
    }
}

impl DoubleMoveSolver {
    fn solve_big(
        &self,
        position: Arc<DoubleMove>,
        context: Context,
    ) -> Result<PlanCounts, Cancelled> {
        self.answers.get_or_once(&position, context.cancel, || {
            let [alice, bob] = big::solve(&position, &self.big_wins, context)?;
            let key_bytes =
                size_of::<DoubleMove>() + position.announcements.capacity() * size_of::<[u32; 2]>();
            let bytes = key_bytes + alice.heap_bytes() + bob.heap_bytes();
            Ok((PlanCounts { alice, bob }, bytes))
        })
    }
}
