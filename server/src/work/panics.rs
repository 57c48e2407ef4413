//! Turns a panic of the solver into an error of the one position that caused it.

use std::panic::{self, AssertUnwindSafe};

use perfectplay_problem::{Refusal, RefusalCode, SolveError};
use perfectplay_search::Stop;

#[inline]
pub(super) fn catching_panics<T>(
    solve: impl FnOnce() -> Result<T, SolveError>,
) -> Result<Result<T, Refusal>, Stop> {
    match panic::catch_unwind(AssertUnwindSafe(solve)) {
        Ok(Ok(value)) => Ok(Ok(value)),
        Ok(Err(SolveError::Refused(refusal))) => Ok(Err(refusal)),
        Ok(Err(SolveError::Interrupted(stop))) => Err(stop),
        Err(_) => Ok(Err(report_panic())),
    }
}

#[cold]
fn report_panic() -> Refusal {
    tracing::error!("the solver panicked");
    Refusal::new(RefusalCode::Internal, "the solver failed on this position; this is a bug")
}
