//! Alpha-beta search with a window of no width: it finds whether a state's value reaches a threshold.
//!
//! Every result is a pair of bounds that the moves prove, whatever their order and the threshold.
//! The order and the threshold only decide which moves can be left out.

use std::cmp::Reverse;
use std::sync::Arc;

use super::bounds::{Bounds, BoundsTable, BoundsView, ENDLESS, Known, MOST_SCORE, TOO_LARGE};
use super::engine::{Board, LEAST_MARKED_STEPS, MOST_MOVES, Quest, TOO_MANY_MOVES, cover_stack};
use super::history::{History, MERIT_PER_REPLY};
use super::names::Namer;
use crate::values::TableView;
use crate::{
    Allowance, Glance, Goal, Halt, Lease, Listed, Lister, MOST_GLANCES, MoveList, Play, Sequel,
    Side,
};

/// So many moves are listed at first, and then four times as many each time.
const FIRST_MOVES: usize = 64;
/// The same, if they are tried in the order of the rules.
const FIRST_MOVES_IN_ORDER: usize = 2;

/// Moves that take at most so many steps cost less than a look-up does.
const QUICK_LISTING: u64 = 32;
/// Any others are looked ahead of only if the search of one takes so many times as long.
const SEARCH_PER_LOOK: u64 = 3;
/// What the search itself takes for each state, and for each of its moves.
pub(crate) const STATE_STEPS: usize = 24;
pub(crate) const MOVE_STEPS: usize = 4;

/// So many states of the path are looked up again after a pause, in case another thread has won.
const WATCHED_LEVELS: usize = 64;

/// The value that is asked about, or nothing if the exact one is wanted and nothing is pruned.
pub(super) type Threshold = Option<i64>;

/// A move whose worth the table did not decide.
#[derive(Clone, Copy)]
struct Candidate {
    entry: u32,
    /// One more than its place among the moves of its state, or 0 if that is too large.
    place: u8,
    /// The same for the best move after it.
    best_reply: u8,
    name: u16,
    rank: Rank,
}

/// The greater goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    was_best: bool,
    points: i64,
    merit: i32,
}

/// One state on the path.
struct Level {
    entry: usize,
    side: Side,
    /// Whether its mover is the second player of the question.
    is_second: bool,
    threshold: Threshold,
    /// The bounds of the best of the moves so far.
    found: Bounds,
    best: u8,

    first_entry: usize,
    first_candidate: usize,
    next_candidate: usize,
    /// How many moves have been listed, and whether more may follow.
    listed: usize,
    has_more: bool,
    /// Whether no move to another state has mattered.
    is_ended: bool,
    mark: Option<u64>,
    /// The counts of states and steps at its start.
    started: (u64, u64),
}

const NO_MOVE: Bounds = Bounds { least: -ENDLESS, most: -ENDLESS };

pub(super) struct ThresholdSearch<'a> {
    pub(super) play: Play,
    /// The bounds of every value of the game.
    pub(super) range: Bounds,
    pub(super) table: BoundsView<'a>,
    /// The first entry is the question.
    moves: MoveList,
    levels: Vec<Level>,
    candidates: Vec<Candidate>,
    pub(super) states: u64,
    /// How many of those were not in the table.
    pub(super) new_states: u64,
    /// Whether it tries moves in the order of the rules, and lists them as late as it can.
    is_in_order: bool,
    /// How many searches in that order have ended at their first move, and how many at a later one.
    pub(super) hits_and_misses: [u64; 2],
    /// What the moves of a state have lately taken.
    listing_steps: u64,
    /// The states after the newest candidates, and what a look at each has shown.
    glanced: Vec<(Listed, Side)>,
    glances: Vec<Glance>,
    lease: Lease,
}

#[inline]
fn decides(bounds: Bounds, threshold: Threshold) -> bool {
    bounds.least == bounds.most
        || threshold.is_some_and(|it| bounds.least >= it || bounds.most < it)
}

impl Level {
    #[inline]
    fn add(&mut self, worth: Bounds, place: u8) {
        self.found = self.found.max(worth);
        if self.threshold.is_some_and(|threshold| worth.least >= threshold) {
            self.best = place;
        }
    }

    #[inline]
    fn is_refuted(&self) -> bool {
        self.threshold.is_some_and(|threshold| self.found.least >= threshold)
    }
}

#[inline]
fn points_of(entry: &Listed, play: Play) -> i64 {
    if play.goal == Goal::Scoring { entry.number } else { 0 }
}

/// What a move is worth to its maker, if these are the bounds of the state after it.
#[inline]
fn worth(entry: &Listed, after: Bounds, play: Play) -> Bounds {
    if entry.sequel == Sequel::Again { after } else { -after }.plus(points_of(entry, play))
}

impl<'a> ThresholdSearch<'a> {
    pub(super) fn new(
        quest: &Quest,
        table: &'a BoundsTable,
        allowance: &Arc<Allowance>,
    ) -> Result<Self, Halt> {
        let (play, mut moves, lease) = (quest.play, MoveList::default(), Lease::new(allowance));
        moves.push_state(quest.state)?;
        let range =
            if play.goal == Goal::Scoring { Bounds::ANY } else { Bounds { least: -1, most: 1 } };
        let (levels, candidates, states, new_states, listing_steps, glanced, glances) =
            Default::default();
        let table = BoundsView::new(table);
        Ok(Self {
            play,
            range,
            table,
            moves,
            levels,
            candidates,
            states,
            new_states,
            is_in_order: false,
            hits_and_misses: [0; 2],
            listing_steps,
            glanced,
            glances,
            lease,
        })
    }

    /// A search of the same question that keeps to the order of the rules.
    pub(super) fn in_order(&self, quest: &Quest) -> Result<Self, Halt> {
        Ok(Self {
            is_in_order: true,
            ..Self::new(quest, self.table.table, self.lease.allowance())?
        })
    }

    fn key(&self, entry: usize) -> &[u8] {
        self.moves.key(&self.moves.entries()[entry])
    }

    pub(super) fn is_under_way(&self) -> bool {
        !self.levels.is_empty()
    }

    /// What the table has of the question.
    pub(super) fn known(&mut self, side: Side) -> Option<Known> {
        let key = self.moves.key_and_head(&self.moves.entries()[0]);
        self.table.get(&self.table.address(key, side), key.0)
    }

    /// Drops what is under way, and starts on the question.
    pub(super) fn start(&mut self, side: Side, threshold: Threshold, board: Option<&Board>) {
        self.unwind(0, board);
        let best = self.known(side).map_or(0, |known| known.best);
        self.push_level(0, (side, false), threshold, best, 0);
    }

    fn push_level(
        &mut self,
        entry: usize,
        (side, is_second): (Side, bool),
        threshold: Threshold,
        best: u8,
        steps: u64,
    ) {
        let (first_entry, first_candidate) = (self.moves.height(), self.candidates.len());
        self.levels.push(Level {
            entry,
            side,
            is_second,
            threshold,
            found: NO_MOVE,
            best,
            first_entry,
            first_candidate,
            next_candidate: first_candidate,
            listed: 0,
            has_more: true,
            is_ended: false,
            mark: None,
            started: (self.states, steps),
        });
        self.states += 1;
    }

    /// Drops all levels but the first `depth`.
    #[inline]
    pub(super) fn unwind(&mut self, depth: usize, board: Option<&Board>) {
        let Some(lowest) = self.levels.get(depth) else { return };
        self.moves.truncate(lowest.first_entry);
        self.candidates.truncate(lowest.first_candidate);
        if let Some(board) = board {
            self.levels[depth..]
                .iter()
                .filter_map(|level| level.mark)
                .for_each(|it| board.unmark(it));
        }
        self.levels.truncate(depth);
    }

    /// Leaves the states that another thread has decided meanwhile, and tells of the others.
    pub(super) fn catch_up(&mut self, board: &Board) {
        for depth in 1..self.levels.len().min(WATCHED_LEVELS) {
            let level = &mut self.levels[depth];
            let key = self.moves.key_and_head(&self.moves.entries()[level.entry]);
            let address = self.table.address(key, level.side);
            if self
                .table
                .get(&address, key.0)
                .is_some_and(|known| decides(known.bounds, level.threshold))
            {
                return self.unwind(depth, Some(board));
            }
            level.mark = Some(address.hash());
            board.mark(address.hash());
        }
    }

    /// Goes on until the question is decided, or a pause is due.
    pub(super) fn run(
        &mut self,
        lister: &mut dyn Lister,
        (view, history): (&mut TableView, &mut History),
        board: Option<&Board>,
    ) -> Result<Option<Bounds>, Halt> {
        while !lister.steps().is_pause_due() {
            let level = self.levels.last().expect("it has been started");
            let is_open = !level.is_refuted();
            if is_open && level.next_candidate < self.candidates.len() {
                self.try_candidate(lister.steps().used(), history, board)?;
            } else if is_open && level.has_more {
                self.gather(lister, view, history)?;
            } else {
                let bounds = self.finish(lister.steps().used(), view, history, board)?;
                if self.levels.is_empty() {
                    return Ok(Some(bounds));
                }
                self.settle_candidate(bounds);
            }
        }
        Ok(None)
    }

    /// Gives the top level's current candidate the bounds of the state after it.
    #[inline]
    fn settle_candidate(&mut self, after: Bounds) {
        let level = self.levels.last_mut().expect("it has made the move");
        let candidate = self.candidates[level.next_candidate];
        let entry = &self.moves.entries()[candidate.entry as usize];
        level.add(worth(entry, after, self.play), candidate.place);
        level.next_candidate += 1;
    }

    /// Picks the top level's next candidate with a view to the other threads. Where one move will
    /// probably settle the state, all work on the same one. Elsewhere each takes a move of its own.
    fn share_out(&mut self, board: &Board, history: &History) {
        let Self { play, table, moves, levels, candidates, .. } = self;
        let level = levels.last().expect("it has been started");
        let joins = level.threshold.is_some() && history.mostly_refutes(level.is_second);
        let is_taken = |candidate: &Candidate| {
            let entry = &moves.entries()[candidate.entry as usize];
            board.is_marked(
                table
                    .address(moves.key_and_head(entry), entry.sequel.next_side(level.side, *play))
                    .hash(),
            )
        };
        let open = &mut candidates[level.next_candidate..];
        if let Some(place) =
            open.iter().take(FIRST_MOVES).position(|candidate| is_taken(candidate) == joins)
        {
            open[..=place].rotate_right(1);
        }
    }

    #[inline]
    fn try_candidate(
        &mut self,
        steps: u64,
        history: &History,
        board: Option<&Board>,
    ) -> Result<(), Halt> {
        let (depth, play) = (self.levels.len(), self.play);
        let board_here = board.filter(|_| history.steps_at(depth) >= LEAST_MARKED_STEPS);
        if let Some(board) = board_here {
            self.share_out(board, history);
        }
        let level = &self.levels[depth - 1];
        let candidate = self.candidates[level.next_candidate];
        let entry = self.moves.entries()[candidate.entry as usize];
        let (key, side) =
            (self.moves.key_and_head(&entry), entry.sequel.next_side(level.side, play));
        let mut mark = None;
        if level.next_candidate > level.first_candidate || board.is_some() {
            // The search of an earlier move, or another thread, may have come across this state.
            let address = self.table.address(key, side);
            if let Some(Known { bounds, .. }) = self.table.get(&address, key.0)
                && decides(worth(&entry, bounds, play), level.threshold)
            {
                self.settle_candidate(bounds);
                return Ok(());
            }
            mark = board_here.inspect(|board| board.mark(address.hash())).map(|_| address.hash());
        }
        // Brent's method, as in the plain search. It may miss a cycle, which then fills the stack.
        let earlier = &self.levels[(1 << depth.ilog2()) - 1];
        let (points, is_again) = (points_of(&entry, play), entry.sequel == Sequel::Again);
        let threshold =
            level.threshold.map(|it| if is_again { it - points } else { points - it + 1 });
        if (earlier.side, self.key(earlier.entry)) == (side, key.0) {
            return Err(Halt::Unsuitable);
        } else if threshold.is_some_and(|it| it.abs() > 4 * MOST_SCORE) {
            return Err(TOO_LARGE);
        }
        let mover = (side, level.is_second ^ !is_again);
        self.push_level(candidate.entry as usize, mover, threshold, candidate.best_reply, steps);
        self.levels[depth].mark = mark;
        Ok(())
    }

    /// Lists the top level's next moves, and makes candidates of those that the table does not decide.
    fn gather(
        &mut self,
        lister: &mut dyn Lister,
        view: &mut TableView,
        history: &History,
    ) -> Result<(), Halt> {
        let Self { play, table, moves, levels, candidates, .. } = self;
        let (play, level) = (*play, levels.last_mut().expect("it has been started"));
        let first = if self.is_in_order { FIRST_MOVES_IN_ORDER } else { FIRST_MOVES };
        let wanted = level.listed..first.max(4 * level.listed);
        if wanted.end > 2 * MOST_MOVES {
            return Err(TOO_MANY_MOVES);
        }
        moves.truncate(level.first_entry);
        candidates.truncate(level.first_candidate);
        level.next_candidate = level.first_candidate;
        let steps_before = lister.steps().used();
        level.has_more = lister.list_entry(level.entry, level.side, wanted.clone(), moves)?;
        let steps = lister.steps().used() - steps_before;
        self.listing_steps = (7 * self.listing_steps + steps).div_ceil(8);
        level.listed = wanted.end;
        let entries = &moves.entries()[level.first_entry..];
        let place_of = |index: usize| u8::try_from(wanted.start + index + 1).unwrap_or(0);
        lister.steps().count(STATE_STEPS + MOVE_STEPS * entries.len());
        for (index, entry) in entries.iter().enumerate() {
            if entry.has_more {
                return Err(Halt::Unsupported("moves that leave a `Sum`, except for `grundy`"));
            } else if points_of(entry, play).unsigned_abs() > MOST_SCORE as u64 {
                return Err(TOO_LARGE);
            } else if !entry.has_state() {
                let value = Glance::worth_of_ending(entry.number, entry.sequel, play.goal);
                level.add(Bounds::exactly(value), place_of(index));
            }
        }
        if level.is_refuted() || entries.is_empty() {
            level.is_ended = wanted.start == 0;
            return Ok(());
        }
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.has_state()) {
            let side = entry.sequel.next_side(level.side, play);
            table.prefetch(&table.address(moves.key_and_head(entry), side));
            let (place, points) = (place_of(index), points_of(entry, play));
            let rank = Rank { was_best: place != 0 && place == level.best, points, merit: 0 };
            let entry = (level.first_entry + index) as u32;
            candidates.push(Candidate { entry, place, best_reply: 0, name: 0, rank });
        }
        let (count, sorts) = (
            candidates.len() - level.first_candidate,
            level.threshold.is_some() && !self.is_in_order,
        );
        // Quick moves are listed while the table's entries are on their way from memory.
        let looks_first = self.listing_steps <= QUICK_LISTING;
        let look_steps = SEARCH_PER_LOOK * count as u64 * self.listing_steps;
        let looks_ahead = sorts
            && count > 1
            && (looks_first || history.steps_at(self.levels.len()) >= look_steps);
        if looks_ahead && looks_first {
            self.look_ahead(lister)?;
        }
        self.look_up(view);
        if looks_ahead && !looks_first && !self.levels.last().is_some_and(Level::is_refuted) {
            self.look_ahead(lister)?;
        }
        if sorts {
            self.sort(history);
        }
        let levels = self.levels.capacity() * size_of::<Level>();
        let candidates = self.candidates.capacity() * size_of::<Candidate>();
        cover_stack(&mut self.lease, self.moves.capacity_bytes() + levels + candidates)
    }

    /// Drops the top level's candidates that are decided by what `examine` finds of the state after them.
    #[inline(always)]
    fn sift(
        &mut self,
        mut examine: impl FnMut(&mut BoundsView, &MoveList, (&Listed, Side), &mut Candidate) -> Bounds,
    ) {
        let Self { play, table, moves, levels, candidates, .. } = self;
        let level = levels.last_mut().expect("it has been started");
        let mut kept = level.first_candidate;
        for index in level.first_candidate..candidates.len() {
            if level.is_refuted() {
                break;
            }
            let mut candidate = candidates[index];
            let entry = &moves.entries()[candidate.entry as usize];
            let side = entry.sequel.next_side(level.side, *play);
            let worth = worth(entry, examine(table, moves, (entry, side), &mut candidate), *play);
            if decides(worth, level.threshold) {
                level.add(worth, candidate.place);
            } else {
                candidates[kept] = candidate;
                kept += 1;
            }
        }
        candidates.truncate(kept);
    }

    fn look_up(&mut self, view: &mut TableView) {
        self.sift(|table, moves, (entry, side), candidate| {
            let known =
                table.get(&table.address(moves.key_and_head(entry), side), moves.key(entry));
            view.count_hits(known.is_some().into());
            candidate.best_reply = known.map_or(0, |known| known.best);
            known.map_or(Bounds::ANY, |known| known.bounds)
        });
    }

    /// Finds the moves after which the game can end at once, and counts the replies to the others.
    fn look_ahead(&mut self, lister: &mut dyn Lister) -> Result<(), Halt> {
        let (range, play, level) =
            (self.range, self.play, self.levels.last().expect("it has been started"));
        let entries = self.candidates[level.first_candidate..]
            .iter()
            .map(|it| self.moves.entries()[it.entry as usize]);
        self.glanced.clear();
        self.glanced.extend(entries.map(|entry| (entry, entry.sequel.next_side(level.side, play))));
        let mut glances = std::mem::take(&mut self.glances);
        glances.clear();
        self.glanced
            .chunks(MOST_GLANCES)
            .try_for_each(|states| lister.glance(&self.moves, states, &mut glances))?;
        let mut next = glances.iter();
        self.sift(|_, _, (entry, _), candidate| {
            let glance = next.next().expect("each state has one");
            if entry.sequel != Sequel::Again {
                candidate.rank.merit -= MERIT_PER_REPLY * glance.open_moves as i32;
            }
            let ending = glance.best_ending.filter(|it| it.unsigned_abs() <= MOST_SCORE as u64);
            match (glance.open_moves, glance.has_more, glance.best_ending) {
                (0, false, None) => Bounds::exactly(play.stuck() as i64),
                (0, false, _) if let Some(ending) = ending => Bounds::exactly(ending),
                _ => Bounds { least: ending.unwrap_or(range.least), most: range.most },
            }
        });
        self.glances = glances;
        Ok(())
    }

    /// Sorts the top level's candidates: the best move of an earlier search, then by points, and
    /// then by their history and by how few replies they leave.
    fn sort(&mut self, history: &History) {
        let Self { moves, levels, candidates, .. } = self;
        let level = levels.last().expect("it has been started");
        let candidates = &mut candidates[level.first_candidate..];
        if candidates.len() > 1 && !level.is_refuted() {
            let namer = Namer::new(moves, &moves.entries()[level.entry], level.is_second);
            for candidate in &mut *candidates {
                candidate.name = namer.name(moves, &moves.entries()[candidate.entry as usize]);
                candidate.rank.merit += history.merit(candidate.name);
            }
            candidates.sort_by_key(|candidate| Reverse(candidate.rank));
        }
    }

    /// Ends the top level, and returns its bounds.
    #[inline]
    fn finish(
        &mut self,
        steps: u64,
        view: &mut TableView,
        history: &mut History,
        board: Option<&Board>,
    ) -> Result<Bounds, Halt> {
        let depth = self.levels.len() - 1;
        let level = &self.levels[depth];
        let is_refuted = level.is_refuted();
        let bounds = match level.found {
            found if is_refuted => Bounds { most: self.range.most, ..found },
            NO_MOVE => Bounds::exactly(self.play.stuck() as i64),
            found => found,
        };
        let work = (1 + (self.states - level.started.0).ilog2()).min(31) as u8;
        if is_refuted && self.is_in_order {
            // Near the end of a game, any move may do.
            self.hits_and_misses[usize::from(level.best != 1)] += u64::from(work > 2);
        } else if is_refuted && self.candidates.len() - level.first_candidate > 1 {
            for tried in level.first_candidate..level.next_candidate {
                history.note_attempt(
                    self.candidates[tried].name,
                    tried + 1 == level.next_candidate,
                    work,
                );
            }
        }
        if !self.is_in_order {
            history.note_search(depth, steps - level.started.1, level.is_second, is_refuted);
        }
        let state = (self.moves.key_and_head(&self.moves.entries()[level.entry]), level.side);
        let known = Known { bounds, best: level.best, work };
        // A state that one of its own moves has ended is found again more quickly than it is looked up.
        let is_worth_it = !level.is_ended || self.listing_steps > QUICK_LISTING;
        self.new_states +=
            u64::from(!is_worth_it || self.table.store(state, known, is_refuted, view)?);
        self.unwind(depth, board);
        Ok(bounds)
    }
}
