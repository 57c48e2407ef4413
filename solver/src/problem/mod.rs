//! What the judge needs to know of a game.

#![allow(missing_docs)]

mod drawing;

pub use self::drawing::{DrawnTest, Rng, add_distinct};
