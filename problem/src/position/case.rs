//! One case of a rules file.

use perfectplay_rules::{Data, Source};

/// A rules file with one case for it to answer.  `Rules::case` makes these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    source: Source,
    data: Data,
}

impl Case {
    /// A case whose rules have not been loaded.
    #[doc(hidden)]
    pub fn new(source: Source, data: Data) -> Self {
        Self { source, data }
    }

    /// Its rules.
    #[doc(hidden)]
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// What `answer` is called on: its arguments, or without `answer` the position.
    pub fn data(&self) -> &Data {
        &self.data
    }
}
