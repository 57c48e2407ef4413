//! The messages of pile pairs.

use perfectplay_games::pile_pairs::{Analysis, PilePairsSolver, PilesSize, WinningMove};
use perfectplay_games::{Answer, Nimber, PilePairs, Refusal};

use crate::v1;
use crate::wire::fields::{decode, put_packed, take_packed};
use crate::wire::{Attachments, Malformed, NumberList, RawGame, Wire};

const PILES: u8 = 1;

#[inline]
fn numbers(raw: RawGame) -> NumberList {
    NumberList { raw, list_field: PILES.into(), number_field: None }
}

impl Wire for PilePairsSolver {
    const POSITION_FIELD: u8 = 3;
    const ANSWER_FIELD: u8 = 4;
    const ANALYSIS_FIELD: u8 = 3;

    type AnalysisMessage = v1::PilePairsAnalysis;

    #[inline]
    fn write_position(out: &mut Vec<u8>, game: &PilePairs, _: &mut Attachments) {
        put_packed(out, PILES, game.pairs().as_flattened());
    }

    fn check_encoding(raw: RawGame) -> Result<(), Malformed> {
        numbers(raw).check_encoding()
    }

    #[inline]
    fn measure(raw: RawGame) -> Result<PilesSize, Refusal> {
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
    fn read_position(raw: RawGame, size: PilesSize) -> Result<PilePairs, Refusal> {
        PilePairs::new(numbers(raw).pairs(size.pairs, |pile| pile)?)
    }

    #[inline]
    fn read_answer(body: &[u8]) -> Result<Answer, Malformed> {
        let first_player_wins = decode::<v1::PilePairsAnswer>(body)?.first_player_wins();
        Ok(Answer::PilePairs { first_player_wins })
    }

    fn encode_analysis(analysis: Analysis) -> v1::PilePairsAnalysis {
        let winning = |winning: &WinningMove| v1::PilePairsMove {
            pair_index: winning.pair as u32,
            pile_index: winning.pile as u32,
            take: winning.take,
            first_after: winning.leaves[0],
            second_after: winning.leaves[1],
        };
        v1::PilePairsAnalysis {
            value: Some(v1::PilePairsAnswer {
                first_player_wins: Some(analysis.first_player_wins),
            }),
            grundy_values: analysis.values.iter().flatten().map(|value| value.0.into()).collect(),
            grundy_xor: analysis.xor().map(|xor| xor.0.into()),
            winning_moves: analysis.winning_moves.iter().map(winning).collect(),
        }
    }

    fn decode_analysis(analysis: v1::PilePairsAnalysis, game: &PilePairs) -> Option<Analysis> {
        let winning = |winning: &v1::PilePairsMove| WinningMove {
            pair: winning.pair_index as usize,
            pile: winning.pile_index as usize,
            take: winning.take,
            leaves: [winning.first_after, winning.second_after],
        };
        let values = analysis.grundy_values.iter().map(|&value| value.try_into().ok().map(Nimber));
        Some(Analysis {
            pairs: game.pairs().to_vec(),
            first_player_wins: analysis.value?.first_player_wins(),
            values: analysis.grundy_xor.and(Some(values.collect::<Option<_>>()?)),
            winning_moves: analysis.winning_moves.iter().map(winning).collect(),
        })
    }
}
