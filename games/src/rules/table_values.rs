//! Which values a table of a game has, and how it holds each.

use perfectplay_problem::value_table::{ExactValue, ValueKind};
use perfectplay_rules::{Fallible, Fault, Machine, Module, cut, decimal};
use perfectplay_search::{Fraction, Goal, Outcome, Parts, Search, Side};

const SHORT_BYTES: usize = 16;
const LONGEST_VALUE: usize = 1 << 16;

/// The most telling kind that the game has. Conway's values are for both players at once.
pub(super) fn kind_of(module: &Module, has_player: bool) -> ValueKind {
    let (play, traits) = (module.play(), module.traits());
    match play.goal {
        Goal::Scoring if traits.has_chance || traits.has_fractions => ValueKind::Mean,
        Goal::Scoring => ValueKind::Score,
        _ if traits.has_chance => ValueKind::Probability,
        _ if traits.has_turns || play.repeats || has_player => ValueKind::Outcome,
        Goal::Misere if play.partisan => ValueKind::Outcome,
        Goal::Misere => ValueKind::Wins,
        Goal::Normal if play.partisan => ValueKind::Conway,
        Goal::Normal => ValueKind::Grundy,
    }
}

#[inline]
pub(super) fn value_of(
    search: &mut Search,
    machine: &mut Machine,
    kind: ValueKind,
    position: &Parts,
    side: Side,
) -> Fallible<(i64, Option<ExactValue>)> {
    let fitting = |number: Fraction| {
        number.floor().try_into().map_err(|_| Fault::new("the score does not fit in 64 bits"))
    };
    let exact = |number: &Fraction| {
        Some(ExactValue { text: number.to_string(), short: decimal(number, 3) })
    };
    Ok(match kind {
        ValueKind::Grundy => (search.grundy(machine, position)? as i64, None),
        ValueKind::Wins => {
            ((search.outcome(machine, position, side)? == Outcome::Win).into(), None)
        }
        ValueKind::Outcome => (search.outcome(machine, position, side)? as i64, None),
        ValueKind::Score => (fitting(search.mean(machine, position, side)?)?, None),
        ValueKind::Mean => search
            .mean(machine, position, side)
            .and_then(|mean| Ok((fitting(mean.clone())?, exact(&mean))))?,
        ValueKind::Probability => {
            let chance =
                (search.mean(machine, position, side)? + Fraction::ONE) / Fraction::from(2);
            (fitting(&chance * Fraction::from(100))?, exact(&chance))
        }
        ValueKind::Conway => {
            let value = search.conway(machine, position)?;
            let text = value
                .forms
                .text(value.form, &mut { LONGEST_VALUE })
                .ok_or_else(|| Fault::limit("the text of this value is too long"))?;
            let winner = match [
                search.outcome(machine, position, Side::Left)?,
                search.outcome(machine, position, Side::Right)?,
            ] {
                [Outcome::Win, Outcome::Win] => 1,
                [Outcome::Win, _] => 2,
                [_, Outcome::Win] => -2,
                _ => -1,
            };
            (winner, Some(ExactValue { short: cut(&text, SHORT_BYTES), text }))
        }
    })
}
