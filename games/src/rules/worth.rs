//! The values that fit one integer.

use perfectplay_rules::{Fallible, Fault, Machine};
use perfectplay_search::{Ask, Outcome, Parts, Search, Side, Worth};

pub(super) fn integer(
    search: &mut Search,
    machine: &mut Machine,
    ask: Ask,
    position: &Parts,
) -> Fallible<i64> {
    match search.value(machine, ask, position, Side::Left)? {
        Worth::Outcome(outcome) => Ok((outcome == Outcome::Win).into()),
        Worth::Grundy(value) => Ok(value as i64),
        Worth::Mean(score) => {
            score.try_into().map_err(|_| Fault::new("the score does not fit in 64 bits"))
        }
        _ => unreachable!("rules ask for nothing else"),
    }
}
