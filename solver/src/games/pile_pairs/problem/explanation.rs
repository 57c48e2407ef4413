use std::io::{self, Write};

use serde_json::{Value, json};

use crate::pile_pairs::{Analysis, WinningMove};
use crate::text::{counted, write_table};

fn describe(&WinningMove { pair, pile, take, leaves: [a, b] }: &WinningMove) -> String {
    format!(
        "in pair {}, take {take} from the {} pile, leaving {a} {b}",
        pair + 1,
        ["first", "second"][pile.min(1)]
    )
}

pub fn evidence(analysis: &Analysis) -> String {
    match analysis.winning_moves.first() {
        Some(winning) => format!("the first player has a winning move: {}", describe(winning)),
        None => "the Grundy values xor to 0, so every move of the first player loses".to_owned(),
    }
}

pub fn write(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    let pairs = &analysis.pairs;
    writeln!(out, "pile pairs, {}", counted(pairs.len(), "pair"))?;
    let outcome = if analysis.first_player_wins {
        "The first player moves and wins"
    } else {
        "The first player moves, and the second player wins"
    };
    match (analysis.xor(), &analysis.values) {
        (Some(xor), Some(values)) => {
            writeln!(out, "{outcome}: the Grundy values xor to {}.\n", xor.0)?;
            let mut rows = vec![["pair", "piles", "Grundy value"].map(str::to_owned).to_vec()];
            rows.extend((1..).zip(pairs).zip(values).map(|((pair, [a, b]), value)| {
                vec![format!("{pair}"), format!("{a} {b}"), value.0.to_string()]
            }));
            write_table(out, &rows, |column| column != 1)?;
        }
        _ => writeln!(
            out,
            "{outcome}: the piles differ by more than 1. The Grundy value is past --max-pile."
        )?,
    }
    if analysis.first_player_wins {
        writeln!(out, "\nThe first player's winning moves:")?;
    }
    analysis.winning_moves.iter().try_for_each(|winning| writeln!(out, "  {}", describe(winning)))
}

pub fn to_json(analysis: &Analysis) -> Value {
    let winning = |&WinningMove { pair, pile, take, leaves }: &WinningMove| json!({ "pair": pair + 1, "pile": pile + 1, "take": take, "leaves": leaves });
    let values = analysis.values.as_ref().map(|values| values.iter().map(|value| value.0));
    json!({
        "to_move": "first",
        "first_player_wins": analysis.first_player_wins,
        "grundy_values": values.map(Value::from_iter),
        "xor": analysis.xor().map(|xor| xor.0),
        "winning_moves": analysis.winning_moves.iter().map(winning).collect::<Value>(),
    })
}
