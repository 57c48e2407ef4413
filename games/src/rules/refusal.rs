//! The refusals that faults in rules lead to.

use perfectplay_problem::{Refusal, RefusalCode};
use perfectplay_rules::{Fault, FaultKind, Source};

pub(super) fn refusal(fault: &Fault, source: &Source) -> Refusal {
    let code = match fault.kind() {
        FaultKind::Mistake | FaultKind::Assertion => RefusalCode::Rules,
        FaultKind::Limit | FaultKind::Memory => RefusalCode::OverLimit,
    };
    Refusal::new(code, fault.on_one_line(source))
}
