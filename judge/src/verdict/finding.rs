//! A verdict with its grounds.

use std::time::Duration;
use std::{fmt, io};

use perfectplay_problem::Refusal;
use perfectplay_problem::text::{InputError, InputErrorCode, Location, printable};

use super::Verdict;

/// What a program took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Usage {
    pub(crate) time: Duration,
    /// Of all its processes together.
    pub(crate) cpu: Duration,
    pub(crate) memory: u64,
}

/// What a package's validator has awarded for one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Award {
    /// Of the test's points, from 0 to 1.
    Share(f64),
    Points(f64),
}

/// A verdict and its grounds. All text but the file's name and the output is already printable.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub(crate) verdict: Verdict,
    pub(crate) file: Option<String>,
    pub(crate) location: Option<Location>,
    pub(crate) case: Option<u64>,
    pub(crate) expected: Option<Box<str>>,
    pub(crate) found: Option<Box<str>>,
    pub(crate) message: String,
    /// A best move, which shows the true answer to be right.
    pub(crate) evidence: Option<Box<str>>,
    pub(crate) credit: Option<Award>,
    pub(crate) usage: Option<Usage>,
    /// The last lines that a failed run wrote to standard error, or a compiler's first ones.
    pub(crate) stderr_tail: Vec<String>,
    /// The start of what a failed run printed, as it printed it.
    pub(crate) output: Box<str>,
    /// The lines of an interactive run, after `<` if they are the judge's and `>` if the program's. A
    /// line `…` stands for the middle of a long dialogue.
    pub(crate) dialogue: Vec<String>,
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

    /// Its dialogue, for people to read.
    pub(crate) fn shown_dialogue(&self) -> Vec<String> {
        let shown = |line: &String| match line.split_at_checked(1) {
            Some(("<", text)) => format!("judge:   {text}"),
            Some((">", text)) => format!("program: {text}"),
            _ => line.clone(),
        };
        self.dialogue.iter().map(|line| shown(line).trim_end().to_owned()).collect()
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
