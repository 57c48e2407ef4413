//! Guesses, from sample games, which states play can reach and in which order they can be valued.

use std::collections::BTreeSet;

use dashu_int::ops::Gcd;
use fastrand::Rng;

use crate::fast::{MOVE_STEPS, STATE_STEPS};
use crate::region::Fields;
use crate::{Axis, Halt, Lister, MOST_AXES, MoveList, Region, Side};

const RANDOM_GAMES: usize = 4;
const MOST_MOVES: usize = 2_048;
const MOST_CELLS: i64 = 1 << 38;
/// Besides a search's own steps, an array saves the call that lists the moves, and the key of each.
const CALL_STEPS: usize = 7;
const KEY_STEPS: usize = 1;

/// What the sample games have shown.
pub(super) struct Survey {
    root: Fields,
    least: [i64; MOST_AXES],
    most: [i64; MOST_AXES],
    /// For each field, the most that a move has changed it.
    longest: [i64; MOST_AXES],
    /// For each field, the greatest common divisor of its changes.
    divisors: [u64; MOST_AXES],
    /// The signs of the changes that single moves have made.
    signs: BTreeSet<[i8; MOST_AXES]>,
    pub(super) has_sums: bool,
    /// The steps that a state takes in a search and in an array, on average.
    pub(super) steps_in_search: u64,
    pub(super) steps_in_array: u64,
}

impl Survey {
    /// Plays games that push each field up, and down, and some at random. Nothing if those take
    /// more than `most_steps`.
    pub(super) fn of(
        lister: &mut dyn Lister,
        (key, root): (&[u8], Fields),
        most_steps: u64,
    ) -> Result<Option<Self>, Halt> {
        let mut survey = Self {
            root,
            least: root.values,
            most: root.values,
            longest: [0; MOST_AXES],
            divisors: [0; MOST_AXES],
            signs: BTreeSet::new(),
            has_sums: false,
            steps_in_search: 0,
            steps_in_array: 0,
        };
        let (mut rng, mut moves, mut next) = (Rng::with_seed(0), MoveList::default(), Vec::new());
        let (started, mut states, mut listed) = (lister.steps().used(), 0, 0);
        for game in 0..2 * root.form.count + RANDOM_GAMES {
            let (mut key, mut state) = (key.to_vec(), root);
            loop {
                moves.truncate(0);
                if lister.list(&key, Side::Left, 0..MOST_MOVES, &mut moves)? {
                    return Err(Halt::Unsuitable);
                } else if lister.steps().used() - started > most_steps {
                    return Ok(None);
                }
                lister.steps().spend(MOVE_STEPS * moves.height())?;
                (states, listed) = (states + 1, listed + moves.height() as u64);
                next.clear();
                for entry in moves.entries().iter().filter(|entry| entry.has_state()) {
                    let after = Fields::of(moves.key(entry)).filter(|it| it.form == root.form);
                    let after = after.ok_or(Halt::Unsuitable)?;
                    survey.note(&state, &after);
                    survey.has_sums |= entry.has_more;
                    next.push((after, *entry));
                }
                let (field, sign) = (game / 2, [1, -1][game % 2]);
                let push = |after: &Fields| after.values[..root.form.count].get(field).copied();
                let rank = |(after, _): &&(Fields, _)| (push(after).map(|v| sign * v), rng.u32(..));
                let Some((after, entry)) = next.iter().max_by_key(rank) else { break };
                state = *after;
                moves.key(entry).clone_into(&mut key);
            }
        }
        let steps = lister.steps().used() - started;
        let saved = states * CALL_STEPS as u64 + listed * (MOVE_STEPS + KEY_STEPS) as u64;
        (survey.steps_in_search, survey.steps_in_array) = (
            steps / states + STATE_STEPS as u64,
            (steps.saturating_sub(saved).max(listed) / states).max(1),
        );
        Ok(Some(survey))
    }

    fn note(&mut self, before: &Fields, after: &Fields) {
        let mut signs = [0; MOST_AXES];
        for (field, sign) in signs.iter_mut().enumerate().take(self.root.form.count) {
            let (value, change) = (after.values[field], after.values[field] - before.values[field]);
            self.least[field] = self.least[field].min(value);
            self.most[field] = self.most[field].max(value);
            self.longest[field] = self.longest[field].max(change.abs());
            *sign = change.signum() as i8;
            if change != 0 {
                self.divisors[field] = self.divisors[field].gcd(change.unsigned_abs());
            }
        }
        self.signs.insert(signs);
    }

    /// The region has at least so many states for each that play reaches, if the samples are typical.
    pub(super) fn spacing(&self) -> u64 {
        self.divisors.iter().fold(1, |spacing, &divisor| spacing.saturating_mul(divisor.max(1)))
    }

    /// Makes room for states and moves that the samples may have missed.
    pub(super) fn widen(&mut self) {
        for field in (0..self.root.form.count).filter(|&field| !self.root.form.is_bool[field]) {
            let margin = (self.most[field] - self.least[field]) / 2 + 1;
            let has = |sign| self.signs.iter().any(|signs| signs[field] == sign);
            self.most[field] += if has(1) { margin } else { 0 };
            let floor = if self.least[field] < 0 { i64::MIN } else { 0 };
            self.least[field] = floor.max(self.least[field] - if has(-1) { margin } else { 0 });
            self.longest[field] = 4 * self.longest[field] + 1;
        }
    }

    /// The region, and how far back a move can lead in it. Nothing if no order of the fields serves.
    pub(super) fn region(&self) -> Option<(Region, u64)> {
        let (mut unordered, mut axes) = (Vec::from_iter(&self.signs), Vec::<Axis>::new());
        while axes.len() < self.root.form.count {
            // A field that moves change only one way puts those moves in order.
            let has = |field: usize, sign| unordered.iter().any(|signs| signs[field] == sign);
            let field = (0..self.root.form.count).find(|&field| {
                axes.iter().all(|axis| axis.field != field) && !(has(field, 1) && has(field, -1))
            })?;
            let (least, most) = (self.least[field], self.most[field]);
            // Play mostly ends at 0, which the samples may have missed.
            let least = if (0..=most / 4).contains(&least) { 0 } else { least };
            let (first, step) = if has(field, 1) { (most, -1) } else { (least, 1) };
            let (is_bool, size) = (self.root.form.is_bool[field], most - least + 1);
            axes.push(Axis { field, is_bool, first, step, size, stride: 0 });
            unordered.retain(|signs| signs[field] == 0);
        }
        let mut cells: i64 = 1;
        for axis in axes.iter_mut().rev() {
            axis.stride = cells;
            cells = cells.checked_mul(axis.size).filter(|&cells| cells <= MOST_CELLS)?;
        }
        let back = |axis: &Axis| self.longest[axis.field].min(axis.size) * axis.stride;
        let reach = axes.iter().map(back).sum::<i64>() as u64;
        unordered.is_empty().then_some((Region { is_tuple: self.root.form.is_tuple, axes }, reach))
    }
}
