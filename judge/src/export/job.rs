//! What `package` is given.

use std::path::Path;

use perfectplay_problem::text::printable;

use crate::generate::Stop;
use crate::run::Runner;
use crate::{Compiler, JudgeError, Languages};

/// The kinds of package that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    /// Kattis's format 2025-09.
    Kattis,
    /// Kattis's legacy format.
    KattisLegacy,
    /// What CMS's loader `italy_yaml` reads.
    Cms,
}

/// How a package is written.
pub struct Exporting<'a> {
    /// Its format.
    pub format: PackageFormat,
    /// Its folder, whose name is the problem's.
    pub folder: &'a Path,
    /// The user's statement.
    pub statement: Option<&'a Path>,
    /// What runs the jury's programs. Its limits become the problem's.
    pub runner: Runner,
    /// What compiles them.
    pub compiler: Compiler,
    /// Their languages.
    pub languages: &'a Languages,
}

impl PackageFormat {
    /// How many times the slowest solution's time the limit is. These are the defaults of Kattis's formats.
    pub(super) fn time_factor(self) -> f64 {
        if self == Self::KattisLegacy { 5.0 } else { 2.0 }
    }

    /// How many times the limit a program must take, to count as too slow.
    pub(super) fn safety_margin(self) -> f64 {
        if self == Self::KattisLegacy { 2.0 } else { 1.5 }
    }

    pub(super) fn statement_folder(self) -> &'static str {
        if self == Self::KattisLegacy { "problem_statement" } else { "statement" }
    }
}

/// The job cannot be done as it was asked for.
pub(super) fn refusal(cause: impl AsRef<str>) -> Stop {
    JudgeError::Usage(printable(cause.as_ref()).into_owned()).into()
}
