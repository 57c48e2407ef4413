//! Applies the limits to a position, and hands it to the solver of its game.

use std::sync::Arc;

use perfectplay_problem::{Analysis, Answer, Limits, Method, Position, SolveError};
use perfectplay_search::{Allowance, Budget, Cancel, Pace};

use crate::built_in::Context;
use crate::double_move::DoubleMoveSolver;
use crate::pile_pairs::PilePairsSolver;
use crate::rules::{CaseWorker, Store};
use crate::{CoreBudget, IdleCores, Size, TableUsage};

/// Solves positions of every game. All threads that share one share its tables.
pub struct Solver {
    limits: Limits,
    budget: Arc<Budget>,
    cores: Arc<CoreBudget>,
    double_move: DoubleMoveSolver,
    pile_pairs: PilePairsSolver,
    rules: Arc<Store>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Limits::default(), Self::DEFAULT_TABLE_MEMORY, 1)
    }
}

impl Solver {
    /// The usual ceiling on its memory.
    pub const DEFAULT_TABLE_MEMORY: usize = 256 << 20;

    /// A solver with empty tables, which keeps at most `cores` cores busy with one position.
    pub fn new(limits: Limits, table_memory: usize, cores: usize) -> Self {
        let (limits, budget) = (limits.at_most_highest(), Budget::new(table_memory));
        Self {
            limits,
            cores: Arc::new(CoreBudget::new(cores)),
            double_move: DoubleMoveSolver::new(&budget),
            pile_pairs: PilePairsSolver::new(limits.max_pile),
            rules: Store::new(&budget),
            budget,
        }
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The count of busy cores, from which each worker should take a permit.
    pub fn cores(&self) -> &CoreBudget {
        &self.cores
    }

    /// The memory of its tables, and of all work on rules files.
    pub fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    /// For callers who work on many cases of rules files, at a `pace` of their own.
    pub fn case_worker(&self, pace: Arc<dyn Pace>) -> CaseWorker {
        let allowance = Allowance::new(&self.budget, self.limits.max_case_time, pace);
        CaseWorker::new(&self.rules, allowance, Some(IdleCores::of(&self.cores)))
    }

    /// The exact value of `position`.
    #[inline]
    pub fn solve(
        &self,
        position: Position,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Answer, SolveError> {
        let (limits, context) = (&self.limits, Context { method, cancel, cores: &self.cores });
        Size::of(&position)
            .map_or_else(|| limits.admit_rules(), |size| size.admit(limits, method))?;
        Ok(match position {
            Position::DoubleMove(position) => {
                let [alice, bob] = self.double_move.solve(position, context)?;
                Answer::DoubleMove { alice, bob }
            }
            Position::PilePairs(game) => {
                Answer::PilePairs { first_player_wins: self.pile_pairs.solve(game, context)? }
            }
            Position::Rules(case) => {
                let _core = self.cores.acquire();
                self.case_worker(Arc::new(cancel.clone())).answer(&case, method)?
            }
            _ => unreachable!("every game is listed"),
        })
    }

    /// The value of every distinct move in `position`.
    pub fn analyze(
        &self,
        position: &Position,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Analysis, SolveError> {
        let (limits, context) = (&self.limits, Context { method, cancel, cores: &self.cores });
        Size::of(position)
            .map_or_else(|| limits.admit_rules(), |size| size.admit_analysis(limits, method))?;
        Ok(match position {
            Position::DoubleMove(position) => self.double_move.analyze(position, context)?,
            Position::PilePairs(game) => self.pile_pairs.analyze(game, context)?,
            Position::Rules(case) => {
                let _core = self.cores.acquire();
                self.case_worker(Arc::new(cancel.clone())).analyze(case, method)?
            }
            _ => unreachable!("every game is listed"),
        })
    }

    /// Whether a position of this size takes a few milliseconds at most, table growth included.
    /// Tables never shrink in reach, so a yes stays true.
    #[inline]
    pub fn is_quick(&self, size: Size, method: Method) -> bool {
        const QUICK_NANOS: u64 = 1_000_000;
        size.effort(method) <= QUICK_NANOS
            && match size {
                Size::Prefix(size) => method == Method::Direct || size.stones <= 20,
                Size::Piles(size) => self.pile_pairs.are_tables_ready(size, method),
            }
    }

    /// What the tables hold now.
    pub fn usage(&self) -> TableUsage {
        let mut usage = TableUsage::default();
        self.double_move.add_usage(&mut usage);
        self.pile_pairs.add_usage(&mut usage);
        usage.direct += self.rules.traffic.stats(0);
        usage.direct.bytes = self.budget.used() as u64;
        (usage.rules_files, usage.rules_games) = self.rules.counts();
        usage
    }
}
