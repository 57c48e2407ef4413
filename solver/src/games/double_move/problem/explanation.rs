//! An analysis in words.

use std::io::{self, Write};

use super::details::chances;
use crate::double_move::{Analysis, DoubleMove, Move, MoveKind, Player, proved_best_move};
use crate::text::{counted, shorten, write_table};

fn percent(chance: f64) -> String {
    format!("{:.2}%", 100.0 * chance)
}

fn describe(listed: &Move) -> String {
    match (listed.kind, &listed.tree_sizes[..]) {
        (MoveKind::Loop, [size]) => format!("loop in a tree of {size}"),
        (MoveKind::Merge, [a, b]) => format!("merge trees of {a} and {b}"),
        (MoveKind::Attach, [size]) => format!("attach a tree of {size} to a cycle"),
        (MoveKind::Clash, _) => "clash: both stones are gone".to_owned(),
        _ => "any: every plan is decided".to_owned(),
    }
}

pub(super) fn evidence(analysis: &Analysis) -> String {
    let [alice, bob] =
        [&analysis.alice, &analysis.bob].map(|count| shorten(&count.to_string(), ""));
    match (analysis.to_move, analysis.moves.first()) {
        (Some(player), Some(Move { stones: [a, b], kind, .. })) if *kind != MoveKind::Idle => {
            format!(
                "a best move for {} is `{a} {b}`: Alice then wins {alice} plans and Bob {bob}",
                player.name()
            )
        }
        _ => format!("the prefix has already decided every plan: Alice wins {alice} and Bob {bob}"),
    }
}

pub(super) fn evidence_by_the_theorem(position: &DoubleMove) -> String {
    match proved_best_move(position) {
        Some((player, [a, b])) => format!("a best move for {} is `{a} {b}`", player.name()),
        None => "the prefix has already decided every plan".to_owned(),
    }
}

pub(super) fn write(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    let Analysis { to_move, alice, bob, moves, best_line, prefix } = analysis;
    let stones = prefix.len() + best_line.len() - 1;
    writeln!(
        out,
        "Double Move, {}, {} made",
        counted(stones, "stone"),
        counted(prefix.len(), "announcement")
    )?;
    let turn = to_move
        .map_or("The game is over.".to_owned(), |player| format!("{} moves.", player.name()));
    let [for_alice, for_bob] = chances(alice, bob).map(percent);
    writeln!(
        out,
        "{turn} With best play Alice wins {alice} plans ({for_alice}) and Bob {bob} ({for_bob})."
    )?;

    if !prefix.is_empty() {
        let mut rows =
            vec![["turn", "player", "announced", "plans thrown away"].map(str::to_owned).to_vec()];
        for (turn, played) in prefix.iter().enumerate() {
            let ([a, b], player) = (played.stones, Player::at_turn(turn).name());
            rows.push(vec![
                (turn + 1).to_string(),
                player.to_owned(),
                format!("{a} {b}"),
                played.plans_lost.to_string(),
            ]);
        }
        writeln!(out)?;
        write_table(out, &rows, |column| column == 0 || column == 3)?;
    }
    let Some(player) = to_move else { return Ok(()) };

    let [heading, chance] = ["move", "chance"].map(|noun| format!("{}'s {noun}", player.name()));
    let mut rows = vec![
        [&heading, "", "Alice", "Bob", &chance, "alike", "effect"].map(str::to_owned).to_vec(),
    ];
    for listed in moves {
        let [a, b] = listed.stones;
        rows.push(vec![
            format!("{a} {b}"),
            if listed.best { "best" } else { "" }.to_owned(),
            listed.alice.to_string(),
            listed.bob.to_string(),
            percent(chances(&listed.alice, &listed.bob)[*player as usize]),
            listed.announcements.to_string(),
            describe(listed),
        ]);
    }
    writeln!(out)?;
    write_table(out, &rows, |column| (2..6).contains(&column))?;
    let steps = (prefix.len()..)
        .zip(best_line)
        .map(|(turn, [a, b])| format!("{} {a} {b}", Player::at_turn(turn).name()));
    writeln!(out, "\nBest line: {}", steps.collect::<Vec<_>>().join(", "))
}
