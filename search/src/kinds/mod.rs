//! The kinds of value of games that end: how the values after each move of a state make its own.

mod kind;
mod normal;
mod outcomes;
mod partisan;
mod scores;

pub(crate) use self::kind::Kind;
pub(crate) use self::normal::Normal;
pub(crate) use self::outcomes::{Distances, Outcomes};
pub(crate) use self::partisan::{Partisan, with_forms};
pub(crate) use self::scores::Scores;
