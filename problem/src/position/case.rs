//! One case of a rules file, and the refusals that faults in its rules lead to.

use perfectplay_rules::{Data, Fault, FaultKind, Source};

use crate::{Refusal, RefusalCode};

/// A rules file with one case for it to answer. [`Rules`](super::Rules) makes these.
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

pub(super) fn refusal(fault: &Fault, source: &Source) -> Refusal {
    let code = match fault.kind() {
        FaultKind::Mistake | FaultKind::Assertion => RefusalCode::Rules,
        FaultKind::Limit | FaultKind::Memory => RefusalCode::OverLimit,
    };
    Refusal::new(code, fault.on_one_line(source))
}
