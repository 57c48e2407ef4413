//! The contest's format: T, then for each game N and N lines `a b`.

use std::io::Read;

use super::PilePairs;
use super::solver::{largest_pile, most_pairs};
use crate::text::{Allowed, InputError, InputErrorCode, List, Location, Records, shortfall};
use crate::{Limits, Method, Position};

/// How far a file has come in the games that its first line promises.
#[derive(Default)]
pub(crate) struct Games {
    promised: Option<(Location, u64)>,
    read: u64,
}

impl Games {
    pub(crate) fn read(
        &mut self,
        records: &mut Records<impl Read>,
        limits: &Limits,
        method: Method,
    ) -> Result<Option<(Location, Position)>, InputError> {
        let Some((top, promised)) = self.promised else {
            let Some(record) = records.next_record()? else { return Ok(None) };
            let games = record.one("the number of games")?;
            let promised = games.within(&Allowed::by_rules("the number of games", 1, u64::MAX));
            records.is_lost = promised.is_err();
            self.promised = Some((games.location, promised?));
            return self.read(records, limits, method);
        };
        let record = match (records.next_record()?, self.read < promised) {
            (Some(record), true) => record,
            (None, false) => return Ok(None),
            (None, true) => return Err(shortfall(top, "game", promised, self.read)),
            (Some(record), false) => {
                let message = format!(
                    "there is data after the last game: line {} promises {promised}",
                    top.line
                );
                return Err(InputError::at(record.location(), InputErrorCode::Count, message));
            }
        };
        self.read += 1;
        let len = record.one("the number of pairs in a game")?;
        records.is_lost = len.as_count().is_none();
        let allowed = len
            .within(&Allowed::by_limit("the number of pairs", 1, most_pairs(limits)))
            .map(|len| Allowed::by_limit("a pile", 0, largest_pile(limits, method, len)));
        let list = List {
            header: len.location,
            len: len.as_count().unwrap_or(0),
            noun: "pair",
            line: "a pair of piles",
        };
        Ok(Some((list.header, PilePairs { pairs: records.list(&list, allowed)? }.into())))
    }
}
