//! Each game's messages, converted to and from its types in the solver.

pub(crate) mod double_move;
pub(crate) mod pile_pairs;
pub(crate) mod rules;
