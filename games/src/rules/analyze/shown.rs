//! Positions and moves as rules would write them, cut short so that an analysis stays below 2 MB.

use perfectplay_problem::Action;
use perfectplay_rules::{Machine, cut, shown_state};
use perfectplay_search::{Branch, Fraction, Goal, Move, Parts, Sequel, bits_of};

pub(super) const STATE_BYTES: usize = 300;
pub(in crate::rules) const POSITION_BYTES: usize = 2_000;

pub(super) fn parameters_of(machine: &Machine) -> String {
    let named = machine.module().parameter_names().iter().zip(machine.parameters().iter());
    let given = named.filter_map(|(name, value)| {
        Some(format!(
            "{}={}",
            &name[..name.floor_char_boundary(100)],
            value.as_ref()?.shortened(STATE_BYTES)
        ))
    });
    given.take(20).collect::<Vec<_>>().join(", ")
}

pub(super) fn shown_sum(position: &Parts, most_bytes: usize) -> String {
    if position.len() == 1 {
        return shown_state(position.get(0), most_bytes);
    }
    let mut joined = Parts::default();
    joined.push_joined(&position.iter().take(most_bytes).collect::<Vec<_>>());
    shown_state(joined.get(0), most_bytes)
}

/// Nothing if it is too long to read.
pub(super) fn short_fraction(number: &Fraction) -> Option<String> {
    (bits_of(number) <= 400).then(|| number.to_string())
}

/// What follows a move. That is nothing at the end of scoring play.
fn shown_sequel(sequel: Sequel, parts: &Parts, goal: Goal) -> String {
    match sequel {
        Sequel::End(outcome) => ["LOSS", "DRAW", "WIN"][(outcome as i64 + 1) as usize].to_owned(),
        _ if goal == Goal::Scoring && parts.is_empty() => String::new(),
        Sequel::Again => format!("Again({})", shown_sum(parts, STATE_BYTES)),
        Sequel::Other => shown_sum(parts, STATE_BYTES),
    }
}

/// The first results of chance that differ, each with its whole probability.
fn merged(branches: &[Branch]) -> Vec<Branch> {
    let mut merged: Vec<Branch> = Vec::new();
    for branch in branches {
        let result = (branch.sequel, &branch.parts, &branch.points);
        match merged.iter().position(|known| (known.sequel, &known.parts, &known.points) == result)
        {
            Some(index) => merged[index].probability += &branch.probability,
            None if merged.len() < STATE_BYTES / 4 => merged.push(branch.clone()),
            None => {}
        }
    }
    merged
}

/// A move in the `part` with this `state`.
pub(super) fn action(part: usize, state: &[u8], found: &Move, goal: Goal) -> Action {
    let number = |number| short_fraction(number).unwrap_or_else(|| "…".to_owned());
    let merged = merged(&found.branches);
    let branches = merged.iter().map(|branch| {
        let after = shown_sequel(branch.sequel, &branch.parts, goal);
        let after = match goal {
            Goal::Scoring => format!(
                "Score({}{}{after})",
                number(&branch.points),
                if after.is_empty() { "" } else { ", " }
            ),
            _ => after,
        };
        if merged.len() == 1 { after } else { format!("{}: {after}", number(&branch.probability)) }
    });
    let to = match Vec::from_iter(branches) {
        branches if branches.is_empty() => shown_sequel(found.sequel, &found.parts, goal),
        branches => cut(&branches.join(" | "), STATE_BYTES),
    };
    let to = if found.cost == 1 || goal == Goal::Scoring {
        to
    } else {
        format!("Cost({}, {to})", found.cost)
    };
    let is_again =
        found.branches.first().map_or(found.sequel, |branch| branch.sequel) == Sequel::Again;
    Action::Replace {
        part,
        from: shown_state(state, STATE_BYTES),
        to,
        points: found.points,
        is_again,
    }
}
