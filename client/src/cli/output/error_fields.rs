//! A position's error, as `solve` and `analyze` write it for programs.

use perfectplay_problem::text::InputError;
use serde::Serialize;

/// The object `error` in JSON.
#[derive(Serialize)]
pub(super) struct ErrorObject<'a> {
    code: &'static str,
    message: &'a str,
    line: Option<u64>,
    column: Option<u64>,
}

/// The columns in CSV, which are empty if there is no error.
#[derive(Default, Serialize)]
pub(super) struct ErrorColumns<'a> {
    error_code: Option<&'static str>,
    error_message: Option<&'a str>,
    error_line: Option<u64>,
    error_column: Option<u64>,
}

impl<'a> ErrorObject<'a> {
    pub(super) fn of(error: &'a InputError) -> Self {
        let (line, column) = error.location.map(|at| (at.line, at.column)).unzip();
        Self { code: error.code.name(), message: &error.message, line, column }
    }

    pub(super) fn columns(&self) -> ErrorColumns<'a> {
        ErrorColumns {
            error_code: Some(self.code),
            error_message: Some(self.message),
            error_line: self.line,
            error_column: self.column,
        }
    }
}
