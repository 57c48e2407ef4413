//! The means and the limits of a search for cases.

use perfectplay_problem::RunSolution;

use crate::rules::problem::generate::generator::Generator;
use crate::rules::problem::generate::layout::Layout;
use crate::rules::problem::generate::reach::Reach;

/// What an explorer works with.
pub(crate) struct Search<'a, 'g> {
    pub(crate) generator: &'a mut Generator<'g>,
    pub(crate) layout: &'a Layout,
    /// No case goes past it.
    pub(crate) reach: &'a Reach,
    /// It answers in the place of the solver.
    pub(crate) solution: Option<RunSolution<'a>>,
}

/// How long a search goes on: until either runs out.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    tries: u64,
    steps: u64,
    /// The most that solving one case may take.
    pub(super) case_steps: u64,
}

impl Budget {
    /// One case may take a few times the steps, or a costly size would have none.
    pub(crate) fn new(tries: u64, steps: u64) -> Self {
        Self { tries, steps, case_steps: steps.saturating_mul(4) }
    }

    /// Lets one case take as much as its reach allows.
    pub(crate) fn on_credit(self) -> Self {
        Self { case_steps: u64::MAX, ..self }
    }

    pub(super) fn shared_by(self, parts: u64) -> Self {
        Self { tries: self.tries / parts.max(1), steps: self.steps / parts.max(1), ..self }
    }

    pub(super) fn meter(self, generator: &Generator) -> Meter {
        Meter { tries: self.tries, last_step: generator.steps + self.steps }
    }
}

pub(super) struct Meter {
    tries: u64,
    pub(super) last_step: u64,
}

impl Meter {
    /// Counts a try, if there is one left.
    pub(super) fn allows(&mut self, generator: &Generator) -> bool {
        let is_allowed = self.tries > 0 && generator.steps < self.last_step;
        self.tries -= u64::from(is_allowed);
        is_allowed
    }
}
