//! Positions and results, straight between protobuf bytes and the solver's types.
//!
//! Generated code decodes a whole batch at once, at up to 40 times its size, before anything can
//! count it. Here a batch stays bytes, and each position is measured before it is allocated.
//! `tests/wire.rs` holds this module to the generated code.

mod fields;
mod request;
mod response;

pub use self::fields::split_items;
pub use self::request::{RawPosition, Request, write_method, write_position};
pub use self::response::{Outcome, error_len_bound, read_results, result_len_bound, write_result};
