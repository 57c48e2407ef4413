//! What `generate` is given, and what comes of it.

use std::time::Duration;

use perfectplay_problem::Refusal;

use crate::run::Runner;
use crate::stress::EarlyEnd;
use crate::{Compiler, FileSolver, Finding, JudgeError, Submission};

/// How tests are generated.
pub struct Generating {
    /// What runs the setter's programs.
    pub runner: Runner,
    /// What compiles them.
    pub compiler: Compiler,
    /// The same seed gives the same tests.
    pub seed: u64,
    /// Whether other tests of ours are replaced.
    pub force: bool,
    /// The longest that one search for a program's failure may take.
    pub time: Duration,
}

/// The setter's programs.
#[derive(Default)]
pub struct Programs {
    /// Right and fast ones.
    pub solutions: Vec<Submission>,
    /// Those that must not get full marks.
    pub wrong: Vec<Submission>,
    /// Those that print inputs.
    pub generators: Vec<Submission>,
}

/// What was written.
pub struct Generated {
    /// What the tests leave untried.
    pub warnings: Vec<String>,
    /// How many there are, and what they catch.
    pub remarks: Vec<String>,
}

/// Why nothing was written.
pub enum Stop {
    /// The job could not be done.
    Judge(JudgeError),
    /// A test could not be drawn or answered.
    Fault(Box<Finding>),
    /// A solution is wrong.
    Refuted {
        /// Which one, and how that shows.
        cause: String,
        /// The input and the outputs, for a terminal.
        failure: String,
    },
}

impl<E: Into<EarlyEnd>> From<E> for Stop {
    fn from(cause: E) -> Self {
        match cause.into() {
            EarlyEnd::Judge(error) => Self::Judge(error),
            EarlyEnd::Fault(fault) => Self::Fault(fault),
        }
    }
}

impl Stop {
    pub(super) fn of_refusal(solver: &FileSolver, refusal: &Refusal) -> Self {
        if solver.oracle.is_interrupted() {
            JudgeError::Interrupted.into()
        } else {
            Finding::of_refusal(refusal).into()
        }
    }
}
