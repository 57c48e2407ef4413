//! What a package says, whatever its format.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Declared;
use crate::File;
use crate::checker::Protocol;
use crate::compare::Comparison;
use crate::files::context_of;
use crate::run::{RunLimits, WantedSettings};
use crate::score::Scoring;

/// A program's files, each with its path below the program's folder.
pub(crate) type Files = Vec<(String, File)>;

/// The settings of a problem, from the package that its tests are in.
#[derive(Default)]
pub struct Package {
    /// Its folder or zip.
    pub(super) root: PathBuf,
    pub(super) files: Vec<File>,
    pub(crate) tests: Vec<PackageTest>,
    /// Nothing if it sets no points, or only some of its tests are graded.
    pub(crate) scoring: Option<Scoring>,
    /// Whether only some of its tests are graded.
    pub(crate) is_cut: bool,
    pub(crate) settings: WantedSettings,
    /// The time and the memory that a compiler gets.
    pub(crate) compiling: WantedSettings,
    pub(crate) most_code_bytes: Option<u64>,
    /// How the time limit follows from the jury's programs, unless `settings` has one.
    pub(crate) time_rule: Option<TimeRule>,
    pub(crate) validator: Option<Validator>,
    pub(crate) jury: Vec<JuryProgram>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct PackageTest {
    /// The paths in the package.
    pub(super) input: String,
    pub(super) answer: String,
    /// Whether contestants may see it.
    pub(crate) is_sample: bool,
    pub(crate) checking: Checking,
}

/// How the output on one test is judged.
#[derive(Clone, PartialEq)]
pub(crate) enum Checking {
    Compared(Comparison),
    /// By the package's validator, with these further arguments.
    Validated(Vec<String>, CreditUse),
}

/// What a validator may say of a test's points.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CreditUse {
    Forbidden,
    /// It may award part of so many points.
    UpTo(f64),
    /// It must give the points of each output that it accepts.
    Required,
}

/// The package's own output validator or checker.
pub(crate) struct Validator {
    /// Its path in the package.
    pub(crate) name: String,
    pub(crate) protocol: Protocol,
    /// Whether it talks to the running program.
    pub(crate) is_interactive: bool,
    /// The forms that the package has it in. The first that can be built is used.
    pub(crate) forms: Vec<ValidatorCode>,
    pub(crate) limits: RunLimits,
}

pub(crate) enum ValidatorCode {
    Source(Files),
    /// The program has this name, once a script `build` among the files has run.
    Executable(&'static str, Files),
}

/// The limit is the slowest right program's time, times `factor`, rounded up to a multiple of `step`.
#[derive(Clone, Copy)]
pub(crate) struct TimeRule {
    pub(crate) factor: f64,
    pub(crate) step: Duration,
}

pub(crate) struct JuryProgram {
    /// Its path in the package.
    pub(super) path: String,
    pub(crate) files: Files,
    pub(crate) declared: Option<Declared>,
    pub(crate) sets_time_limit: bool,
}

impl Validator {
    pub(super) fn new(name: &str, protocol: Protocol, forms: Vec<ValidatorCode>) -> Self {
        let limits = RunLimits { time: Duration::from_secs(60), memory: 4 << 30, output: 64 << 20 };
        Self { name: name.to_owned(), protocol, is_interactive: false, forms, limits }
    }
}

impl JuryProgram {
    /// As in `accepted/fast.cpp`.
    pub(crate) fn name(&self) -> &str {
        self.path.split_once('/').map_or(&self.path, |(_, name)| name)
    }
}

impl Package {
    /// Its folder, or the path in a zip.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The files that must not be written over, beside its tests.
    pub fn settings_files(&self) -> impl Iterator<Item = &File> {
        self.files.iter()
    }

    /// Whether a right output has the very tokens of the answer.
    pub(crate) fn has_one_right_answer(&self) -> bool {
        self.tests.iter().all(|test| matches!(test.checking, Checking::Compared(comparison) if !comparison.has_tolerance()))
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.validator.as_ref().is_some_and(|validator| validator.is_interactive)
    }

    /// What of it was used, as in `points, limits and validator check.cpp`.
    pub(crate) fn summary(&self, is_time_derived: bool) -> String {
        let limits =
            if is_time_derived { "limits (the time from its accepted programs)" } else { "limits" };
        let points = if self.scoring.is_some() { "points, " } else { "" };
        match &self.validator {
            Some(validator) => format!("{points}{limits} and validator {}", validator.name),
            None => format!("{points}{limits} and way of comparing"),
        }
    }

    /// The jury's programs that lie at or below `path`. Nothing if `path` is not in their folder.
    pub(crate) fn jury_at(&self, path: &Path) -> Option<Vec<&JuryProgram>> {
        let inside = context_of(path).strip_prefix(&context_of(&self.root)[..])?.join("/");
        let folder = self.jury.first()?.path.split('/').next()?;
        let programs =
            self.jury.iter().filter(|program| Path::new(&program.path).starts_with(&inside));
        let programs = Vec::from_iter(programs);
        let is_note =
            inside.ends_with(".yaml") || inside.ends_with(".desc") || inside.ends_with(".exe");
        (Path::new(&inside).starts_with(folder) && (is_note || !programs.is_empty()))
            .then_some(programs)
    }
}
