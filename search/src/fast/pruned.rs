//! Finds an outcome or a score by asking about one threshold after another.
//!
//! The learnt order of the moves can lose, so two other ways get turns on the same table. The order
//! of the rules gets short ones, or long ones if it is hardly ever wrong. A search that prunes
//! nothing gets long ones while each state is searched again and again, for other thresholds.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::bounds::{Bounds, BoundsTable, ENDLESS};
use super::engine::{Aim, Board, Engine, Quest};
use super::history::{Histories, History};
use super::threshold::{Threshold, ThresholdSearch};
use crate::values::TableView;
use crate::{Allowance, Halt, Lease, Lister};

/// The steps after which a pruned search first checks how often it repeats itself.
const FIRST_TURN: u64 = 1_000_000;
/// Pruning has lost if it searches each state more often than this.
const MOST_SEARCHES: u64 = 4;
/// How many times as long as the work so far a turn without pruning is.
const EXHAUSTIVE_TURN: u64 = 3;
/// The order of the rules is trusted if its first move refutes so many times as often as a later one.
const HITS_PER_MISS: u64 = 200;
/// Otherwise its turn is so many times as short as the work so far.
const STEPS_PER_TRIAL_STEP: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Learnt,
    InOrder,
    Exhaustive,
}

/// What the pruned searches of one game share.
#[derive(Default)]
pub(crate) struct Pruning {
    bounds: BoundsTable,
    histories: Histories,
}

impl Pruning {
    /// Each of its maps has four shards of two cache lines.
    pub(crate) const EMPTY_BYTES: usize = 2 << 10;

    pub(crate) fn has_forgotten(&self) -> bool {
        self.bounds.has_forgotten()
    }

    /// Leaves the memory of the bounds to the plain search.
    pub(crate) fn clear(&self, view: &mut TableView) {
        self.bounds.clear(view);
    }
}

pub(crate) struct PrunedSearch<'a> {
    quest: Quest<'a>,
    search: ThresholdSearch<'a>,
    /// It is there until the search is dropped.
    history: Option<History>,
    /// Where the history goes then. A helper has a copy instead, which it pays for.
    home: Result<&'a Histories, Lease>,
    proved: Bounds,
    threshold: Threshold,
    /// The search in the other order, with its threshold. A helper has none.
    other: Option<Box<(ThresholdSearch<'a>, Threshold)>>,
    /// How many thresholds have been decided.
    passes: u32,
    steps: u64,
    turn_end: u64,
    /// The counts of states and new states at the start of the turn.
    turn_start: (u64, u64),
    turn: Turn,
}

impl<'a> PrunedSearch<'a> {
    pub(crate) fn new(
        quest: Quest<'a>,
        (shared, view): (&'a Pruning, &mut TableView),
        allowance: &Arc<Allowance>,
    ) -> Result<Self, Halt> {
        let search = ThresholdSearch::new(&quest, &shared.bounds, allowance)?;
        Ok(Self::of(quest, search, shared.histories.take(view)?, Ok(&shared.histories)))
    }

    fn of(
        quest: Quest<'a>,
        search: ThresholdSearch<'a>,
        history: History,
        home: Result<&'a Histories, Lease>,
    ) -> Self {
        Self {
            quest,
            proved: search.range,
            search,
            history: Some(history),
            home,
            threshold: None,
            other: None,
            passes: 0,
            steps: 0,
            turn_end: FIRST_TURN,
            turn_start: (0, 0),
            turn: Turn::Learnt,
        }
    }

    /// Most games are close, so it starts at 0 and takes longer and longer strides. Then it halves.
    fn next_threshold(&self) -> i64 {
        let (Bounds { least, most }, passes) = (self.proved, self.passes);
        let stride = 1 << (2 * passes.saturating_sub(2)).min(42);
        match (least == -ENDLESS, most == ENDLESS) {
            _ if (least + 1..=most).contains(&1) => 1,
            (false, true) => least + stride,
            (true, _) => most + 1 - stride,
            _ => least + (most - least + 1) / 2,
        }
    }

    /// Each order keeps its own path, so that a short turn of one costs the other nothing.
    fn swap_orders(&mut self) -> Result<(), Halt> {
        self.search.table.let_go();
        let (search, threshold) = match &mut self.other {
            Some(other) => &mut **other,
            none => &mut **none.insert(Box::new((self.search.in_order(&self.quest)?, None))),
        };
        mem::swap(&mut self.search, search);
        mem::swap(&mut self.threshold, threshold);
        Ok(())
    }

    fn take_turns(&mut self, board: Option<&Board>) -> Result<(), Halt> {
        let ThresholdSearch { states, new_states, .. } = self.search;
        let [hits, misses] = self.other.as_ref().map_or([0; 2], |other| other.0.hits_and_misses);
        let repeats = states - self.turn_start.0 > MOST_SEARCHES * (new_states - self.turn_start.1);
        let (turn, length) = match self.turn {
            Turn::Learnt if repeats => (Turn::Exhaustive, EXHAUSTIVE_TURN * self.steps),
            // The plain search prunes nothing of a score, so there its order cannot be the better one.
            Turn::Learnt if self.quest.aim == Aim::Outcome && self.home.is_ok() => {
                let is_trusted = hits > HITS_PER_MISS * misses;
                (Turn::InOrder, self.steps / if is_trusted { 1 } else { STEPS_PER_TRIAL_STEP })
            }
            _ => (Turn::Learnt, self.steps / 2),
        };
        if turn == Turn::InOrder || self.turn == Turn::InOrder {
            self.swap_orders()?;
        } else if turn != self.turn {
            self.search.unwind(0, board);
        }
        (self.turn, self.turn_end) = (turn, self.steps + length);
        self.turn_start = (self.search.states, self.search.new_states);
        Ok(())
    }

    fn search_on(
        &mut self,
        lister: &mut dyn Lister,
        view: &mut TableView,
        board: Option<&Board>,
    ) -> Result<Option<i64>, Halt> {
        loop {
            if let Some(Board { least, most, .. }) = board {
                let least = least.fetch_max(self.proved.least, Relaxed);
                let most = most.fetch_min(self.proved.most, Relaxed);
                self.proved = self.proved.and(Bounds { least, most });
            }
            let Bounds { least, most } = self.proved;
            if least == most {
                return Ok(Some(least));
            }
            let is_moot = self.threshold.is_some_and(|it| !(least + 1..=most).contains(&it));
            if !self.search.is_under_way() || is_moot {
                self.threshold = (self.turn != Turn::Exhaustive).then(|| self.next_threshold());
                self.passes += 1;
                self.search.start(self.quest.side, self.threshold, board);
            }
            let history = self.history.as_mut().expect("it is not dropped yet");
            let Some(bounds) = self.search.run(lister, (view, history), board)? else {
                return Ok(None);
            };
            self.proved = self.proved.and(bounds);
        }
    }
}

impl<'a> Engine<'a> for PrunedSearch<'a> {
    fn run(
        &mut self,
        lister: &mut dyn Lister,
        view: &mut TableView,
        board: Option<&Board>,
    ) -> Result<Option<i64>, Halt> {
        if self.steps >= self.turn_end {
            self.take_turns(board)?;
        }
        let board = board.filter(|_| self.turn != Turn::InOrder);
        if let Some(known) = self.search.known(self.quest.side) {
            self.proved = self.proved.and(known.bounds);
        }
        if let Some(board) = board {
            self.search.catch_up(board);
        }
        let started = lister.steps().used();
        let found = self.search_on(lister, view, board);
        self.search.table.let_go();
        let steps = lister.steps().used() - started;
        self.steps += steps;
        if let (Ok(None), Some(history)) = (&found, &mut self.history) {
            history.play_at_random(lister, &self.quest, steps)?;
        }
        found
    }

    fn for_helper(
        &self,
        allowance: &Arc<Allowance>,
        _: usize,
    ) -> Option<Box<dyn Engine<'a> + Send + 'a>> {
        let search = ThresholdSearch::new(&self.quest, self.search.table.table, allowance).ok()?;
        let mut lease = Lease::new(allowance);
        lease.cover(History::BYTES).ok()?;
        let mut helper = Self::of(self.quest, search, self.history.clone()?, Err(lease));
        (helper.proved, helper.passes) = (self.proved, self.passes.saturating_sub(1));
        (helper.steps, helper.turn_end) = (self.steps, self.turn_end);
        helper.turn = if self.turn == Turn::InOrder { Turn::Learnt } else { self.turn };
        Some(Box::new(helper))
    }
}

impl Drop for PrunedSearch<'_> {
    fn drop(&mut self) {
        if let (Ok(home), Some(history)) = (&self.home, self.history.take()) {
            home.put_back(history);
        }
    }
}
