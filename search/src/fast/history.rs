//! What a pruned search learns of the moves of its game, in order to try the best first.

use fastrand::Rng;
use parking_lot::Mutex;

use super::engine::{LEAST_MARKED_STEPS, Quest};
use super::names::{NAMES, Namer};
use crate::values::TableView;
use crate::{Glance, Goal, Halt, Lister, MoveList, Sequel, Stop};

const RANDOM_GAMES: u32 = 2_000;
const LONGEST_GAME: usize = 256;
const MOST_CHOICES: usize = 256;
/// Random games get at most this share of the search's work.
const STEPS_PER_GAME_STEP: u64 = 4;
const FULL: i32 = 1 << 14;
/// What each reply that a move leaves takes from its merit.
pub(super) const MERIT_PER_REPLY: i32 = FULL / 4;
/// Until a search at some depth has ended, it counts as huge.
const NO_STEPS: u32 = u32::MAX / 2;
/// All states deeper than this share one count.
const DEPTHS: usize = 128;

#[derive(Clone, Copy, Default)]
struct Record {
    /// From `-FULL` to `FULL`: whether it has lately refuted its state, or failed to.
    cutoffs: i16,
    /// Likewise, how the random games in which it was played have ended for its maker.
    prior: i16,
    lead: i16,
    games: i16,
}

#[derive(Clone)]
pub(super) struct History {
    by_name: Box<[Record]>,

    /// For each depth, how many steps the search of a state there has lately taken.
    steps: [u32; DEPTHS],
    /// For each player, how many more states were lately refuted than not.
    refutations: [i8; 2],
    games: u32,
    /// The steps that random games may still take.
    credit: i64,
    rng: Rng,
}

/// The histories of a game that no search is using.
#[derive(Default)]
pub(super) struct Histories(Mutex<Vec<History>>);

impl Histories {
    pub(super) fn take(&self, view: &mut TableView) -> Result<History, Stop> {
        if let Some(history) = self.0.lock().pop() {
            return Ok(history);
        }
        view.pay(History::BYTES)?;
        let by_name = vec![Record::default(); NAMES].into();
        Ok(History {
            by_name,
            steps: [NO_STEPS; DEPTHS],
            refutations: [0; 2],
            games: 0,
            credit: 0,
            rng: Rng::with_seed(0),
        })
    }

    pub(super) fn put_back(&self, history: History) {
        self.0.lock().push(history);
    }
}

impl History {
    pub(super) const BYTES: usize = NAMES * size_of::<Record>() + 2 * size_of::<Self>();

    /// The higher, the better a move of this name has done.
    #[inline]
    pub(super) fn merit(&self, name: u16) -> i32 {
        let record = self.by_name[usize::from(name) % NAMES];
        i32::from(record.cutoffs) + 2 * i32::from(record.prior)
    }

    /// Notes whether a move has refuted a state whose search has taken 2^`work` states.
    #[inline]
    pub(super) fn note_attempt(&mut self, name: u16, has_refuted: bool, work: u8) {
        let cutoffs = &mut self.by_name[usize::from(name) % NAMES].cutoffs;
        let gap = if has_refuted { FULL } else { -FULL } - i32::from(*cutoffs);
        *cutoffs += (gap * i32::from(work) / 256) as i16;
    }

    #[inline]
    pub(super) fn steps_at(&self, depth: usize) -> u64 {
        self.steps[depth.min(DEPTHS - 1)].into()
    }

    /// Whether this player has lately refuted most states that were worth sharing among threads.
    #[inline]
    pub(super) fn mostly_refutes(&self, is_second: bool) -> bool {
        self.refutations[usize::from(is_second)] >= 0
    }

    #[inline]
    pub(super) fn note_search(
        &mut self,
        depth: usize,
        steps: u64,
        is_second: bool,
        is_refuted: bool,
    ) {
        let mean = &mut self.steps[depth.min(DEPTHS - 1)];
        let steps = steps.min(u64::from(NO_STEPS / 2)) as u32;
        *mean = if *mean == NO_STEPS { steps } else { *mean - *mean / 32 + steps / 32 };
        if u64::from(steps) >= LEAST_MARKED_STEPS {
            let lead = &mut self.refutations[usize::from(is_second)];
            *lead = (*lead + if is_refuted { 1 } else { -1 }).clamp(-8, 8);
        }
    }

    /// Plays the random games that so many more `steps` of search pay for.
    pub(super) fn play_at_random(
        &mut self,
        lister: &mut dyn Lister,
        quest: &Quest,
        steps: u64,
    ) -> Result<(), Halt> {
        self.credit += (steps / STEPS_PER_GAME_STEP) as i64;
        let (mut moves, mut played) = Default::default();
        while self.games < RANDOM_GAMES && self.credit > 0 {
            let started = lister.steps().used();
            let lead = self.play_one(lister, quest, &mut moves, &mut played)?.signum() as i16;
            for (name, is_second) in played.drain(..) {
                let record = &mut self.by_name[usize::from(name) % NAMES];
                if record.games < i16::MAX {
                    record.games += 1;
                    record.lead += if is_second { -lead } else { lead };
                    record.prior =
                        (i32::from(record.lead) * FULL / (i32::from(record.games) + 16)) as i16;
                }
            }
            self.games += 1;
            self.credit -= (lister.steps().used() - started) as i64;
        }
        Ok(())
    }

    /// Returns the first player's lead. `played` gets each move's name, and whether the second made it.
    fn play_one(
        &mut self,
        lister: &mut dyn Lister,
        quest: &Quest,
        moves: &mut MoveList,
        played: &mut Vec<(u16, bool)>,
    ) -> Result<i64, Halt> {
        let (mut side, goal, mut lead, mut is_second) = (quest.side, quest.play.goal, 0_i64, false);
        moves.truncate(0);
        moves.push_state(quest.state)?;
        for _ in 0..LONGEST_GAME {
            lister.list_entry(0, side, 0..MOST_CHOICES, moves)?;
            lister.steps().spend(8 + moves.height())?;
            let for_first = |worth: i64| if is_second { worth.saturating_neg() } else { worth };
            let (state, entries) = moves.entries().split_first().expect("the state is the first");
            let glance = Glance::of(entries, false, goal);
            // A player takes an ending that is good, and otherwise avoids it.
            if glance.open_moves == 0 || glance.best_ending > Some(0) {
                let last = glance.best_ending.unwrap_or(quest.play.stuck() as i64);
                return Ok(lead.saturating_add(for_first(last)));
            }
            let choice = self.rng.u32(..glance.open_moves as u32) as usize;
            let mut open = (1..).zip(entries).filter(|(_, entry)| entry.has_state());
            let (index, &entry) = open.nth(choice).expect("they have been counted");
            played.push((Namer::new(moves, state, is_second).name(moves, &entry), is_second));
            if goal == Goal::Scoring {
                lead = lead.saturating_add(for_first(entry.number));
            }
            moves.truncate(index + 1);
            moves.remove(0..index);
            side = entry.sequel.next_side(side, quest.play);
            is_second ^= entry.sequel != Sequel::Again;
        }
        Ok(lead)
    }
}
