//! The values of states by their keys: in DashMaps, and for small integers in dense tiles.

mod keys;
mod overlap;
mod recent_keys;
mod shared;
mod tiles;
mod traffic;
mod view;

pub(crate) use self::shared::Values;
pub use self::traffic::{TableStats, Traffic};
pub(crate) use self::view::TableView;
