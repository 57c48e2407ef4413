//! An analysis in words.

use std::cmp::Reverse;
use std::io::{self, Write};

use perfectplay_problem::text::{counted, shorten, write_table};
use perfectplay_problem::{Count, Detail, DoubleMove, MoveKind, Player};

use super::history::{History, ListedMove, PastTurn, chances};
use crate::double_move::proved_best_move;

fn percent(chance: f64) -> String {
    format!("{:.2}%", 100.0 * chance)
}

fn pair([a, b]: [u32; 2]) -> String {
    format!("{a} {b}")
}

fn shown(count: &Count, detail: Detail) -> String {
    const MOST_DIGITS: usize = 20;
    count.with_digits(|digits| {
        if detail == Detail::Full || digits.len() <= MOST_DIGITS {
            digits.to_owned()
        } else {
            format!("{}.{}…e{}", &digits[..1], &digits[1..6], digits.len() - 1)
        }
    })
}

fn describe(kind: MoveKind, tree_sizes: &[u32]) -> String {
    match (kind, tree_sizes) {
        (MoveKind::Loop, [size]) => format!("loop in a tree of {size}"),
        (MoveKind::Merge, [a, b]) => format!("merge trees of {a} and {b}"),
        (MoveKind::Attach, [size]) => format!("attach a tree of {size} to a cycle"),
        (MoveKind::Clash, _) => "clash: both stones are gone".to_owned(),
        _ => "any: every plan is decided".to_owned(),
    }
}

pub(super) fn evidence(history: &History) -> String {
    let [alice, bob] = history.plans.each_ref().map(|count| shorten(&count.to_string(), ""));
    match (history.to_move, history.moves.first()) {
        (Some(player), Some(ListedMove { stones: [a, b], group, .. }))
            if group.kind != MoveKind::Idle =>
        {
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

pub(super) fn write(out: &mut dyn Write, history: &History, detail: Detail) -> io::Result<()> {
    let History { stones, to_move, plans, best_line, turns, .. } = history;
    writeln!(
        out,
        "Double Move, {}, {} made",
        counted(*stones as usize, "stone"),
        counted(turns.len(), "announcement")
    )?;
    let turn = to_move
        .map_or("The game is over.".to_owned(), |player| format!("{} moves.", player.name()));
    let [for_alice, for_bob] = chances(plans).map(percent);
    let [alice, bob] = plans.each_ref().map(|count| shown(count, detail));
    writeln!(
        out,
        "{turn} With best play Alice wins {alice} plans ({for_alice}) and Bob {bob} ({for_bob}).\n"
    )?;
    write_history(out, history, detail)?;
    let Some(player) = *to_move else { return Ok(()) };

    writeln!(out)?;
    write_moves(out, &history.moves, player, detail)?;
    let step = |&(player, stones): &(Player, _)| format!("{} {}", player.name(), pair(stones));
    let steps = best_line.iter().take(detail.most_items()).map(step);
    writeln!(out, "\nBest line: {}", Vec::from_iter(steps).join(", "))?;
    detail.write_rest(out, best_line.len())
}

/// What each announcement did, and what they have left.
pub(super) fn write_history(
    out: &mut dyn Write,
    history: &History,
    detail: Detail,
) -> io::Result<()> {
    let History { turns, trees, cycles, .. } = history;
    if !turns.is_empty() {
        write_turns(out, turns.clone(), detail)?;
        writeln!(out)?;
    }
    writeln!(out, "Trees: {}", listed(trees.clone(), detail))?;
    writeln!(out, "With a cycle: {}", listed(cycles.clone(), detail))
}

fn write_turns(out: &mut dyn Write, mut turns: Vec<PastTurn>, detail: Detail) -> io::Result<()> {
    let all = turns.len();
    if all > detail.most_items() {
        writeln!(out, "The announcements that threw away most:")?;
        let cost = |digits: &str| Reverse((digits.len(), digits.to_owned()));
        turns.sort_by_cached_key(|turn| turn.plans_lost.with_digits(cost));
        turns.truncate(detail.most_items());
        turns.sort_by_key(|turn| turn.number);
    }
    let headings = ["turn", "player", "announced", "effect", "plans thrown away", "better"];
    let mut rows = vec![headings.map(str::to_owned).to_vec()];
    for turn in turns {
        rows.push(vec![
            turn.number.to_string(),
            turn.player.name().to_owned(),
            pair(turn.stones),
            describe(turn.kind, &turn.tree_sizes),
            shown(turn.plans_lost, detail),
            turn.better.map(pair).unwrap_or_default(),
        ]);
    }
    write_table(out, &rows, |column| column == 0 || column == 4)?;
    detail.write_rest(out, all)
}

/// As in `{1 4} {2} {3}`. If that would be long, as in `2 of 1 stone, 1 of 2 stones`.
fn listed(mut components: Vec<Vec<u32>>, detail: Detail) -> String {
    if components.is_empty() {
        return "none".to_owned();
    }
    if components.iter().map(Vec::len).sum::<usize>() <= detail.most_items() {
        let set = |stones: &Vec<u32>| {
            format!("{{{}}}", Vec::from_iter(stones.iter().map(u32::to_string)).join(" "))
        };
        return Vec::from_iter(components.iter().map(set)).join(" ");
    }
    components.sort_by_key(Vec::len);
    let runs = components.chunk_by(|a, b| a.len() == b.len());
    let runs = runs.map(|run| format!("{} of {}", run.len(), counted(run[0].len(), "stone")));
    Vec::from_iter(runs).join(", ")
}

fn write_moves(
    out: &mut dyn Write,
    moves: &[ListedMove],
    player: Player,
    detail: Detail,
) -> io::Result<()> {
    let [heading, chance] = ["move", "chance"].map(|noun| format!("{}'s {noun}", player.name()));
    let mut rows = vec![
        [&heading, "", "Alice", "Bob", &chance, "alike", "effect"].map(str::to_owned).to_vec(),
    ];
    for listed in moves.iter().take(detail.most_items()) {
        rows.push(vec![
            pair(listed.stones),
            if listed.is_best { "best" } else { "" }.to_owned(),
            shown(&listed.plans[0], detail),
            shown(&listed.plans[1], detail),
            percent(chances(listed.plans)[player as usize]),
            listed.group.announcements.to_string(),
            describe(listed.group.kind, &listed.group.tree_sizes),
        ]);
    }
    write_table(out, &rows, |column| (2..6).contains(&column))?;
    detail.write_rest(out, moves.len())
}
