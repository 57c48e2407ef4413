//! The settings of `grade`.

use crate::run::Runner;
use crate::{Compiler, Languages, Package};

/// How submissions are graded.
pub struct Grading<'a> {
    /// What runs their programs.
    pub runner: Runner,
    /// What compiles their sources.
    pub compiler: Compiler,
    /// The languages of the package's own programs.
    pub languages: &'a Languages,
    /// The package that the tests are in. Its settings fill the gaps in those of `runner` and `compiler`.
    pub package: Option<&'a Package>,
    /// Whether a test is skipped once all its subtasks have failed.
    pub fails_fast: bool,
    /// Whether the answer files are the truth, so that nothing is solved.
    pub trusts_answers: bool,
    /// Whether each program's first failure is shrunk.
    pub explains: bool,
}
