//! Exact means of games with chance, also where play can come back to a position.
//!
//! A depth-first search finds the strongly connected components, those nearest the end first. Most
//! are one position, whose value is that of its best move. In the others, the players' choices are
//! improved in turn, and each set of choices is valued by solving its linear equations.

mod choice;
mod components;
mod cycle;
mod equations;
mod means;

pub(crate) use self::components::solve;
pub(crate) use self::means::Means;
