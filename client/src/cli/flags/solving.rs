//! The flags of every command that reads positions.

use std::sync::Arc;

use clap::Args;
use perfectplay_judge::File;
use perfectplay_problem::{Method, Problem};

use super::game::{GameChoice, GameParser};
use super::{ConnectionFlags, values};
use crate::cli::{CommandError, help};

/// How positions are read and solved.
#[derive(Args)]
pub(crate) struct Solving {
    /// A rules file FILE.py, octal:0.77, subtraction:1,3,4, double-move or pile-pairs [default: the
    /// built-in game that the input's first lines fit]
    #[arg(long, value_parser = GameParser, hide_possible_values = true)]
    game: Option<GameChoice>,
    /// `search` takes no shortcuts, as a cross-check; in the built-in games it reaches 45
    /// stones, or piles of 500
    #[arg(long, default_value = "direct", value_parser = values::method())]
    pub(crate) method: Method,
    #[command(flatten)]
    pub(crate) connection: ConnectionFlags,
}

impl Solving {
    pub(crate) fn rules_file(&self) -> Option<File> {
        match &self.game {
            Some(GameChoice::File(path)) => Some(File::at(path)),
            _ => None,
        }
    }

    /// The game that the user has named, with its rules loaded.
    pub(crate) fn problem(&self) -> Result<Option<Arc<dyn Problem>>, CommandError> {
        self.game.as_ref().map(|game| game.load(self.connection.max_case_time())).transpose()
    }
}

#[derive(Args)]
pub(crate) struct Zips {
    /// The most that a zip or a gzipped file may expand to
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = values::size)]
    #[arg(help_heading = help::RESOURCES)]
    pub(crate) max_zip_size: u64,
}
