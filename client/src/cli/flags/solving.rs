//! The flags of every command that reads positions.

use clap::Args;
use perfectplay_solver::{Game, Method};

use super::{ConnectionFlags, values};

/// How positions are read and solved.
#[derive(Args)]
pub(crate) struct Solving {
    /// The game [default: told from the first lines]
    #[arg(long, value_parser = values::game())]
    pub(crate) game: Option<Game>,
    /// `search` tries every move, as a second opinion: up to 45 stones or piles of 500
    #[arg(long, default_value = "direct", value_parser = values::method())]
    pub(crate) method: Method,
    #[command(flatten)]
    pub(crate) connection: ConnectionFlags,
}

#[derive(Args)]
pub(crate) struct Zips {
    /// The most that a zip or a gzipped file may expand to
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = values::size)]
    pub(crate) max_zip_size: u64,
}
