//! Analyses games whose moves have more to them than who wins: draws, distances, points or chance.

use std::collections::HashSet;
use std::ops::ControlFlow;

use perfectplay_problem::{Action, Analysis, ValuedMove};
use perfectplay_rules::{Asked, Fallible, Machine, Question, shown_state};
use perfectplay_search::{Game, Move, Outcome, Parts, Search, Side};

use super::moves::{
    Distinct, LONGEST_LINE, SPARE_STEPS, alone, distinct_parts, for_each_move, try_within,
    with_part_replaced,
};
use super::scale::{Rank, Scale, Weigher, shown_value};
use super::shown::{STATE_BYTES, action};

const MOST_PARTS: usize = 100;

/// Adds to `analysis` all that it says of `position`.
pub(super) fn analyze(
    machine: &mut Machine,
    search: &mut Search,
    question: &Question,
    position: &Parts,
    analysis: &mut Analysis,
) -> Fallible<()> {
    let (weigher, side) = (&mut Weigher { machine, search, scale: Scale::Outcome }, question.side);
    choose_scale(weigher, question, position)?;
    let (rank, value) = weigher.position(position, side)?;
    analysis.value = Some(value);
    if weigher.scale == Scale::Conway && position.len() > 1 {
        for state in position.iter().take(MOST_PARTS) {
            let value = weigher.search.conway(weigher.machine, &alone(state))?;
            analysis.case.parts.push([shown_state(state, STATE_BYTES), shown_value(&value)]);
        }
    }
    let best =
        try_within(weigher, u64::MAX, |weigher| best_move(weigher, position, side, |_| true))?;
    let (Analysis { has_all_moves, best_line, has_whole_line, .. }, mut moves) =
        (&mut *analysis, Vec::new());
    *has_whole_line = try_within(weigher, SPARE_STEPS, |weigher| {
        follow_best_line(weigher, position, side, best_line)
    })?;
    *has_all_moves = try_within(weigher, SPARE_STEPS, |weigher| {
        let mut distinct = Distinct::default();
        let listed = for_each_valued(weigher, position, side, |rank, part, valued, found| {
            distinct.add(part, found, &mut moves, (rank, valued))
        });
        Ok(listed?.is_continue())
    })?;
    if moves.iter().all(|(own, _)| *own != rank) {
        moves.extend(best.map(|(valued, _)| (rank, valued)));
    }
    moves.sort_by(|a, b| b.0.cmp(&a.0));
    analysis.moves = moves.into_iter().map(|(_, valued)| valued).collect();
    Ok(())
}

/// Takes the scale that the question needs. To a mere winner it adds what little work can find.
fn choose_scale(weigher: &mut Weigher, question: &Question, position: &Parts) -> Fallible<()> {
    let (play, traits) = (weigher.machine.play(), weigher.machine.module().traits());
    weigher.scale = match question.asked {
        Asked::Score => Scale::Score,
        Asked::Probability => Scale::Probability,
        Asked::Value => Scale::Conway,
        _ if play.has_conway_values()
            && question.asked != Asked::Distance
            && (position.len() != 1 || traits.asks_for_values) =>
        {
            Scale::Conway
        }
        _ => Scale::Finish,
    };
    let is_extra = matches!(question.asked, Asked::Wins | Asked::Outcome) && !play.repeats;
    if is_extra
        && !try_within(weigher, SPARE_STEPS, |weigher| {
            weigher.position(position, question.side).and(Ok(true))
        })?
    {
        weigher.scale = Scale::Outcome;
    }
    Ok(())
}

/// Visits each move with its rank and its part.
fn for_each_valued(
    weigher: &mut Weigher,
    position: &Parts,
    side: Side,
    mut visit: impl FnMut(Rank, usize, ValuedMove, &Move) -> ControlFlow<()>,
) -> Fallible<ControlFlow<()>> {
    let (best, goal) = (weigher.position(position, side)?.0, weigher.machine.play().goal);
    // Where only the winner is known, no move of a lost position is better than another.
    let has_best =
        weigher.scale == Scale::Finish || !matches!(best, Rank::Finish((Outcome::Loss, _)));
    for part in distinct_parts(position) {
        let state = position.get(part);
        let each = |weigher: &mut Weigher, found: &Move| {
            let (rank, value_after) = weigher.one_move(position, side, part, found)?;
            let valued = ValuedMove {
                action: action(part, state, found, goal),
                value_after,
                is_best: has_best && rank == best,
            };
            Ok(visit(rank, part, valued, found))
        };
        if for_each_move(weigher, state, side, each)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// A move that keeps the value. If it can, it leads to a position that `is_wanted`, and costs
/// something, since moves that cost nothing may only stall.
fn best_move(
    weigher: &mut Weigher,
    position: &Parts,
    side: Side,
    is_wanted: impl Fn(&(Parts, Side)) -> bool,
) -> Fallible<Option<(ValuedMove, Move)>> {
    let (value, play, mut best) =
        (weigher.position(position, side)?.0, weigher.machine.play(), None);
    let mut best_merit = None;
    let _ = for_each_valued(weigher, position, side, |rank, part, valued, found| {
        let after =
            (with_part_replaced(position, part, &found.parts), found.sequel.next_side(side, play));
        let merit =
            (rank == value).then(|| (is_wanted(&after), found.cost > 0 || found.parts.is_empty()));
        if merit > best_merit {
            (best, best_merit) = (Some((valued, found.clone())), merit);
        }
        if merit == Some((true, true)) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(best)
}

/// Returns whether the line reaches the end of the game. It stops at chance, and at a repeat.
fn follow_best_line(
    weigher: &mut Weigher,
    start: &Parts,
    side: Side,
    line: &mut Vec<ValuedMove>,
) -> Fallible<bool> {
    let (mut current, mut seen) = ((start.clone(), side), HashSet::new());
    while seen.insert(current.clone()) {
        let Some((valued, found)) =
            best_move(weigher, &current.0, current.1, |next| !seen.contains(next))?
        else {
            return Ok(true);
        };
        let (Action::Replace { part, .. }, true) = (&valued.action, line.len() < LONGEST_LINE)
        else {
            break;
        };
        let (sequel, after) = match &found.branches[..] {
            [only] => (only.sequel, &only.parts),
            _ => (found.sequel, &found.parts),
        };
        current = (
            with_part_replaced(&current.0, *part, after),
            sequel.next_side(current.1, weigher.machine.play()),
        );
        line.push(valued);
        if found.branches.len() > 1 {
            return Ok(found.branches.iter().all(|branch| branch.parts.is_empty()));
        }
    }
    Ok(false)
}
