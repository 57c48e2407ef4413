//! Reads and writes protobuf's fields with no allocation.

pub(crate) mod errors;
pub(crate) mod fields;
mod numbers;
pub(crate) mod raw_game;

pub use self::errors::Malformed;
pub(crate) use self::numbers::NumberList;
pub(crate) use self::raw_game::RawGame;
