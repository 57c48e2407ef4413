//! Values the moves of the first position that a case asks about.

mod moves;
mod ranking;
mod scale;
mod shown;
mod winning;

use perfectplay_problem::Analysis;
use perfectplay_rules::{Asked, Fallible, Machine, Question};
use perfectplay_search::{Game, Goal, Parts, Search};

pub(super) use self::shown::POSITION_BYTES;

/// Adds to `analysis` all that it says of `position`, about which the machine has asked.
pub(super) fn value_moves(
    machine: &mut Machine,
    search: &mut Search,
    question: &Question,
    position: &Parts,
    mut analysis: Analysis,
) -> Fallible<Analysis> {
    let (play, traits) = (machine.play(), machine.module().traits());
    analysis.case.parameters = shown::parameters_of(machine);
    analysis.case.position = shown::shown_sum(position, POSITION_BYTES);
    analysis.case.player = play.partisan.then_some(question.side as u32);
    let is_plain = play.goal != Goal::Scoring
        && !(play.repeats
            || play.partisan
            || traits.has_turns
            || traits.has_chance
            || traits.asks_for_distances);
    if question.asked == Asked::Grundy
        || is_plain && matches!(question.asked, Asked::Wins | Asked::Outcome)
    {
        winning::analyze(
            machine,
            search,
            question.asked == Asked::Grundy,
            position,
            &mut analysis,
        )?;
    } else {
        ranking::analyze(machine, search, question, position, &mut analysis)?;
    }
    Ok(analysis)
}
