//! Each game's messages, converted to and from its types in the solver.

mod double_move;
mod pile_pairs;
pub(crate) mod rules;
