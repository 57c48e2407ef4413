//! An analysis as a record for programs. Counts are strings, since JSON's numbers lose digits.

use std::fmt;

use serde_json::{Value, json};

use super::history::{History, ListedMove, PastTurn, chances};

/// The name of a player or of a kind of move.
fn name(variant: impl fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

pub(super) fn of(history: &History) -> Value {
    let listed = |listed: &ListedMove| {
        json!({
            "stones": listed.stones,
            "alice": listed.plans[0].to_string(),
            "bob": listed.plans[1].to_string(),
            "best": listed.is_best,
            "kind": name(listed.group.kind),
            "tree_sizes": listed.group.tree_sizes,
            "announcements": listed.group.announcements,
        })
    };
    let to_come = |&(player, stones): &_| json!({ "player": name(player), "stones": stones });
    let past = |past: &PastTurn| {
        json!({
            "player": name(past.player),
            "stones": past.stones,
            "plans_lost": past.plans_lost.to_string(),
            "kind": name(past.kind),
            "tree_sizes": past.tree_sizes,
            "better": past.better,
        })
    };
    let [alice_chance, bob_chance] = chances(history.plans);
    json!({
        "to_move": history.to_move.map(name),
        "alice": history.plans[0].to_string(),
        "bob": history.plans[1].to_string(),
        "alice_chance": alice_chance,
        "bob_chance": bob_chance,
        "moves": Value::from_iter(history.moves.iter().map(listed)),
        "best_line": Value::from_iter(history.best_line.iter().map(to_come)),
        "prefix": Value::from_iter(history.turns.iter().map(past)),
        "trees": history.trees,
        "cycles": history.cycles,
    })
}
