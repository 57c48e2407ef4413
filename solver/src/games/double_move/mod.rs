//! Double Move (EGOI 2021). docs/algorithms.md explains the method and docs/proof.md proves it.

mod analysis;
mod direct;
mod forest;
pub mod problem;
mod search;
pub(crate) mod text;

use std::sync::Arc;

use dashu_int::UBig;

pub use self::analysis::{Analysis, Move, MoveKind, Played, Player, proved_best_move};
use self::direct::{big, word};
use self::forest::Trees;
use self::search::Partition;
use crate::engine::{Context, Search, Table};
use crate::{Answer, Cancelled, Method, Refusal, TableStats};

/// Up to this many stones, all 2^(n+1) plans can be counted in 64 bits.
pub(crate) const WORD_STONES: u32 = 62;
/// The reach of the search method.
pub(crate) const SEARCH_STONES: u32 = 45;
/// The reach of an analysis.
pub(crate) const ANALYSIS_STONES: u32 = 1_000;

/// A Double Move position: the number of stones and the announcements made so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DoubleMove {
    stones: u32,
    announcements: Vec<[u32; 2]>,
}

impl DoubleMove {
    /// A position with stones numbered from 1, in which Alice made the first announcement.
    ///
    /// # Errors
    ///
    /// If there are no stones, more than `stones + 1` announcements, or one names a stone that
    /// does not exist.
    #[inline]
    pub fn new(stones: u32, announcements: Vec<[u32; 2]>) -> Result<Self, Refusal> {
        Self::check_counts(stones.into(), announcements.len() as u64)?;
        let named = announcements.as_flattened();
        let exists = |stone: &u32| stone.wrapping_sub(1) < stones;
        // A fold with no early exit compiles to vector instructions.
        if !named.iter().fold(true, |all, stone| all & exists(stone)) {
            let index = named.iter().take_while(|stone| exists(stone)).count();
            return Err(Refusal::invalid(format!(
                "announcement {} names stone {}, but the stones are 1 to {stones}",
                index / 2 + 1,
                named[index]
            )));
        }
        Ok(Self { stones, announcements })
    }

    /// Lets a decoder refuse impossible counts before it allocates for them.
    #[doc(hidden)]
    #[inline]
    pub fn check_counts(stones: u64, announcements: u64) -> Result<(), Refusal> {
        if stones == 0 {
            return Err(Refusal::invalid("there must be at least 1 stone"));
        }
        if announcements.saturating_sub(1) > stones {
            return Err(Refusal::invalid(format!(
                "there are {announcements} announcements, but n = {stones} allows 0 to {}",
                stones + 1
            )));
        }
        Ok(())
    }

    /// The number of stones, n.
    pub fn stones(&self) -> u32 {
        self.stones
    }

    /// The announcements in the order they were made.
    pub fn announcements(&self) -> &[[u32; 2]] {
        &self.announcements
    }
}

/// Double Move's part of the transposition table.
pub(crate) struct Tables {
    /// The mover's winning plans by multiset of tree sizes, for counts that fit a word.
    word_wins: Table<u64, u64>,
    /// The same for larger positions.
    big_wins: Table<Trees, Arc<UBig>>,
    /// Whole answers to larger positions, where printing in decimal is most of the work.
    answers: Table<Arc<DoubleMove>, Answer>,
    search: Search<Partition>,
}

impl Tables {
    pub(crate) fn new(memory: usize) -> Self {
        Self {
            word_wins: Table::new(memory / 4),
            big_wins: Table::new(memory / 4),
            answers: Table::new(memory / 2),
            search: Search::new(),
        }
    }

    #[inline]
    pub(crate) fn solve(
        &self,
        position: DoubleMove,
        context: Context,
    ) -> Result<Answer, Cancelled> {
        match context.method {
            Method::Direct if position.stones <= WORD_STONES => {
                Ok(word::solve(&position, &self.word_wins))
            }
            Method::Direct => self.solve_big(Arc::new(position), context),
            Method::Search => search::solve(&position, &self.search, context.cancel),
        }
    }

    fn solve_big(&self, position: Arc<DoubleMove>, context: Context) -> Result<Answer, Cancelled> {
        self.answers.get_or_once(&position, context.cancel, || {
            let [alice, bob] = big::solve(&position, &self.big_wins, context)?;
            let key_bytes =
                size_of::<DoubleMove>() + position.announcements.capacity() * size_of::<[u32; 2]>();
            let bytes = key_bytes + alice.heap_bytes() + bob.heap_bytes();
            Ok((Answer::DoubleMove { alice, bob }, bytes))
        })
    }

    pub(crate) fn analyze(
        &self,
        position: &DoubleMove,
        context: Context,
    ) -> Result<Analysis, Cancelled> {
        analysis::analyze(position, |trees| match context.method {
            Method::Direct => big::best_line_wins(trees, context),
            Method::Search => {
                self.search.value(Partition::of(trees), context.cancel).map(UBig::from)
            }
        })
    }

    pub(crate) fn direct_stats(&self) -> TableStats {
        [self.word_wins.stats(), self.big_wins.stats(), self.answers.stats()].into_iter().sum()
    }

    pub(crate) fn search_stats(&self) -> TableStats {
        self.search.stats()
    }
}
