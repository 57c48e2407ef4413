//! The verdicts, and whose fault each is.

use perfectplay_problem::RefusalCode;
use perfectplay_problem::text::InputErrorCode;

/// Whose fault a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Whoever made the output: a contestant, or for an answer file the jury.
    Author,
    /// Whoever made the input.
    Jury,
    /// The machine that grades, with the limits, rules and commands that it was given.
    Grader,
    /// The solver, or the way to it.
    Service,
}

/// The result of one test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// Every answer is right.
    #[default]
    Ok,
    /// An answer differs from the truth.
    Wrong,
    /// A package's checker has awarded only some of the test's points.
    Partial,
    /// A file is not there.
    Missing,
    /// The program ran too long.
    TimeLimit,
    /// It took too much memory.
    MemoryLimit,
    /// It wrote too much.
    OutputLimit,
    /// It crashed or failed.
    RuntimeError,
    /// The input is bad.
    Invalid,
    /// The input is larger than the solver is allowed to take.
    OverLimit,
    /// The service gave no answer.
    Unsolved,
    /// A file could not be read, or a program could not be given a fair run.
    GraderError,
    /// The rules file has a mistake, so the test has no true answer.
    Rules,
    /// The source does not compile.
    CompileError,
    /// It was not judged, because the submission had already failed all its subtasks.
    Skipped,
}

impl Verdict {
    pub(crate) const ALL: [Self; 15] = [
        Self::Ok,
        Self::Wrong,
        Self::Partial,
        Self::Missing,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::Invalid,
        Self::OverLimit,
        Self::Unsolved,
        Self::GraderError,
        Self::Rules,
        Self::Skipped,
    ];

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Wrong => "wrong",
            Self::Partial => "partial",
            Self::Missing => "missing",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::RuntimeError => "runtime-error",
            Self::CompileError => "compile-error",
            Self::Invalid => "invalid",
            Self::OverLimit => "over-limit",
            Self::Unsolved => "unsolved",
            Self::GraderError => "grader-error",
            Self::Rules => "rules",
            Self::Skipped => "skipped",
        }
    }

    /// The verdict on a test whose input has this error.
    pub(crate) fn of_error(code: InputErrorCode) -> Self {
        match code {
            InputErrorCode::Inaccessible => Self::GraderError,
            InputErrorCode::Refused(RefusalCode::OverLimit) => Self::OverLimit,
            InputErrorCode::Refused(RefusalCode::Rules) => Self::Rules,
            code if code.is_service_fault() => Self::Unsolved,
            _ => Self::Invalid,
        }
    }

    /// Whose fault it is, if it is a failure.
    pub fn blame(self) -> Option<Blame> {
        match self {
            Self::Ok | Self::Skipped => None,
            Self::Wrong
            | Self::Partial
            | Self::Missing
            | Self::TimeLimit
            | Self::MemoryLimit
            | Self::OutputLimit
            | Self::RuntimeError
            | Self::CompileError => Some(Blame::Author),
            Self::Invalid => Some(Blame::Jury),
            Self::OverLimit | Self::GraderError | Self::Rules => Some(Blame::Grader),
            Self::Unsolved => Some(Blame::Service),
        }
    }

    /// Whether whoever gave the output is to blame.
    pub(crate) fn is_fault(self) -> bool {
        self.blame() == Some(Blame::Author)
    }

    /// Whether the author is to blame, and gets no points for the test.
    pub(crate) fn is_failure(self) -> bool {
        self.is_fault() && self != Self::Partial
    }

    /// Whether a score can rest on it.
    pub(crate) fn is_judged(self) -> bool {
        matches!(self.blame(), None | Some(Blame::Author))
    }

    /// Of a fault of the test set: whether it is in the jury's files.
    pub(crate) fn is_the_jurys(self) -> bool {
        matches!(self.blame(), Some(Blame::Author | Blame::Jury))
    }
}
