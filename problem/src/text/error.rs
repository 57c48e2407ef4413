//! What is wrong with an input, and where.

use std::fmt;
use std::io::{self, ErrorKind};

use super::printable;
use crate::{Refusal, RefusalCode};

/// A place in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line.
    pub line: u64,
    /// The column.
    pub column: u64,
}

impl Location {
    /// Where a text starts.
    pub const START: Self = Self { line: 1, column: 1 };
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Why a position of a file has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    /// The kind of fault.
    pub code: InputErrorCode,
    /// Where it is, unless it concerns the whole file.
    pub location: Option<Location>,
    /// The cause, on one printable line.
    pub message: String,
}

/// The kinds of [`InputError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputErrorCode {
    /// The file is missing or damaged.
    Unreadable,
    /// The file may be sound, but this process lacks the rights or the means to read it.
    Inaccessible,
    /// The text is not in the game's format.
    Syntax,
    /// The file holds more or less than it promises.
    Count,
    /// The position was read, and refused.
    Refused(RefusalCode),
}

impl InputErrorCode {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable | Self::Inaccessible => "unreadable",
            Self::Syntax => "syntax",
            Self::Count => "count",
            Self::Refused(code) => code.name(),
        }
    }

    /// Whether the file's bytes could not be had.
    pub fn is_unreadable(self) -> bool {
        matches!(self, Self::Unreadable | Self::Inaccessible)
    }

    /// Whether the text breaks the game's rules or format, so that no solver could answer it.
    pub fn is_illegal_input(self) -> bool {
        matches!(self, Self::Syntax | Self::Count | Self::Refused(RefusalCode::Invalid))
    }

    /// Whether the service is to blame rather than the input.
    pub fn is_service_fault(self) -> bool {
        matches!(self, Self::Refused(RefusalCode::Internal | RefusalCode::Unsolved))
    }
}

impl InputError {
    /// An error at `location`.
    pub fn at(location: Location, code: InputErrorCode, message: impl Into<String>) -> Self {
        Self { code, location: Some(location), message: message.into() }
    }

    /// A break of the rules at `location`.
    pub fn invalid(location: Location, message: impl Into<String>) -> Self {
        Self::at(location, InputErrorCode::Refused(RefusalCode::Invalid), message)
    }

    /// A value at `location` that is past a limit.
    pub fn over_limit(location: Location, message: impl Into<String>) -> Self {
        Self::at(location, InputErrorCode::Refused(RefusalCode::OverLimit), message)
    }

    /// The refusal of the position or value at `location`.
    pub fn refused(location: Location, refusal: &Refusal) -> Self {
        Self::at(location, InputErrorCode::Refused(refusal.code()), printable(refusal.message()))
    }

    /// The error as compilers write theirs: `file:line:column: message`.
    pub fn in_file(&self, file: &str) -> String {
        match self.location {
            Some(location) => format!("{}:{location}: {self}", printable(file)),
            None => format!("{}: {self}", printable(file)),
        }
    }
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        let message = printable(&error.to_string()).into_owned();
        let code = match error.kind() {
            ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::IsADirectory
            | ErrorKind::InvalidData
            | ErrorKind::InvalidInput
            | ErrorKind::UnexpectedEof => InputErrorCode::Unreadable,
            _ => InputErrorCode::Inaccessible,
        };
        Self { code, location: None, message }
    }
}
