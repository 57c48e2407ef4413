//! The four methods of `SolverService`. Each reserves room for its reply, has the work done, and
//! sends the reply in that room. For rules files the work comes first, since only it tells the size.

mod analyze;
mod get_status;
mod solve;
mod solve_stream;

pub(super) use self::analyze::analyze;
pub(super) use self::get_status::get_status;
pub(super) use self::solve::solve;
pub(super) use self::solve_stream::solve_stream;
