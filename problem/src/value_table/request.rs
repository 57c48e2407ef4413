//! Which table is wanted, and what it may cost.

use std::time::Duration;

use perfectplay_search::Cancelled;

use super::ValueTable;
use crate::limits::Ceiling;
use crate::{Method, Refusal};

/// Sees the table many times a second while it grows, and may stop it.
pub type Watch<'a> = &'a mut dyn FnMut(&ValueTable) -> Result<(), Cancelled>;

/// The settings of one table.
#[derive(Clone, Debug)]
pub struct TableRequest {
    /// The largest value of each integer. Without it, the table goes on until a period is proved.
    pub to: Option<u64>,
    /// Names of keyword-only parameters of `moves`, each with an expression for its value.
    pub parameters: Vec<(String, String)>,
    /// How values are found.
    pub method: Method,
    /// The ceiling on all that rules hold.
    pub table_memory: usize,
    /// The most time for one state of a rules file.
    pub max_case_time: Duration,
    /// The most time for all of it.
    pub time_limit: Option<Duration>,
}

impl TableRequest {
    /// The highest `to` for one integer. Both limits give about 25 million states.
    pub const LONGEST: u32 = 25_000_000;
    const WIDEST: u32 = 5_000;

    /// The value of `to` for a game of this many integers, unless it is missing or too large.
    pub fn admit(&self, integers: usize) -> Result<usize, Refusal> {
        let Some(to) = self.to else {
            let cause = match self.method {
                Method::Direct => "perfectplay cannot prove a period for it",
                Method::Search => "--method search proves no period",
            };
            let message = format!("this game needs --to, as in --to 100, because {cause}");
            return Err(Refusal::invalid(message));
        };
        let ceiling = match integers {
            1 => Ceiling::new(Self::LONGEST, "for a game of one integer"),
            _ => Ceiling::new(Self::WIDEST, "for a game of two integers"),
        };
        ceiling.admit("--to", to)?;
        Ok(to as usize)
    }
}
