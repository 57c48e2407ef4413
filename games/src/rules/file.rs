//! A rules file that has been loaded and found sound.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::text::printable;
use perfectplay_problem::{Case, Limits};
use perfectplay_rules::{Data, Fault, Module, Source};

use super::local::{LocalTables, local_allowance};

/// A game, described in the subset of Python that docs/rules-reference.md defines. Clones are
/// cheap.
#[derive(Clone)]
pub struct Rules {
    pub(super) source: Source,
    pub(super) module: Arc<Module>,
    pub(super) tables: Arc<LocalTables>,
}

/// Why a text is no rules file. It prints with the line at fault, as a compiler's error does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(String);

impl RulesError {
    fn drawn(fault: &Fault, source: &Source) -> Self {
        let drawn = fault.drawn(source);
        let lines = drawn.trim_start_matches("error: ").lines().map(printable);
        Self(lines.collect::<Vec<_>>().join("\n"))
    }
}

impl Rules {
    /// The size of the largest rules file.
    #[doc(hidden)]
    pub const MOST_BYTES: usize = Source::MOST_BYTES;

    /// Compiles `text` and runs its top level, on this thread. Messages call the file `name`.
    ///
    /// # Errors
    ///
    /// If the rules have a mistake that shows before any case is solved, are larger than 256 KiB,
    /// or need more than a minute or 1 GiB for their top level.
    pub fn new(name: &str, text: &str) -> Result<Self, RulesError> {
        Self::within(name, text, Limits::DEFAULT.max_case_time)
    }

    /// The same, with another limit on the time.
    #[doc(hidden)]
    pub fn within(name: &str, text: &str, longest_time: Duration) -> Result<Self, RulesError> {
        let source = Source::new(name, text)
            .map_err(|cause| RulesError(format!("{}: {cause}", printable(name))))?;
        match Module::load(&source, &local_allowance(longest_time)).map(Arc::new) {
            Ok(module) => Ok(Self { source, tables: LocalTables::of(&module), module }),
            Err(fault) => Err(RulesError::drawn(&fault, &source)),
        }
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    /// The case in which `answer` is called on `data`. Several arguments are given as a tuple.
    /// If the file has no `answer`, `data` is the position.
    pub fn case(&self, data: impl Into<Data>) -> Case {
        Case::new(self.source.clone(), data.into())
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("name", &self.source.name()).finish_non_exhaustive()
    }
}
