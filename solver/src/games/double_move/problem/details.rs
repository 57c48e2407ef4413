//! An analysis as records for programs. Counts are strings, since JSON's numbers lose digits.

use serde::Serialize;

use crate::Count;
use crate::double_move::{Analysis, Move, MoveKind, Played, Player};
use crate::problem::MoveRow;

#[derive(Serialize)]
pub(super) struct PrefixDetails {
    to_move: Option<&'static str>,
    alice: String,
    bob: String,
    alice_chance: f64,
    bob_chance: f64,
    moves: Vec<MoveDetails>,
    best_line: Vec<Turn>,
    prefix: Vec<Turn>,
}

#[derive(Serialize)]
struct MoveDetails {
    stones: [u32; 2],
    alice: String,
    bob: String,
    best: bool,
    kind: &'static str,
    tree_sizes: Vec<u32>,
    announcements: u64,
}

#[derive(Serialize)]
struct Turn {
    player: &'static str,
    stones: [u32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    plans_lost: Option<String>,
}

/// Alice's and Bob's shares of the plans. An analysis has at most 2^1001, which a float holds.
pub(super) fn chances(alice: &Count, bob: &Count) -> [f64; 2] {
    let [alice, bob] = [alice, bob]
        .map(|count| count.with_digits(|digits| digits.parse::<f64>().unwrap_or(f64::NAN)));
    [alice / (alice + bob), bob / (alice + bob)]
}

fn player_name(player: Player) -> &'static str {
    match player {
        Player::Alice => "alice",
        Player::Bob => "bob",
    }
}

fn kind_name(kind: MoveKind) -> &'static str {
    match kind {
        MoveKind::Loop => "loop",
        MoveKind::Merge => "merge",
        MoveKind::Attach => "attach",
        MoveKind::Clash => "clash",
        MoveKind::Idle => "idle",
    }
}

pub(super) fn of(analysis: &Analysis) -> PrefixDetails {
    let listed = |listed: &Move| MoveDetails {
        stones: listed.stones,
        alice: listed.alice.to_string(),
        bob: listed.bob.to_string(),
        best: listed.best,
        kind: kind_name(listed.kind),
        tree_sizes: listed.tree_sizes.clone(),
        announcements: listed.announcements,
    };
    let player = |turn: usize| player_name(Player::at_turn(turn));
    let to_come = |(turn, &stones): (usize, &[u32; 2])| Turn {
        player: player(turn),
        stones,
        plans_lost: None,
    };
    let past = |(turn, played): (usize, &Played)| Turn {
        player: player(turn),
        stones: played.stones,
        plans_lost: Some(played.plans_lost.to_string()),
    };
    let [alice_chance, bob_chance] = chances(&analysis.alice, &analysis.bob);
    PrefixDetails {
        to_move: analysis.to_move.map(player_name),
        alice: analysis.alice.to_string(),
        bob: analysis.bob.to_string(),
        alice_chance,
        bob_chance,
        moves: analysis.moves.iter().map(listed).collect(),
        best_line: (analysis.prefix.len()..).zip(&analysis.best_line).map(to_come).collect(),
        prefix: analysis.prefix.iter().enumerate().map(past).collect(),
    }
}

pub(super) fn move_rows(analysis: &Analysis) -> Vec<MoveRow> {
    let valued = |alice: &Count, bob: &Count| MoveRow {
        to_move: analysis.to_move.map(player_name),
        alice: Some(alice.to_string()),
        bob: Some(bob.to_string()),
        ..MoveRow::default()
    };
    if analysis.moves.is_empty() {
        return vec![valued(&analysis.alice, &analysis.bob)];
    }
    let row = |listed: &Move| MoveRow {
        stones: Some(listed.stones),
        kind: Some(kind_name(listed.kind)),
        tree_sizes: listed.tree_sizes.clone(),
        announcements: Some(listed.announcements),
        best: Some(listed.best),
        ..valued(&listed.alice, &listed.bob)
    };
    analysis.moves.iter().map(row).collect()
}
