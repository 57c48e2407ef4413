//! Malformed messages, and refusals as the wire carries them.

use perfectplay_problem::{Refusal, RefusalCode, SolveError};

use crate::v1;

/// A message that cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);

impl std::fmt::Display for Malformed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "malformed message: {}", self.0)
    }
}

impl std::error::Error for Malformed {}

impl From<Malformed> for tonic::Status {
    fn from(error: Malformed) -> Self {
        Self::invalid_argument(error.to_string())
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Refusal {
    Refusal::new(RefusalCode::Invalid, message)
}

impl From<Malformed> for Refusal {
    fn from(error: Malformed) -> Self {
        invalid(error.to_string())
    }
}

impl From<Malformed> for SolveError {
    fn from(error: Malformed) -> Self {
        Self::Refused(error.into())
    }
}

impl From<&Refusal> for v1::PositionError {
    fn from(refusal: &Refusal) -> Self {
        let code = match refusal.code() {
            RefusalCode::Invalid => v1::ErrorCode::Invalid,
            RefusalCode::OverLimit => v1::ErrorCode::OverLimit,
            RefusalCode::Rules => v1::ErrorCode::Rules,
            _ => v1::ErrorCode::Internal,
        };
        Self { code: code.into(), message: refusal.message().to_owned() }
    }
}

impl From<v1::PositionError> for Refusal {
    fn from(error: v1::PositionError) -> Self {
        let code = match error.code() {
            v1::ErrorCode::Invalid => RefusalCode::Invalid,
            v1::ErrorCode::OverLimit => RefusalCode::OverLimit,
            v1::ErrorCode::Rules => RefusalCode::Rules,
            v1::ErrorCode::Internal | v1::ErrorCode::Unspecified => RefusalCode::Internal,
        };
        Self::new(code, error.message)
    }
}
