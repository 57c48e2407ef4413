//! The contest's format: `n k`, then k lines `a b`; repeated until the text ends.

use std::io::{self, Write};

use perfectplay_problem::DoubleMove;
use perfectplay_problem::text::{Allowed, InputError, List, Location};

use crate::built_in::BuiltInInput;
use crate::double_move::solver::most_stones;

#[inline]
pub(super) fn read(lines: &mut BuiltInInput) -> Result<Option<(Location, DoubleMove)>, InputError> {
    let BuiltInInput { records, limits, method, .. } = lines;
    let allowed_stones = Allowed::by_limit("the number of stones", 1, most_stones(limits, *method));
    let is_valid =
        |[stones, len]: [u32; 2]| allowed_stones.contains(stones.into()) && len <= stones + 1;
    let (header, stones, len) = match records.plain_pair(is_valid) {
        Some((header, [stones, len])) => (header, Ok(stones), len.into()),
        None => {
            let Some(record) = records.next_record()? else { return Ok(None) };
            let [stones, len] = record.two("`n k`, the numbers of stones and of announcements")?;
            let checked = stones.within(&allowed_stones).and_then(|stones| {
                len.within(&Allowed::by_rules("the number of announcements", 0, stones + 1))?;
                Ok(stones as u32)
            });
            records.is_lost = len.as_count().is_none();
            (stones.location, checked, len.as_count().unwrap_or(0))
        }
    };
    let list = List { header, len, noun: "announcement", line: "an announcement of two stones" };
    let allowed = stones.clone().map(|stones| Allowed::by_rules("a stone", 1, stones.into()));
    let announcements = records.list(&list, allowed)?;
    let position = DoubleMove::new(stones?, announcements).expect("the values are in range");
    Ok(Some((header, position)))
}

pub(super) fn write(out: &mut dyn Write, position: &DoubleMove) -> io::Result<()> {
    writeln!(out, "{} {}", position.stones(), position.announcements().len())?;
    for [a, b] in position.announcements() {
        writeln!(out, "{a} {b}")?;
    }
    Ok(())
}
