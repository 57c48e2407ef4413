//! The flags that size a server, embedded or not.

use std::time::Duration;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, value_parser};
use perfectplay_problem::Limits;
use perfectplay_server::Config;

use super::{defaults, values};
use crate::cli::help;

#[derive(Args)]
#[command(next_help_heading = help::RESOURCES)]
pub(crate) struct Resources {
    /// How many long jobs run at once [default: one for each core]
    #[arg(long, value_name = "N", env = "PERFECTPLAY_WORKERS")]
    #[arg(value_parser = value_parser!(u16).range(1..=4_096))]
    workers: Option<u16>,
    /// The most memory for solved positions, and for running the cases of rules files
    #[arg(long, value_name = "SIZE", env = "PERFECTPLAY_TABLE_MEMORY")]
    #[arg(default_value = defaults::TABLE_MEMORY.as_str(), value_parser = values::size)]
    table_memory: u64,
    /// The most processor time for one case of a rules file
    #[arg(long, value_name = "TIME", env = "PERFECTPLAY_MAX_CASE_TIME")]
    #[arg(default_value = defaults::CASE_TIME.as_str(), value_parser = values::time_limit)]
    pub(super) max_case_time: Duration,
    /// The most stones in Double Move
    #[arg(long, value_name = "N", env = "PERFECTPLAY_MAX_STONES")]
    #[arg(default_value_t = Config::DEFAULTS.limits.max_stones)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Limits::HIGHEST.max_stones)))]
    max_stones: u32,
    /// The largest pile in a game of several pairs; the Grundy table grows with its square
    #[arg(long, value_name = "N", env = "PERFECTPLAY_MAX_PILE")]
    #[arg(default_value_t = Config::DEFAULTS.limits.max_pile)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Limits::HIGHEST.max_pile)))]
    max_pile: u32,
    /// The most pairs in one game
    #[arg(long, value_name = "N", env = "PERFECTPLAY_MAX_PAIRS")]
    #[arg(default_value_t = Config::DEFAULTS.limits.max_pairs)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_pairs: u32,
    /// The largest request message, before and after decompression
    #[arg(long, value_name = "SIZE", env = "PERFECTPLAY_MAX_MESSAGE_SIZE")]
    #[arg(default_value = defaults::MESSAGE_SIZE.as_str())]
    #[arg(value_parser = values::size_in(64..=1 << 30))]
    max_message_size: u64,
    /// The most positions in one message
    #[arg(long, value_name = "N", env = "PERFECTPLAY_MAX_BATCH")]
    #[arg(default_value_t = Config::DEFAULTS.max_batch as u32)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_batch: u32,
}

impl Resources {
    pub(crate) fn config(&self) -> Config {
        let usual = Config::default();
        Config {
            limits: Limits {
                max_stones: self.max_stones,
                max_pile: self.max_pile,
                max_pairs: self.max_pairs,
                max_case_time: self.max_case_time,
                takes_rules: true,
            },
            max_message_size: self.max_message_size as usize,
            max_batch: self.max_batch as usize,
            table_memory: self.table_memory.try_into().unwrap_or(usize::MAX),
            workers: self.workers.map_or(usual.workers, usize::from),
            ..usual
        }
    }
}

/// The same settings in the environment are no error: they may be meant for a `serve` nearby.
pub(crate) fn refuse_resources_with_server(matches: &ArgMatches) -> Result<(), clap::Error> {
    let Some((_, matches)) = matches
        .subcommand()
        .filter(|(_, matches)| matches.try_contains_id("server").unwrap_or(false))
    else {
        return Ok(());
    };
    let resources = Resources::augment_args(clap::Command::new(""));
    let is_typed = |flag: &&clap::Arg| {
        matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let Some(flag) = resources.get_arguments().find(is_typed).and_then(clap::Arg::get_long) else {
        return Ok(());
    };
    let message = format!(
        "--{flag} sizes the embedded server, so it cannot go with --server; give it to `serve`\n"
    );
    Err(clap::Error::raw(ErrorKind::ArgumentConflict, message))
}
