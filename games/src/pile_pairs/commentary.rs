//! An analysis of pile pairs, for people and for programs. Pairs and piles count from 1 there.

use std::io::{self, Write};

use perfectplay_problem::text::{counted, write_table};
use perfectplay_problem::{Action, Analysis, Detail, PilePairs, PositionValue};
use serde_json::{Value, json};

use crate::Commentary;
use crate::built_in::COLUMNS;
use crate::commentary::move_rows;

/// Each winning move, in words and as a record.
fn winning_moves(analysis: &Analysis) -> impl Iterator<Item = (String, Value)> {
    analysis.moves.iter().filter_map(|valued| {
        let Action::Take { pair, pile, take, leaves: [a, b] } = valued.action else { return None };
        let (pair, which) = (pair + 1, ["first", "second"][pile.min(1)]);
        Some((
            format!("in pair {pair}, take {take} from the {which} pile, leaving {a} {b}"),
            json!({ "pair": pair, "pile": pile + 1, "take": take, "leaves": [a, b] }),
        ))
    })
}

/// Whether the first player wins, and the xor of the Grundy values if they are known.
fn outcome(analysis: &Analysis) -> (bool, Option<u64>) {
    let value = analysis.value.as_ref();
    (value.and_then(PositionValue::wins) == Some(true), value.and_then(PositionValue::grundy))
}

impl Commentary for PilePairs {
    fn evidence(&self, analysis: &Analysis) -> String {
        match winning_moves(analysis).next() {
            Some((words, _)) => format!("the first player has a winning move: {words}"),
            None => {
                "the Grundy values xor to 0, so every move of the first player loses".to_owned()
            }
        }
    }

    fn explain(&self, analysis: &Analysis, out: &mut dyn Write, detail: Detail) -> io::Result<()> {
        let (pairs, (wins, xor)) = (self.pairs(), outcome(analysis));
        writeln!(out, "pile pairs, {}", counted(pairs.len(), "pair"))?;
        let outcome = if wins {
            "The first player moves and wins"
        } else {
            "The first player moves, and the second player wins"
        };
        if let Some(xor) = xor {
            writeln!(out, "{outcome}: the Grundy values xor to {xor}.\n")?;
            let mut rows = vec![["pair", "piles", "Grundy value"].map(str::to_owned).to_vec()];
            let shown = (1..).zip(pairs).zip(&analysis.part_values).take(detail.most_items());
            rows.extend(shown.map(|((pair, [a, b]), value)| {
                vec![format!("{pair}"), format!("{a} {b}"), value.to_string()]
            }));
            write_table(out, &rows, |column| column != 1)?;
            detail.write_rest(out, pairs.len())?;
        } else {
            let reason = "the piles differ by more than 1. The Grundy value is past --max-pile.";
            writeln!(out, "{outcome}: {reason}")?;
        }
        if wins {
            writeln!(out, "\nThe first player's winning moves:")?;
        }
        for (words, _) in winning_moves(analysis).take(detail.most_items()) {
            writeln!(out, "  {words}")?;
        }
        detail.write_rest(out, analysis.moves.len())
    }

    fn details(&self, analysis: &Analysis) -> Value {
        let (wins, xor) = outcome(analysis);
        json!({
            "to_move": "first",
            "first_player_wins": wins,
            "grundy_values": xor.map(|_| &analysis.part_values),
            "xor": xor,
            "winning_moves": Value::from_iter(winning_moves(analysis).map(|(_, record)| record)),
        })
    }

    fn rows(&self, analysis: &Analysis) -> Vec<Value> {
        let details = self.details(analysis);
        move_rows(COLUMNS, &details, &details["winning_moves"])
    }

    fn may_have_answer(&self, line: &str) -> bool {
        ["YES", "NO"].iter().any(|word| line.eq_ignore_ascii_case(word))
    }
}
