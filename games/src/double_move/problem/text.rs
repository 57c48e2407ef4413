//! The contest's format: `n k`, then k lines `a b`; repeated until the text ends.

use std::io::{self, Read, Write};

use crate::double_move::DoubleMove;
use crate::double_move::solver::most_stones;
use crate::problem::Input;
use crate::text::{Allowed, InputError, List, Location};

#[inline]
pub(super) fn read(
    input: &mut Input<impl Read>,
) -> Result<Option<(Location, DoubleMove)>, InputError> {
    let Input { records, limits, method, .. } = input;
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
    Ok(Some((header, DoubleMove { stones: stones?, announcements })))
}

pub(super) fn write(out: &mut impl Write, position: &DoubleMove) -> io::Result<()> {
    writeln!(out, "{} {}", position.stones, position.announcements.len())?;
    for [a, b] in &position.announcements {
        writeln!(out, "{a} {b}")?;
    }
    Ok(())
}
