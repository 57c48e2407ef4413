//! The contest's format: T, then for each game N and N lines `a b`.

use std::io::{self, Write};

use perfectplay_problem::PilePairs;
use perfectplay_problem::text::{Allowed, InputError, List, Location};

use crate::built_in::BuiltInInput;
use crate::pile_pairs::solver::{largest_pile, most_pairs};

pub(super) fn read(lines: &mut BuiltInInput) -> Result<Option<(Location, PilePairs)>, InputError> {
    let BuiltInInput { records, count, limits, method } = lines;
    let Some(record) = count.next_case(records, "game", "the number of games")? else {
        return Ok(None);
    };
    let len = record.one("the number of pairs in a game")?;
    records.is_lost = len.as_count().is_none();
    let allowed = len
        .within(&Allowed::by_limit("the number of pairs", 1, most_pairs(limits)))
        .map(|len| Allowed::by_limit("a pile", 0, largest_pile(limits, *method, len)));
    let list = List {
        header: len.location,
        len: len.as_count().unwrap_or(0),
        noun: "pair",
        line: "a pair of piles",
    };
    let game = PilePairs::new(records.list(&list, allowed)?).expect("it has a pair");
    Ok(Some((list.header, game)))
}

pub(super) fn write(out: &mut dyn Write, game: &PilePairs) -> io::Result<()> {
    writeln!(out, "{}", game.pairs().len())?;
    for [a, b] in game.pairs() {
        writeln!(out, "{a} {b}")?;
    }
    Ok(())
}
