//! An analysis in words.

use std::io::{self, Write};

use crate::pile_pairs::{Analysis, WinningMove};
use crate::problem::Detail;
use crate::text::{counted, write_table};

fn describe(&WinningMove { pair, pile, take, leaves: [a, b] }: &WinningMove) -> String {
    format!(
        "in pair {}, take {take} from the {} pile, leaving {a} {b}",
        pair + 1,
        ["first", "second"][pile.min(1)]
    )
}

pub(super) fn evidence(analysis: &Analysis) -> String {
    match analysis.winning_moves.first() {
        Some(winning) => format!("the first player has a winning move: {}", describe(winning)),
        None => "the Grundy values xor to 0, so every move of the first player loses".to_owned(),
    }
}

pub(super) fn write(out: &mut impl Write, analysis: &Analysis, detail: Detail) -> io::Result<()> {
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
            let shown = (1..).zip(pairs).zip(values).take(detail.most_items());
            rows.extend(shown.map(|((pair, [a, b]), value)| {
                vec![format!("{pair}"), format!("{a} {b}"), value.0.to_string()]
            }));
            write_table(out, &rows, |column| column != 1)?;
            detail.write_rest(out, pairs.len())?;
        }
        _ => writeln!(
            out,
            "{outcome}: the piles differ by more than 1. The Grundy value is past --max-pile."
        )?,
    }
    if analysis.first_player_wins {
        writeln!(out, "\nThe first player's winning moves:")?;
    }
    for winning in analysis.winning_moves.iter().take(detail.most_items()) {
        writeln!(out, "  {}", describe(winning))?;
    }
    detail.write_rest(out, analysis.winning_moves.len())
}
