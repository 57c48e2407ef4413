//! Why a command ends before its work is done.

use std::io;

use perfectplay_judge::JudgeError;

use super::exit::Exit;
use crate::{Error, RulesError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("interrupted")]
    Interrupted,
    /// Results cannot be written.
    #[error("cannot write: {0}")]
    Output(io::Error),
    /// The flags, or the files that they name, cannot be used.
    #[error("{0}")]
    Usage(String),
    /// The file of `--game` has a mistake.
    #[error("{0}")]
    Rules(RulesError),
    /// The service cannot be reached, or cannot run.
    #[error("{0}")]
    Service(String),
}

impl CommandError {
    /// The machine refuses something that the service needs, such as a signal handler.
    pub(crate) fn cannot_start(error: io::Error) -> Self {
        Self::Service(format!("cannot start: {error}"))
    }

    pub(crate) fn exit(&self) -> Exit {
        match self {
            Self::Interrupted => Exit::Interrupted,
            Self::Output(_) | Self::Usage(_) | Self::Rules(_) => Exit::BadInput,
            Self::Service(_) => Exit::Service,
        }
    }
}

impl From<JudgeError> for CommandError {
    fn from(error: JudgeError) -> Self {
        match error {
            JudgeError::Interrupted => Self::Interrupted,
            JudgeError::Usage(cause) => Self::Usage(cause),
            JudgeError::NoThreads(_) => Self::Service(error.to_string()),
        }
    }
}

impl From<Error> for CommandError {
    fn from(error: Error) -> Self {
        match error {
            Error::Settings(cause) => Self::Usage(cause),
            Error::Unreachable { .. } | Error::Credentials { .. } => {
                Self::Service(error.to_string())
            }
        }
    }
}
