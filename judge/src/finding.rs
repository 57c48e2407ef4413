//! Verdicts, whose fault each is, and the grounds for one.

use std::time::Duration;
use std::{fmt, io};

use perfectplay_solver::text::{InputError, InputErrorCode, Location, printable};
use perfectplay_solver::{Refusal, RefusalCode};

/// Whose fault a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Whoever made the output: a contestant, or for an answer file the jury.
    Author,
    /// Whoever made the input.
    Jury,
    /// The machine that grades, with the limits and commands that it was given.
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
}

impl Verdict {
    pub(crate) const ALL: [Self; 11] = [
        Self::Ok,
        Self::Wrong,
        Self::Missing,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::Invalid,
        Self::OverLimit,
        Self::Unsolved,
        Self::GraderError,
    ];

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Wrong => "wrong",
            Self::Missing => "missing",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::RuntimeError => "runtime-error",
            Self::Invalid => "invalid",
            Self::OverLimit => "over-limit",
            Self::Unsolved => "unsolved",
            Self::GraderError => "grader-error",
        }
    }

    /// The verdict on a test whose input has this error.
    pub(crate) fn of_error(code: InputErrorCode) -> Self {
        match code {
            InputErrorCode::Inaccessible => Self::GraderError,
            InputErrorCode::Refused(RefusalCode::OverLimit) => Self::OverLimit,
            code if code.is_service_fault() => Self::Unsolved,
            _ => Self::Invalid,
        }
    }

    /// Whose fault it is, unless it is `Ok`.
    pub fn blame(self) -> Option<Blame> {
        match self {
            Self::Ok => None,
            Self::Wrong
            | Self::Missing
            | Self::TimeLimit
            | Self::MemoryLimit
            | Self::OutputLimit
            | Self::RuntimeError => Some(Blame::Author),
            Self::Invalid => Some(Blame::Jury),
            Self::OverLimit | Self::GraderError => Some(Blame::Grader),
            Self::Unsolved => Some(Blame::Service),
        }
    }

    /// Whether whoever gave the output is to blame.
    pub(crate) fn is_fault(self) -> bool {
        self.blame() == Some(Blame::Author)
    }

    /// Of a fault of the test set: whether it is in the jury's files.
    pub(crate) fn is_the_jurys(self) -> bool {
        matches!(self.blame(), Some(Blame::Author | Blame::Jury))
    }
}

/// What a program took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Usage {
    pub(crate) time: Duration,
    /// Of all its processes together.
    pub(crate) cpu: Duration,
    pub(crate) memory: u64,
}

/// A verdict and its grounds. All text but the file's name is already printable.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub(crate) verdict: Verdict,
    pub(crate) file: Option<String>,
    pub(crate) location: Option<Location>,
    pub(crate) case: Option<u64>,
    pub(crate) expected: Option<String>,
    pub(crate) found: Option<String>,
    pub(crate) message: String,
    /// A best move, which shows the true answer to be right.
    pub(crate) evidence: Option<String>,
    pub(crate) usage: Option<Usage>,
    /// The last lines that a failed run wrote to standard error.
    pub(crate) stderr_tail: Vec<String>,
}

impl Finding {
    pub(crate) fn new(verdict: Verdict, message: impl AsRef<str>) -> Self {
        Self { verdict, message: printable(message.as_ref()).into_owned(), ..Self::default() }
    }

    pub(crate) fn of_input(error: InputError, file: &str) -> Self {
        let finding = Self::new(Verdict::of_error(error.code), error.message);
        Self { location: error.location, ..finding.in_file(file) }
    }

    pub(crate) fn of_refusal(refusal: &Refusal) -> Self {
        Self::new(Verdict::of_error(InputErrorCode::Refused(refusal.code())), refusal.message())
    }

    /// An output or answer, or the folder or zip that holds it, cannot be read.
    pub(crate) fn of_output(error: io::Error, file: &str) -> Self {
        let error = InputError::from(error);
        let is_ours = error.code == InputErrorCode::Inaccessible;
        let verdict = if is_ours { Verdict::GraderError } else { Verdict::Missing };
        Self::new(verdict, format!("the file cannot be read: {error}")).in_file(file)
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// The result that it gives the grounds for.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_deref().map(printable), self.location) {
            (Some(file), Some(location)) => write!(f, "{file}:{location}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(location)) => write!(f, "line {}: ", location.line)?,
            (None, None) => {}
        }
        if let Some(case) = self.case {
            write!(f, "case {case}: ")?;
        }
        f.write_str(&self.message)
    }
}
