//! Pile pairs as a contest problem.

#![allow(missing_docs)]

pub mod explanation;
pub mod generate;
