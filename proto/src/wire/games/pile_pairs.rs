//! The messages of pile pairs.

use perfectplay_games::pile_pairs::PilesSize;
use perfectplay_problem::{
    Action, Analysis, Answer, PilePairs, PositionValue, Refusal, ValuedMove,
};

use crate::protobuf::fields::{decode, put_packed, take_packed};
use crate::protobuf::{Malformed, NumberList, RawGame};
use crate::v1;

const PILES: u8 = 1;

#[inline]
pub(crate) fn numbers(raw: RawGame) -> NumberList {
    NumberList { raw, list_field: PILES.into(), number_field: None }
}

#[inline]
pub(crate) fn write_position(out: &mut Vec<u8>, game: &PilePairs) {
    put_packed(out, PILES, game.pairs().as_flattened());
}

#[inline]
pub(crate) fn measure(raw: RawGame) -> Result<PilesSize, Refusal> {
    let mut largest_pile = 0;
    let (_, pairs) = numbers(raw).count_pairs(|mut run| {
        while !run.is_empty() {
            largest_pile = take_packed(&mut run)?.max(largest_pile);
        }
        Ok(())
    })?;
    Ok(PilesSize { pairs, largest_pile })
}

#[inline]
pub(crate) fn read_position(raw: RawGame, size: PilesSize) -> Result<PilePairs, Refusal> {
    PilePairs::new(numbers(raw).pairs(size.pairs, |pile| pile)?)
}

#[inline]
pub(crate) fn read_answer(body: &[u8]) -> Result<Answer, Malformed> {
    let first_player_wins = decode::<v1::PilePairsAnswer>(body)?.first_player_wins();
    Ok(Answer::PilePairs { first_player_wins })
}

pub(crate) fn encode_analysis(analysis: &Analysis) -> v1::PilePairsAnalysis {
    let winning = |valued: &ValuedMove| {
        let Action::Take { pair, pile, take, leaves: [first_after, second_after] } = valued.action
        else {
            return None;
        };
        let (pair_index, pile_index) = (pair as u32, pile as u32);
        Some(v1::PilePairsMove { pair_index, pile_index, take, first_after, second_after })
    };
    let value = analysis.value.as_ref();
    v1::PilePairsAnalysis {
        value: Some(v1::PilePairsAnswer { first_player_wins: value.and_then(PositionValue::wins) }),
        grundy_values: analysis.part_values.iter().map(|&value| value as u32).collect(),
        grundy_xor: value.and_then(PositionValue::grundy).map(|xor| xor as u32),
        winning_moves: analysis.moves.iter().filter_map(winning).collect(),
    }
}

pub(crate) fn decode_analysis(
    game: &PilePairs,
    message: v1::PilePairsAnalysis,
) -> Option<Analysis> {
    let winning = |sent: &v1::PilePairsMove| {
        let (pair, pile) = (sent.pair_index as usize, sent.pile_index as usize);
        let action = Action::Take {
            pair,
            pile,
            take: sent.take,
            leaves: [sent.first_after, sent.second_after],
        };
        ValuedMove { action, value_after: PositionValue::Grundy(0), is_best: true }
    };
    let wins = PositionValue::Wins(message.value?.first_player_wins());
    let value = message.grundy_xor.map_or(wins, |xor| PositionValue::Grundy(xor.into()));
    Some(Analysis {
        moves: message.winning_moves.iter().map(winning).collect(),
        part_values: message.grundy_values.into_iter().map(u64::from).collect(),
        ..Analysis::of(game.clone(), Some(value))
    })
}
