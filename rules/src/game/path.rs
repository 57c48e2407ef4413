//! What the path from the first position to the current one says about a fault.

use std::ops::Range;

use perfectplay_search::{NoValue, Parts, Play, Stop};

use super::definitions::play_line;
use crate::{Data, Fault, FaultKind, unpack};

const SHOWN_BYTES: usize = 60;
/// A search that is this deep when it reaches a limit may be of a game that never ends.
const SUSPECT_DEPTH: usize = 10_000;

/// A state as Python would write it, cut short after about `most_bytes`.
pub fn shown_state(key: &[u8], most_bytes: usize) -> String {
    unpack(key).shortened(most_bytes)
}

fn in_the_moves_of(fault: Fault, state: &[u8]) -> Fault {
    fault.during(format!("in the moves of {}", shown_state(state, 200)))
}

/// The fault of a path whose `last` state was on it before.
fn cycle(path: &Parts, last: usize, play: Play) -> Fault {
    let repeats_from = |first, step| (first..=last).all(|at| path.get(at - step) == path.get(at));
    // In partisan play, the path is just the cycle, and a state may be on it once for each player.
    let period = (1..=last)
        .find(|&step| repeats_from(if play.partisan { step } else { last }, step))
        .unwrap_or(last);
    let mut first = last - period;
    while first > 0 && path.get(first - 1) == path.get(first - 1 + period) {
        first -= 1;
    }
    let fault = Fault::new(format!("{}: {}", Stop::Repeat, steps(path, first..first + period + 1)));
    in_the_moves_of(fault, path.get(last - 1)).help(format!(
        "every move must bring the end nearer, unless you write `{}`",
        play_line(Play { repeats: true, ..play })
    ))
}

/// Adds the state that led to `fault`.
pub(super) fn explain(fault: Fault, path: &Parts, play: Play) -> Fault {
    let fault = match fault.kind() {
        FaultKind::Stopped(Stop::NoValue(why)) => fault.help(remedy(why)),
        _ => fault,
    };
    let Some(last) = path.len().checked_sub(1) else { return fault };
    if fault.kind() == FaultKind::Stopped(Stop::Repeat) {
        return cycle(path, last, play);
    }
    if !fault.kind().is_limit() || last < SUSPECT_DEPTH {
        return in_the_moves_of(fault, path.get(last));
    }
    let has_run_away =
        least_number(&unpack(path.get(last))) < least_number(&unpack(path.get(0))).min(0);
    let help = if has_run_away {
        "a number falls ever further below zero: does `moves` lack a test such as `if take <= heap`?"
    } else {
        "the position may be too large for a search, or the game may never end"
    };
    fault.during(format!("play is {last} moves deep: {}", steps(path, 0..last + 1))).help(help)
}

fn remedy(why: NoValue) -> &'static str {
    match why {
        NoValue::InSum => {
            "put all the parts in one state, and ask for its `outcome` or `probability`"
        }
        NoValue::Chance => "ask for its `probability`, in `answer`",
        NoValue::Draw => {
            "say what a draw is worth: use scoring play, and end the game with `Score(points)`"
        }
        NoValue::Endless => {
            "remove the moves that only stall, or count the moves in the state and end the game at a limit"
        }
    }
}

fn least_number(data: &Data) -> i64 {
    match data {
        Data::Int(number) => *number,
        Data::Tuple(items) | Data::Sum(items) => items.iter().map(least_number).min().unwrap_or(0),
        _ => 0,
    }
}

/// As in `5 -> 4 -> 3 -> ... -> 0`.
fn steps(path: &Parts, levels: Range<usize>) -> String {
    let show = |level: usize| shown_state(path.get(level), SHOWN_BYTES);
    if levels.len() <= 8 {
        return levels.map(show).collect::<Vec<_>>().join(" -> ");
    }
    let Range { start, end } = levels;
    format!("{} -> ... -> {}", steps(path, start..start + 3), steps(path, end - 2..end))
}
