//! The errors that faults in rules lead to.

use perfectplay_problem::{Refusal, RefusalCode, SolveError};
use perfectplay_rules::{Fault, FaultKind, Source};

pub(super) fn refusal(fault: &Fault, source: &Source) -> Refusal {
    let code = if fault.kind().is_limit() { RefusalCode::OverLimit } else { RefusalCode::Rules };
    Refusal::new(code, fault.on_one_line(source))
}

pub(super) fn solve_error(fault: &Fault, source: &Source) -> SolveError {
    match fault.kind() {
        FaultKind::Stopped(stop) if stop.is_interruption() => SolveError::Interrupted(stop),
        _ => refusal(fault, source).into(),
    }
}
