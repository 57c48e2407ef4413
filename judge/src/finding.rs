//! Verdicts, and the exit statuses that they lead to.

use std::fmt;
use std::time::Duration;

use perfectplay_solver::text::{InputError, InputErrorCode, Location, printable};

/// How a command ends. Of several, the highest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// All is well.
    #[default]
    Ok = 0,
    /// An answer is wrong, or a submission is at fault.
    Wrong = 1,
    /// Bad input, missing test files or bad usage.
    BadInput = 2,
    /// The service failed or refused the credentials.
    Service = 3,
    /// Ctrl-C.
    Interrupted = 130,
}

impl From<InputErrorCode> for Exit {
    fn from(code: InputErrorCode) -> Self {
        if code.is_service_fault() { Self::Service } else { Self::BadInput }
    }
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
    /// It crashed, failed or could not start.
    RuntimeError,
    /// The input is bad, which is never a submission's fault.
    Invalid,
    /// The service gave no answer, which is never a submission's fault.
    Unsolved,
}

impl Verdict {
    pub(crate) const ALL: [Self; 9] = [
        Self::Ok,
        Self::Wrong,
        Self::Missing,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::Invalid,
        Self::Unsolved,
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
            Self::Unsolved => "unsolved",
        }
    }

    /// Whether whoever gave the output is to blame.
    pub(crate) fn is_fault(self) -> bool {
        !matches!(self, Self::Ok | Self::Invalid | Self::Unsolved)
    }
}

/// What a program took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Usage {
    pub(crate) time: Duration,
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
}

impl Finding {
    pub(crate) fn new(verdict: Verdict, message: impl AsRef<str>) -> Self {
        Self { verdict, message: printable(message.as_ref()).into_owned(), ..Self::default() }
    }

    pub(crate) fn of_input(error: InputError, file: &str) -> Self {
        let verdict =
            if error.code.is_service_fault() { Verdict::Unsolved } else { Verdict::Invalid };
        Self { location: error.location, ..Self::new(verdict, error.message).in_file(file) }
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// The exit status, if this is a finding about the test set.
    pub fn exit(&self) -> Exit {
        match self.verdict {
            Verdict::Ok => Exit::Ok,
            Verdict::Missing | Verdict::Invalid => Exit::BadInput,
            Verdict::Unsolved => Exit::Service,
            _ => Exit::Wrong,
        }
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
