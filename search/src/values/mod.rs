//! The values of states by their keys: in flat blocks, and for small integers in dense tiles.

mod block;
mod blocks;
mod overlap;
mod shared;
mod tiles;
mod traffic;
mod view;

pub(crate) use self::blocks::{Address, BlockView, Blocks, WORTHS};
pub(crate) use self::shared::Values;
pub use self::traffic::{TableStats, Traffic};
pub(crate) use self::view::TableView;
