//! Finds the `Shape` of `moves`.
//!
//! Its formulas come from running `moves` once on symbols in place of the state. A loop whose moves are
//! linear in its variable becomes one family of moves, and any other loop is unrolled. So the names,
//! the helper functions and the direction of the loops make no difference.
//!
//! Rules for which the formulas cannot be shown to be exact have no shape.

mod calls;
mod constants;
mod definitions;
mod expressions;
mod families;
mod family;
mod formulas;
mod guard;
mod linear;
mod loops;
mod reach;
mod rounds;
mod statements;
mod tracer;

pub(crate) use self::definitions::TopLevelFunctions;
pub(crate) use self::tracer::{TracedRules, trace};
