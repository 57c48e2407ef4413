//! Everything that rules hold on a server, under one ceiling: loaded modules, the tables of their
//! games, and the working memory of the cases that are under way.
//!
//! - Memory is granted before it is used.
//! - A table is evicted whole, and only while no search uses it. A search that lost entries
//!   halfway could take exponential time.
//! - A sixteenth of the ceiling is kept for trials and small cases, so that they go on beside a huge one.

mod budget;
mod counters;
mod large_cases;
#[path = "../../../../search/src/table/overlap.rs"]
mod overlap;
#[path = "../../../../search/src/table/recent_keys.rs"]
mod recent_keys;
#[path = "../../../../search/src/table/view.rs"]
mod table;
#[path = "../../../../search/src/table/tiles.rs"]
mod tiles;
#[path = "../../../../search/src/table/shared.rs"]
mod values;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use foldhash::fast::RandomState;
use parking_lot::Mutex;
use perfectplay_rules::{Data, Fallible, Module, Parameters, Text};
use perfectplay_search::TableStats;

use self::counters::{Counters, Reservation};
use self::large_cases::LargeCases;

pub(super) use self::budget::{CaseBudget, LONGEST_OPERATION, ResultMemory, Shortage, out_of_time};
pub(super) use self::table::Table;
pub(super) use self::values::Values;

/// A slot in a map, and the allocations that every module or game has.
const ENTRY_BYTES: usize = 512;
/// Freeing more than this would make a trial slow.
const LARGEST_EVICTED_BY_TRIAL: usize = 1 << 20;

struct Loaded {
    module: Arc<Module>,
    last_used: AtomicU64,
    reservation: Reservation,
}

type GameKey = (Text, Parameters);

/// How much of the memory that is kept in reserve a request may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Priority {
    Trial,
    Small,
    Large,
}

enum Evictable {
    Module(Text),
    Game(GameKey),
}

pub(super) struct Store {
    pub(super) ceiling: usize,
    large_cases: Arc<LargeCases>,
    counters: Arc<Counters>,
    modules: DashMap<Text, Loaded, RandomState>,
    games: DashMap<GameKey, Arc<Values>, RandomState>,
    /// Counts uses, to tell which entry was used least recently.
    clock: AtomicU64,
    evicting: Mutex<()>,
}

impl Store {
    pub(super) fn new(ceiling: usize) -> Self {
        Self {
            ceiling,
            large_cases: Arc::default(),
            counters: Arc::default(),
            modules: DashMap::with_hasher_and_shard_amount(RandomState::default(), 16),
            games: DashMap::with_hasher_and_shard_amount(RandomState::default(), 16),
            clock: AtomicU64::new(0),
            evicting: Mutex::new(()),
        }
    }

    pub(super) fn stats(&self) -> TableStats {
        self.counters.stats()
    }

    pub(super) fn bytes_ever_granted(&self) -> u64 {
        self.counters.ever_granted.load(Relaxed)
    }

    /// How many rules files are loaded, and how many games have a table.
    pub(super) fn counts(&self) -> (usize, usize) {
        (self.modules.len(), self.games.len())
    }

    fn now(&self) -> u64 {
        self.clock.fetch_add(1, Relaxed)
    }

    pub(super) fn module(&self, text: &Text) -> Option<Arc<Module>> {
        let loaded = self.modules.get(text)?;
        loaded.last_used.store(self.now(), Relaxed);
        Some(Arc::clone(&loaded.module))
    }

    /// Keeps `module`, or returns the equal one that another worker has loaded meanwhile.
    pub(super) fn add_module(&self, module: Module, budget: &CaseBudget) -> Fallible<Arc<Module>> {
        let reservation = budget.reserve(module.bytes() + ENTRY_BYTES)?;
        let (text, last_used) = (module.text().clone(), self.now().into());
        let loaded = Loaded { module: Arc::new(module), last_used, reservation };
        Ok(Arc::clone(&self.modules.entry(text).or_insert(loaded).module))
    }

    /// Keeps a module whose memory someone else pays for.
    pub(super) fn borrow_module(&self, module: &Arc<Module>) {
        let reservation = Reservation { counters: Arc::clone(&self.counters), bytes: 0.into() };
        let loaded =
            Loaded { module: Arc::clone(module), last_used: self.now().into(), reservation };
        self.modules.insert(module.text().clone(), loaded);
    }

    /// The table of one game: a module with one choice of parameters.
    pub(super) fn game(
        &self,
        module: &Arc<Module>,
        parameters: &Parameters,
        budget: &CaseBudget,
    ) -> Fallible<Arc<Values>> {
        let key = (module.text().clone(), Arc::clone(parameters));
        let known = self.games.get(&key).map(|values| Arc::clone(&values));
        let values = match known {
            Some(values) => values,
            None => {
                let own_bytes = ENTRY_BYTES + Values::EMPTY_BYTES + size_of_val(&parameters[..]);
                let bytes = parameters.iter().flatten().map(Data::bytes);
                let reservation = budget.reserve(bytes.fold(own_bytes, usize::saturating_add))?;
                let values = Arc::new(Values::new(Arc::clone(module), reservation));
                Arc::clone(&self.games.entry(key).or_insert(values))
            }
        };
        values.last_used.store(self.now(), Relaxed);
        Ok(values)
    }

    /// Lets no new search use `values`, so that their memory is free once the current ones end.
    pub(super) fn discard(&self, parameters: &Parameters, values: &Arc<Values>) {
        values.is_discarded.store(true, Relaxed);
        let key = (values.module.text().clone(), Arc::clone(parameters));
        self.games.remove_if(&key, |_, kept| Arc::ptr_eq(kept, values));
    }

    /// The most that one trial may add.
    fn trial_bytes(&self) -> usize {
        self.ceiling / 32
    }

    /// A case up to this size never waits for another to be alone.
    fn small_case_bytes(&self) -> usize {
        self.ceiling / 64
    }

    /// One up to this size does so only if the other has run out of memory while alone.
    fn middling_case_bytes(&self) -> usize {
        self.ceiling / 8
    }

    /// The most for one case. It leaves room for small ones, so their presence refuses no case.
    fn largest_case_bytes(&self) -> usize {
        self.ceiling / 8 * 7
    }

    /// The most that may be in use after a grant.
    fn limit(&self, priority: Priority) -> usize {
        match priority {
            Priority::Trial => self.ceiling,
            Priority::Small => self.ceiling - self.ceiling / 32,
            Priority::Large => self.ceiling - self.ceiling / 16,
        }
    }

    fn grant(&self, bytes: usize, priority: Priority) -> bool {
        let (limit, is_trial) = (self.limit(priority), priority == Priority::Trial);
        if self.counters.add_within(bytes, limit) {
            return true;
        }
        let evicting = match (bytes > limit, is_trial) {
            (true, _) => None,
            (false, true) => self.evicting.try_lock(),
            (false, false) => Some(self.evicting.lock()),
        };
        if evicting.is_none() {
            return false;
        }
        let largest = if is_trial { LARGEST_EVICTED_BY_TRIAL } else { usize::MAX };
        // Some more is freed than is needed, or every grant would look through all entries.
        let target = (limit - bytes).saturating_sub(limit / 8);
        while !self.counters.add_within(bytes, limit) {
            if !self.evict_down_to(target, largest) {
                return self.counters.add_within(bytes, limit);
            }
        }
        true
    }

    /// Evicts idle entries, least recently used first. Returns whether there was any.
    fn evict_down_to(&self, target: usize, largest: usize) -> bool {
        let is_idle_module = |loaded: &Loaded| {
            Arc::strong_count(&loaded.module) == 1 && loaded.reservation.bytes() <= largest
        };
        let is_idle_game =
            |values: &Arc<Values>| Arc::strong_count(values) == 1 && values.bytes() <= largest;
        let mut idle = Vec::new();
        for entry in self.modules.iter().filter(|entry| is_idle_module(entry)) {
            idle.push((entry.last_used.load(Relaxed), Evictable::Module(entry.key().clone())));
        }
        for entry in self.games.iter().filter(|entry| is_idle_game(entry)) {
            idle.push((entry.last_used.load(Relaxed), Evictable::Game(entry.key().clone())));
        }
        idle.sort_unstable_by_key(|&(last_used, _)| last_used);
        let mut has_evicted = false;
        for (_, key) in idle {
            has_evicted |= match key {
                Evictable::Module(text) => {
                    self.modules.remove_if(&text, |_, loaded| is_idle_module(loaded)).is_some()
                }
                Evictable::Game(key) => {
                    self.games.remove_if(&key, |_, values| is_idle_game(values)).is_some()
                }
            };
            if self.counters.bytes() <= target {
                break;
            }
        }
        has_evicted
    }
}
