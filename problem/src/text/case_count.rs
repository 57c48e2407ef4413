//! Reads a format whose first line says how many cases follow.

use std::io::Read;

use super::record::Record;
use super::records::shortfall;
use super::{Allowed, InputError, InputErrorCode, Location, Records};

/// How far a file has come in the cases that it promises.
#[derive(Default)]
pub struct CaseCount {
    promised: Option<(Location, u64)>,
    read: u64,
}

impl CaseCount {
    /// How many cases the first line has promised, once it is read.
    pub fn promised(&self) -> Option<u64> {
        Some(self.promised?.1)
    }

    /// The first line of the next case. In errors a case is a `noun`, and their count is `what`.
    pub fn next_case(
        &mut self,
        records: &mut Records<impl Read>,
        noun: &str,
        what: &'static str,
    ) -> Result<Option<Record>, InputError> {
        let (top, promised) = match self.promised {
            Some(promised) => promised,
            None => {
                let Some(record) = records.next_record()? else { return Ok(None) };
                let count = record.one(what)?;
                let promised = count.within(&Allowed::by_rules(what, 1, u64::MAX));
                records.is_lost = promised.is_err();
                *self.promised.insert((count.location, promised?))
            }
        };
        match (records.next_record()?, self.read < promised) {
            (Some(record), true) => {
                self.read += 1;
                Ok(Some(record))
            }
            (None, false) => Ok(None),
            (None, true) => Err(shortfall(top, noun, promised, self.read)),
            (Some(record), false) => {
                let line = top.line;
                let message =
                    format!("there is data after the last {noun}: line {line} promises {promised}");
                Err(InputError::at(record.location(), InputErrorCode::Count, message))
            }
        }
    }
}
