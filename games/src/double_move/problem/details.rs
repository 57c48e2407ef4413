//! An analysis as records for programs. Counts are strings, since JSON's numbers lose digits.

use serde::Serialize;

use super::history::{History, PastTurn};
use crate::Count;
use crate::double_move::{Analysis, Move, MoveKind, Player};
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
    prefix: Vec<PastTurnDetails>,
    trees: Vec<Vec<u32>>,
    cycles: Vec<Vec<u32>>,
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
}

#[derive(Serialize)]
struct PastTurnDetails {
    #[serde(flatten)]
    turn: Turn,
    plans_lost: String,
    kind: &'static str,
    tree_sizes: Vec<u32>,
    better: Option<[u32; 2]>,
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
    let to_come = |(turn, &stones): (usize, &[u32; 2])| Turn {
        player: player_name(Player::at_turn(turn)),
        stones,
    };
    let past = |past: PastTurn| PastTurnDetails {
        turn: Turn { player: player_name(past.player), stones: past.stones },
        plans_lost: past.plans_lost.to_string(),
        kind: kind_name(past.kind),
        tree_sizes: past.tree_sizes,
        better: past.better,
    };
    let History { turns, trees, cycles } = History::of(analysis);
    let [alice_chance, bob_chance] = chances(&analysis.alice, &analysis.bob);
    PrefixDetails {
        to_move: analysis.to_move.map(player_name),
        alice: analysis.alice.to_string(),
        bob: analysis.bob.to_string(),
        alice_chance,
        bob_chance,
        moves: analysis.moves.iter().map(listed).collect(),
        best_line: (analysis.prefix.len()..).zip(&analysis.best_line).map(to_come).collect(),
        prefix: turns.into_iter().map(past).collect(),
        trees,
        cycles,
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
