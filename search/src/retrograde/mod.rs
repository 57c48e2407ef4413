//! Retrograde analysis: outcomes and distances where positions can repeat.
//!
//! One pass lists all unsolved positions that play can reach from the first, and then works back
//! from the ends, the nearest first. A position is won once a move wins, and lost once all moves
//! lose. What is never reached is drawn, since either player can avoid losing there for ever.
//! All of them go into the table, so no position is listed twice.

mod edges;
mod graph;
mod pass;
mod settle;

pub(crate) use self::pass::solve;
