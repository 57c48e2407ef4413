//! Shares the work of a stress test among its levels, so that most inputs are quick ones.

use perfectplay_problem::{LEVELS, SMALL_LEVEL, size_at};

/// The work that any input may take: about half of what a run of a program does.
pub(super) const FREE_STEPS: u64 = 120_000;
/// What each input takes off the debt of every level.
const REPAID_STEPS: u64 = 10_000;
/// The large levels are many, so their work counts this many times.
const WEIGHT_OF_LARGE: u64 = 8;
const COSTLY_STEPS: u64 = 8_000_000;
/// After so many draws without an input, nothing quick is left, and all debts are dropped.
const MOST_IDLE_DRAWS: u32 = 2_500;

/// A level gets into debt by work beyond what is free, and rests while it is in debt.
pub(super) struct Turns {
    debts: [u64; LEVELS as usize],
    idle_draws: u32,
}

impl Default for Turns {
    fn default() -> Self {
        Self { debts: [0; LEVELS as usize], idle_draws: 0 }
    }
}

impl Turns {
    pub(super) fn is_due(&mut self, level: u64) -> bool {
        self.idle_draws += 1;
        let least = self.debts.into_iter().min().unwrap_or(0);
        self.repay(if self.idle_draws.is_multiple_of(MOST_IDLE_DRAWS) { u64::MAX } else { least });
        self.debts[level as usize] == 0
    }

    /// Notes the `steps` of a draw. No size is above `largest`, so several levels may have the same.
    pub(super) fn charge(&mut self, level: u64, largest: u64, steps: u64, has_input: bool) {
        // A level that gives nothing new may have run out of inputs.
        let debt = if has_input { steps.saturating_sub(FREE_STEPS) } else { 2 * steps };
        let debt = debt * if level > SMALL_LEVEL { WEIGHT_OF_LARGE } else { 1 };
        for (other, own) in (0..LEVELS).zip(&mut self.debts) {
            if size_at(other, largest) == size_at(level, largest) {
                *own = debt;
            } else if debt > COSTLY_STEPS && (level..(level + 4).min(LEVELS - 1)).contains(&other) {
                // After a costly input, the next sizes would show little more. The largest always does.
                *own = (debt / (1 + other - level)).max(*own);
            }
        }
    }

    pub(super) fn note_input(&mut self) {
        self.idle_draws = 0;
        self.repay(REPAID_STEPS);
    }

    fn repay(&mut self, steps: u64) {
        self.debts = self.debts.map(|debt| debt.saturating_sub(steps));
    }
}
