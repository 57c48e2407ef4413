use std::io::{self, Write};

use serde_json::{Value, json};

use crate::Count;
use crate::double_move::{Analysis, Move, MoveKind, Player};
use crate::text::{counted, shorten, write_table};

/// Alice's and Bob's shares of the plans. An analysis has at most 2^1001, which a float holds.
fn chances(alice: &Count, bob: &Count) -> [f64; 2] {
    let [alice, bob] = [alice, bob]
        .map(|count| count.with_digits(|digits| digits.parse::<f64>().unwrap_or(f64::NAN)));
    [alice / (alice + bob), bob / (alice + bob)]
}

fn percent(chance: f64) -> String {
    format!("{:.2}%", 100.0 * chance)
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

fn describe(listed: &Move) -> String {
    match (listed.kind, &listed.tree_sizes[..]) {
        (MoveKind::Loop, [size]) => format!("loop in a tree of {size}"),
        (MoveKind::Merge, [a, b]) => format!("merge trees of {a} and {b}"),
        (MoveKind::Attach, [size]) => format!("attach a tree of {size} to a cycle"),
        (MoveKind::Clash, _) => "clash: both stones are gone".to_owned(),
        _ => "any: every plan is decided".to_owned(),
    }
}

pub fn evidence(analysis: &Analysis) -> String {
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

pub fn write(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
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

pub fn to_json(analysis: &Analysis) -> Value {
    let name = |player: Player| player.name().to_lowercase();
    let moves = analysis.moves.iter().map(|listed| {
        json!({
            "stones": listed.stones,
            "alice": listed.alice.to_string(),
            "bob": listed.bob.to_string(),
            "best": listed.best,
            "kind": kind_name(listed.kind),
            "tree_sizes": listed.tree_sizes,
            "announcements": listed.announcements,
        })
    });
    let line = (analysis.prefix.len()..).zip(&analysis.best_line);
    let line = line
        .map(|(turn, stones)| json!({ "player": name(Player::at_turn(turn)), "stones": stones }));
    let prefix = analysis.prefix.iter().enumerate().map(|(turn, played)| {
        json!({
            "player": name(Player::at_turn(turn)),
            "stones": played.stones,
            "plans_lost": played.plans_lost.to_string(),
        })
    });
    let [alice_chance, bob_chance] = chances(&analysis.alice, &analysis.bob);
    json!({
        "to_move": analysis.to_move.map(name),
        "alice": analysis.alice.to_string(),
        "bob": analysis.bob.to_string(),
        "alice_chance": alice_chance,
        "bob_chance": bob_chance,
        "moves": moves.collect::<Value>(),
        "best_line": line.collect::<Value>(),
        "prefix": prefix.collect::<Value>(),
    })
}
