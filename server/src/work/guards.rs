//! What keeps one position from harming the others: the limits, and the catching of panics.

use std::panic::{self, AssertUnwindSafe};

use perfectplay_proto::wire::RawPosition;
use perfectplay_solver::{Cancelled, Limits, Method, Refusal, RefusalCode, Shape, SolveError};

/// Measures a position and applies the limits, before anything is allocated for it.
#[inline]
pub(super) fn admit(raw: &RawPosition, limits: &Limits, method: Method) -> Result<Shape, Refusal> {
    let shape = raw.shape()?;
    shape.admit(limits, method).map(|()| shape)
}

/// Runs `solve` so that a panic costs one position.
#[inline]
pub(super) fn guarded<T>(
    solve: impl FnOnce() -> Result<T, SolveError>,
) -> Result<Result<T, Refusal>, Cancelled> {
    match panic::catch_unwind(AssertUnwindSafe(solve)) {
        Ok(Ok(value)) => Ok(Ok(value)),
        Ok(Err(SolveError::Refused(refusal))) => Ok(Err(refusal)),
        Ok(Err(SolveError::Cancelled(cancelled))) => Err(cancelled),
        Err(_) => {
            tracing::error!("the solver panicked");
            Ok(Err(Refusal::new(
                RefusalCode::Internal,
                "the solver failed on this position; this is a bug",
            )))
        }
    }
}
