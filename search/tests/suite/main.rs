//! The searches, on small games that are written in Rust.

mod chance;
mod conway;
mod limits;
mod listed;
mod repeats;
mod values;
