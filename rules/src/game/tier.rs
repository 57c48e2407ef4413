//! What one machine has of the compiled code of its game.

use std::sync::Arc;

use perfectplay_native::NativeLister;
use perfectplay_search::{Fuel, Lease, MoveList, Side};

use super::compiled::{Runner, SharedCode};
use crate::specialize::Recorder;

/// So many instructions are watched after the code has failed. That gets rarer while it shows nothing new.
const WATCHED_FAILURE: usize = 20_000;
/// The code rests while it has wasted so many more steps than the interpreter has taken since.
const MOST_WASTE: u64 = 500_000;

/// What a machine has of the [`SharedCode`] of its current game. A clone has nothing.
#[derive(Default)]
pub(super) struct Tier {
    pub(super) shared: Option<Arc<SharedCode>>,
    pub(super) runner: Option<Box<Runner>>,
    /// It pins the shared code and the runner, and covers `moves`.
    pub(super) lease: Option<Lease>,
    pub(super) recorder: Recorder,
    /// The steps in the interpreter since the last look, and the count at the next.
    pub(super) heat: u64,
    pub(super) next_look: u64,
    /// How many looks there have been, and from which on a failure is watched again.
    pub(super) looks: u64,
    pub(super) next_watch: u64,
    /// See [`MOST_WASTE`]. The code lists moves that the interpreter would not have come to.
    pub(super) waste: u64,
    /// How often the code has been run, and how often it has failed.
    pub(super) runs: u64,
    pub(super) failures: u64,
    pub(super) failures_in_a_row: u32,
    pub(super) arrays: u64,
    /// The calls under way whose moves the code has listed, and those moves.
    pub(super) calls: Vec<ListedCall>,
    pub(super) moves: MoveList,
}

/// A call of `moves` for a search that takes one move at a time.
pub(super) struct ListedCall {
    /// The place of its stand-in on the interpreter's stack.
    pub(super) depth: usize,
    pub(super) side: Side,
    /// The entry of its state, which those of its moves follow; and that of its next move.
    pub(super) first: usize,
    pub(super) next: usize,
    /// How many moves have been listed, if more may follow.
    pub(super) listed: Option<usize>,
    /// What the code has taken for them.
    pub(super) steps: u64,
}

impl Clone for Tier {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for Tier {
    fn drop(&mut self) {
        if let Some(shared) = self.shared.take() {
            shared.add_heat(self.heat);
            self.runner.take().into_iter().for_each(|runner| shared.put_back(*runner));
        }
    }
}

impl Tier {
    #[inline]
    pub(super) fn is_in_use(&self) -> bool {
        self.shared.is_some()
    }

    #[inline]
    pub(super) fn has_code(&self) -> bool {
        self.runner.is_some()
    }

    /// Whether the interpreter takes more time than the code does.
    pub(super) fn fails_often(&self) -> bool {
        self.failures > self.runs / 8
    }

    /// What `run` gets of the compiled code, if there is any and it does not fail.
    #[inline(always)]
    pub(super) fn try_code<T>(
        &mut self,
        fuel: &Fuel,
        run: impl FnOnce(&mut NativeLister, &mut MoveList) -> Option<T>,
    ) -> Option<T> {
        let (runner, started) =
            (self.runner.as_mut().filter(|_| self.waste <= MOST_WASTE)?, fuel.used());
        let found = run(&mut runner.lister, &mut self.moves);
        self.runs += 1;
        self.failures_in_a_row = if found.is_some() { 0 } else { self.failures_in_a_row + 1 };
        if found.is_none() {
            self.failures += 1;
            self.waste += fuel.used() - started;
            if self.looks >= self.next_watch {
                self.recorder.left = WATCHED_FAILURE;
                self.next_watch = self.looks + self.looks / 4 + 1;
            }
        }
        found
    }
}
