//! What a table shows, in the words that its text and its page share.

use std::fmt::Display;

use perfectplay_problem::value_table::{Extreme, FoundPeriod, Summary, ValueKind, ValueTable};

/// A list is cut after about this many characters, or fewer if a period tells the rest.
const LONG_LIST: usize = 600;
const SHORT_LIST: usize = 110;
const NAME_LEN: usize = 20;

/// What the game calls its first or second integer.
pub(super) fn name(table: &ValueTable, axis: usize) -> &str {
    let name = &table.names[axis];
    &name[..name.floor_char_boundary(NAME_LEN)]
}

/// As in `Grundy values for heap from 0 to 100`.
pub(super) fn subject(table: &ValueTable) -> String {
    let values = match table.kind {
        ValueKind::Grundy => "Grundy values",
        ValueKind::Wins => "Wins (W) and losses (L) in misère play",
        ValueKind::Score => "Scores of the player to move",
        ValueKind::Outcome => "Wins (W), draws (D) and losses (L) of the player to move",
        ValueKind::Conway => "Conway's values for player 0,",
        ValueKind::Probability => "Chances to win of the player to move",
        ValueKind::Mean => "Mean scores of the player to move",
    };
    if table.is_square() {
        format!("{values} for {} and {} from 0 to {}", name(table, 0), name(table, 1), table.to)
    } else {
        format!("{values} for {} from 0 to {}", name(table, 0), table.len() - 1)
    }
}

/// The value of a state, as a grid shows it.
pub(super) fn shown_cell(table: &ValueTable, index: usize) -> String {
    match (table.exact(index), table.cell(index)) {
        (Some(exact), _) => exact.short.clone(),
        (None, Ok(value)) => shown(table.kind, value),
        (None, Err(_)) => "?".to_owned(),
    }
}

/// A value of a picture's scale.
pub(super) fn shown(kind: ValueKind, value: i64) -> String {
    match (kind, value) {
        (ValueKind::Wins, 0) | (ValueKind::Outcome, ..0) => "L".to_owned(),
        (ValueKind::Outcome, 0) => "D".to_owned(),
        (ValueKind::Wins | ValueKind::Outcome, _) => "W".to_owned(),
        (ValueKind::Conway, _) => {
            ["< 0", "= 0", "", "|| 0", "> 0"][(value + 2) as usize].to_owned()
        }
        (ValueKind::Probability, _) => format!("{value}%"),
        _ => value.to_string(),
    }
}

/// Each fact with its label.
pub(super) fn facts(table: &ValueTable, summary: &Summary) -> Vec<(&'static str, String)> {
    let (mut facts, has_values) = (Vec::new(), summary.failed < table.len());
    if has_values {
        let note = match table.kind {
            ValueKind::Conway => "when player 0 starts, ",
            ValueKind::Probability => "more often than not, ",
            _ => "",
        };
        facts.push(("Losing", format!("{note}{}", states(table, table.losing(), summary.losing))));
    }
    if has_values && table.kind == ValueKind::Outcome {
        let drawn = || table.values().filter(|&(_, outcome)| outcome == 0).map(|(index, _)| index);
        facts.push(("Drawn", states(table, drawn(), drawn().count())));
    }
    let extreme = |Extreme { value, state }| format!("{value}, first at {state}");
    if let (ValueKind::Grundy | ValueKind::Score, Some(largest)) = (table.kind, summary.largest) {
        facts.push(("Largest", extreme(largest)));
    }
    if let (ValueKind::Score, Some(smallest)) = (table.kind, summary.smallest) {
        facts.push(("Smallest", extreme(smallest)));
    }
    if has_values && !table.is_square() {
        facts.push(("Period", period(table)));
    }
    if let Some(pattern) = table.period.and_then(|found| losing_pattern(table, found)) {
        facts.push(("Pattern", pattern));
    }
    if summary.failed > 0 {
        let count = format!("{} of {}, for faults in the rules", summary.failed, table.len());
        facts.push(("No value", count));
    }
    if table.stop.is_some() {
        facts.push(("Stopped", format!("before {}", table.state(table.len()))));
    }
    facts
}

fn states(table: &ValueTable, indices: impl Iterator<Item = usize>, count: usize) -> String {
    if count == 0 {
        return "none".to_owned();
    }
    let is_periodic = table.period.is_some_and(|found| found.rise == 0);
    let len = if is_periodic { SHORT_LIST } else { LONG_LIST };
    let states = list(indices.map(|index| table.state(index)), len);
    format!("{count} of {}: {states}", table.len())
}

fn period(table: &ValueTable) -> String {
    let found = match table.period {
        Some(FoundPeriod { preperiod, period, rise, is_proved }) => {
            let rise = if rise == 0 { String::new() } else { format!(" with a rise of {rise},") };
            let status = if is_proved { "proved" } else { "only observed" };
            format!("{period}{rise} from {} = {preperiod}, {status}", name(table, 0))
        }
        None => "none observed".to_owned(),
    };
    let is_proved = table.period.is_some_and(|found| found.is_proved);
    if table.is_provable && !is_proved && table.stop.is_none() {
        format!("{found}; leave out --to to look for a proof")
    } else {
        found
    }
}

/// The remainders that lose, if a plain period lies within the table.
fn losing_pattern(table: &ValueTable, found: FoundPeriod) -> Option<String> {
    let FoundPeriod { preperiod, period, rise, is_proved } = found;
    if rise != 0 || preperiod + period > table.len() {
        return None;
    }
    let is_losing = |&n: &usize| table.cell(n).is_ok_and(|value| table.kind.is_losing(value));
    let cycle = preperiod..preperiod + period;
    let mut remainders: Vec<usize> = cycle.filter(is_losing).map(|n| n % period).collect();
    remainders.sort_unstable();
    let name = name(table, 0);
    let pattern = match remainders.len() {
        0 => "no position is losing".to_owned(),
        count if count == period => "every position is losing".to_owned(),
        _ => format!("losing when {name} mod {period} is in {{{}}}", list(remainders, LONG_LIST)),
    };
    let end = if is_proved { "on".to_owned() } else { format!("to {}", table.len() - 1) };
    Some(format!("from {name} = {preperiod} {end}, {pattern}"))
}

fn list(items: impl IntoIterator<Item = impl Display>, len: usize) -> String {
    let mut text = String::new();
    for item in items {
        if text.len() > len {
            return text + ", …";
        }
        text += &format!("{}{item}", if text.is_empty() { "" } else { ", " });
    }
    text
}
