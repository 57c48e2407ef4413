//! The searches, on small games that are written in Rust.

mod limits;
mod listed;
mod values;
