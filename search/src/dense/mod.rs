//! Values a whole [`Region`](crate::Region) of states in an array, from its first state on.
//!
//! The region is only a guess, from sample games. That cannot make a value wrong: a state gets one
//! only if all its moves are known, and lead to earlier states that have one.

mod survey;
mod takeover;

pub(crate) use self::takeover::{ARRAY_EFFORT, SharedArray, Takeover, is_small};
