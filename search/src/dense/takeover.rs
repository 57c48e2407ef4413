//! Decides when an array takes over from the search of one question, and fills it.
//!
//! An array costs less for each state, but values states that the search may never need. So it
//! starts only when it would take at most a few times as long as the search has taken: as many times
//! as a state is quicker in it, and at most [`MOST_HEAD_START`].

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::survey::Survey;
use crate::fast::{Aim, Pruning, Quest};
use crate::region::Fields;
use crate::values::TableView;
use crate::{Array, ArrayPlan, Halt, Lister, Stop};

const MOST_HEAD_START: u64 = 8;
/// A search waits for its table, so its own steps take so many times as long as those of `moves`.
const SLOWNESS: u64 = 4;
/// An array needs compiled moves, which are not worth making for less work than this.
pub(crate) const ARRAY_EFFORT: u64 = 3_000_000;
/// The sample games for an array get at most this share of the search's work.
const EFFORT_PER_SURVEY: u64 = 4;
const MOST_BYTES: usize = 2 << 30;

/// The last array of a game, if it holds all its values.
#[derive(Default)]
pub(crate) struct SharedArray {
    kept: Mutex<Option<Filled>>,
    /// A second array shows that a game gets several questions, so that it is worth keeping.
    has_been_filled: AtomicBool,
}

struct Filled {
    plan: ArrayPlan,
    array: Box<dyn Array>,
    /// How many states it has taken.
    done: u64,
}

impl SharedArray {
    /// The reply to `quest`, if the array has it.
    #[inline]
    pub(crate) fn value(&self, quest: &Quest) -> Option<i64> {
        let kept = self.has_been_filled.load(Relaxed).then(|| self.kept.lock())?;
        let Filled { plan, array, done } =
            kept.as_ref().filter(|it| it.plan.stuck == stuck_of(quest))?;
        array.value(plan.region.cell_of(&Fields::of(quest.state)?).filter(|cell| cell < done)?)
    }
}

fn stuck_of(quest: &Quest) -> Option<i64> {
    (quest.aim != Aim::Grundy).then(|| quest.play.stuck() as i64)
}

/// How far one question is on the way to an array.
pub(crate) struct Takeover {
    /// The effort at which to look again.
    due: u64,
    credit: u64,
    has_failed: bool,
}

impl Takeover {
    /// If it `is_eager`, it acts as if the search had already done much work.
    pub(crate) fn new(quest: &Quest, is_eager: bool) -> Self {
        let due = if quest.play.partisan { u64::MAX } else { ARRAY_EFFORT };
        Self { due, credit: if is_eager { ARRAY_EFFORT } else { 0 }, has_failed: false }
    }

    #[inline]
    pub(crate) fn is_due(&self, effort: u64) -> bool {
        effort + self.credit >= self.due
    }

    /// The reply to `quest`, if an array is worth its work after this `effort` of the search.
    pub(crate) fn value(
        &mut self,
        lister: &mut dyn Lister,
        (shared, pruning, view): (&SharedArray, Option<&Pruning>, &mut TableView),
        quest: &Quest,
        effort: u64,
    ) -> Result<Option<i64>, Stop> {
        let effort = effort + self.credit;
        self.due = 2 * effort;
        self.attempt(lister, (shared, pruning, view), quest, effort).or_else(|halt| match halt {
            Halt::Stopped(stop) => Err(stop),
            Halt::Unsuitable | Halt::Unsupported(_) => {
                self.due = u64::MAX;
                Ok(None)
            }
        })
    }

    fn attempt(
        &mut self,
        lister: &mut dyn Lister,
        (shared, pruning, view): (&SharedArray, Option<&Pruning>, &mut TableView),
        quest: &Quest,
        effort: u64,
    ) -> Result<Option<i64>, Halt> {
        let root = Fields::of(quest.state).ok_or(Halt::Unsuitable)?;
        // Each attempt samples anew, since `moves` may have been compiled since the last.
        let survey = Survey::of(lister, (quest.state, root), effort / EFFORT_PER_SURVEY)?;
        let Some(mut survey) = survey else { return Ok(None) };
        if self.has_failed {
            survey.widen();
        }
        let is_in_order = !survey.has_sums || quest.aim == Aim::Grundy;
        let (region, reach) = survey.region().filter(|_| is_in_order).ok_or(Halt::Unsuitable)?;
        let last = region.cell_of(&root).expect("the samples start there");
        let steps = last.saturating_mul(survey.steps_in_array);
        let due = due_effort(&survey, steps);
        if due > effort {
            self.due = self.due.min(due);
            return Ok(None);
        }
        if !lister.is_compiled() {
            return Ok(None);
        }
        let (all, ring) = (region.cells(), (reach + 1).next_power_of_two());
        let mut plan = ArrayPlan { region, len: all, stuck: stuck_of(quest) };
        let most_bytes = view.most_room().min(MOST_BYTES);
        if plan.bytes() > view.room().min(most_bytes)
            || ring < all / 4 && !shared.has_been_filled.load(Relaxed)
        {
            plan.len = ring.min(all);
        }
        // Bounds fill whatever memory is free, and can be proved again. The compiler needs some too.
        if let Some(pruning) = pruning
            && plan.bytes() <= most_bytes
            && view.room() < plan.bytes() + view.most_room() / 4
        {
            pruning.clear(view);
        }
        if plan.bytes() > view.room().min(most_bytes) {
            return Err(Halt::Unsuitable);
        }
        let Some(value) = fill(lister, (shared, view), plan, last)? else { return Ok(None) };
        if value.is_none() {
            if std::mem::replace(&mut self.has_failed, true) {
                return Err(Halt::Unsuitable);
            }
            // The search gets as much work as the array has wasted.
            self.due = effort.saturating_add(steps);
        }
        Ok(value)
    }
}

/// Whether samples of at most `most_steps` show so few states, that the plain search or the first
/// array will soon have valued them all.
pub(crate) fn is_small(
    lister: &mut dyn Lister,
    state: &[u8],
    most_steps: u64,
) -> Result<bool, Stop> {
    let Some(root) = Fields::of(state) else { return Ok(false) };
    match Survey::of(lister, (state, root), most_steps) {
        Ok(Some(survey)) => Ok(survey.region().is_some_and(|(region, _)| {
            region.cells().saturating_mul(survey.steps_in_search) <= MOST_HEAD_START * ARRAY_EFFORT
        })),
        Err(Halt::Stopped(stop)) => Err(stop),
        Ok(None) | Err(_) => Ok(false),
    }
}

/// The effort of the search from which an array of so many `steps` is worth them.
fn due_effort(survey: &Survey, steps: u64) -> u64 {
    let (in_array, in_search) = (survey.steps_in_array, survey.steps_in_search);
    let time_in_search = in_array + SLOWNESS * (in_search - in_array);
    let head_start = (time_in_search / in_array / survey.spacing()).clamp(1, MOST_HEAD_START);
    (steps / head_start / time_in_search).saturating_mul(in_search)
}

/// Values the states up to the one numbered `last`, and returns its value if it gets one. Nothing if
/// the game cannot make an array now.
fn fill(
    lister: &mut dyn Lister,
    (shared, view): (&SharedArray, &mut TableView),
    plan: ArrayPlan,
    last: u64,
) -> Result<Option<Option<i64>>, Halt> {
    let Some(mut array) = lister.array(&plan) else { return Ok(None) };
    let (fuel, lease, mut done) = (lister.steps(), view.lend(array.bytes())?, 0);
    let is_whole = plan.mask().is_none();
    if let Some(earlier) =
        shared.kept.lock().as_ref().filter(|it| is_whole && it.plan.stuck == plan.stuck)
        && earlier.plan.region.starts(&plan.region)
    {
        array.start_from(earlier.array.cells());
        done = earlier.done;
    }
    while done <= last {
        let (count, steps) = array.fill(done, last + 1 - done).ok_or(Halt::Unsuitable)?;
        done += count;
        fuel.count(steps);
        view.pause_if_due(fuel)?;
    }
    drop(lease);
    let value = array.value(last);
    if is_whole && value.is_some() {
        view.reservation().absorb(fuel.allowance().reserve(array.bytes())?);
        let old = shared.kept.lock().replace(Filled { plan, array, done });
        view.reservation().release(old.map_or(0, |old| old.array.bytes()));
    }
    shared.has_been_filled.store(true, Relaxed);
    Ok(Some(value))
}
