//! Conversions through the generated types, for messages that are off the hot path.

use perfectplay_solver::double_move::{self, Move, MoveKind, Played, Player};
use perfectplay_solver::pile_pairs::{self, WinningMove};
use perfectplay_solver::{Analysis, Count, Limits, Nimber, Refusal, RefusalCode, TableStats};

use crate::Malformed;
use crate::v1::analyze_response::Outcome;
use crate::v1::{self};

impl From<&Refusal> for v1::PositionError {
    fn from(refusal: &Refusal) -> Self {
        let code = match refusal.code() {
            RefusalCode::Invalid => v1::ErrorCode::Invalid,
            RefusalCode::OverLimit => v1::ErrorCode::OverLimit,
            _ => v1::ErrorCode::Internal,
        };
        Self { code: code.into(), message: refusal.message().to_owned() }
    }
}

impl From<v1::PositionError> for Refusal {
    fn from(error: v1::PositionError) -> Self {
        let code = match error.code() {
            v1::ErrorCode::Invalid => RefusalCode::Invalid,
            v1::ErrorCode::OverLimit => RefusalCode::OverLimit,
            v1::ErrorCode::Internal | v1::ErrorCode::Unspecified => RefusalCode::Internal,
        };
        Self::new(code, error.message)
    }
}

impl From<TableStats> for v1::TableStatus {
    fn from(TableStats { entries, bytes, hits, misses, evictions }: TableStats) -> Self {
        Self { entries, bytes, hits, misses, evictions }
    }
}

impl From<v1::Limits> for Limits {
    fn from(v1::Limits { max_stones, max_pile, max_pairs, .. }: v1::Limits) -> Self {
        Self { max_stones, max_pile, max_pairs }
    }
}

/// The reply to `Analyze`.
pub fn encode_analysis(outcome: Result<Analysis, Refusal>) -> v1::AnalyzeResponse {
    let outcome = match outcome {
        Err(refusal) => Outcome::Error((&refusal).into()),
        Ok(Analysis::DoubleMove(analysis)) => Outcome::DoubleMove(encode_double_move(analysis)),
        Ok(Analysis::PilePairs(analysis)) => Outcome::PilePairs(encode_pile_pairs(analysis)),
    };
    v1::AnalyzeResponse { outcome: Some(outcome) }
}

/// The content of a reply to `Analyze`.
pub fn decode_analysis(reply: v1::AnalyzeResponse) -> Result<Result<Analysis, Refusal>, Malformed> {
    let outcome = reply.outcome.and_then(|outcome| match outcome {
        Outcome::Error(error) => Some(Err(error.into())),
        Outcome::DoubleMove(analysis) => {
            decode_double_move(analysis).map(Analysis::DoubleMove).map(Ok)
        }
        Outcome::PilePairs(analysis) => {
            decode_pile_pairs(analysis).map(Analysis::PilePairs).map(Ok)
        }
    });
    outcome.ok_or(Malformed("the analysis is incomplete"))
}

const PLAYERS: [(Player, v1::Player); 2] =
    [(Player::Alice, v1::Player::Alice), (Player::Bob, v1::Player::Bob)];

const KINDS: [(MoveKind, v1::MoveKind); 5] = [
    (MoveKind::Loop, v1::MoveKind::Loop),
    (MoveKind::Merge, v1::MoveKind::Merge),
    (MoveKind::Attach, v1::MoveKind::Attach),
    (MoveKind::Clash, v1::MoveKind::Clash),
    (MoveKind::Idle, v1::MoveKind::Idle),
];

fn to_wire<T: PartialEq, W: Copy + Into<i32>>(pairs: &[(T, W)], value: Option<T>) -> i32 {
    pairs.iter().find(|pair| Some(&pair.0) == value.as_ref()).map_or(0, |pair| pair.1.into())
}

fn from_wire<T: Copy, W: PartialEq>(pairs: &[(T, W)], wire: W) -> Option<T> {
    pairs.iter().find(|pair| pair.1 == wire).map(|pair| pair.0)
}

fn encode_double_move(analysis: double_move::Analysis) -> v1::DoubleMoveAnalysis {
    let announcement = |[first, second]: [u32; 2]| v1::Announcement { first, second };
    let value = |alice: Count, bob: Count| {
        Some(v1::DoubleMoveAnswer { alice: alice.to_string(), bob: bob.to_string() })
    };
    let option = |listed: Move| v1::DoubleMoveOption {
        example: Some(announcement(listed.stones)),
        kind: to_wire(&KINDS, Some(listed.kind)),
        tree_sizes: listed.tree_sizes,
        announcements: listed.announcements,
        value: value(listed.alice, listed.bob),
        best: listed.best,
    };
    let played = |played: Played| v1::PlayedAnnouncement {
        announcement: Some(announcement(played.stones)),
        plans_lost: played.plans_lost.to_string(),
    };
    v1::DoubleMoveAnalysis {
        to_move: to_wire(&PLAYERS, analysis.to_move),
        value: value(analysis.alice, analysis.bob),
        moves: analysis.moves.into_iter().map(option).collect(),
        best_line: analysis.best_line.into_iter().map(announcement).collect(),
        prefix: analysis.prefix.into_iter().map(played).collect(),
    }
}

fn decode_double_move(analysis: v1::DoubleMoveAnalysis) -> Option<double_move::Analysis> {
    let stones = |announcement: v1::Announcement| [announcement.first, announcement.second];
    let counts =
        |value: v1::DoubleMoveAnswer| Some((value.alice.parse().ok()?, value.bob.parse().ok()?));
    let listed = |option: v1::DoubleMoveOption| {
        let kind = from_wire(&KINDS, option.kind())?;
        let v1::DoubleMoveOption { example, tree_sizes, announcements, value, best, .. } = option;
        let (alice, bob) = counts(value?)?;
        Some(Move { stones: stones(example?), kind, tree_sizes, announcements, alice, bob, best })
    };
    let played = |played: v1::PlayedAnnouncement| {
        Some(Played {
            stones: stones(played.announcement?),
            plans_lost: played.plans_lost.parse().ok()?,
        })
    };
    let to_move = from_wire(&PLAYERS, analysis.to_move());
    let (alice, bob) = counts(analysis.value?)?;
    Some(double_move::Analysis {
        to_move,
        alice,
        bob,
        moves: analysis.moves.into_iter().map(listed).collect::<Option<_>>()?,
        best_line: analysis.best_line.into_iter().map(stones).collect(),
        prefix: analysis.prefix.into_iter().map(played).collect::<Option<_>>()?,
    })
}

fn encode_pile_pairs(analysis: pile_pairs::Analysis) -> v1::PilePairsAnalysis {
    let winning = |winning: &WinningMove| v1::PilePairsMove {
        pair_index: winning.pair as u32,
        pile_index: winning.pile as u32,
        take: winning.take,
        first_after: winning.leaves[0],
        second_after: winning.leaves[1],
    };
    v1::PilePairsAnalysis {
        value: Some(v1::PilePairsAnswer { first_player_wins: Some(analysis.first_player_wins) }),
        grundy_values: analysis.values.iter().flatten().map(|value| value.0.into()).collect(),
        grundy_xor: analysis.xor().map(|xor| xor.0.into()),
        winning_moves: analysis.winning_moves.iter().map(winning).collect(),
    }
}

fn decode_pile_pairs(analysis: v1::PilePairsAnalysis) -> Option<pile_pairs::Analysis> {
    let winning = |winning: &v1::PilePairsMove| WinningMove {
        pair: winning.pair_index as usize,
        pile: winning.pile_index as usize,
        take: winning.take,
        leaves: [winning.first_after, winning.second_after],
    };
    let values = analysis.grundy_values.iter().map(|&value| value.try_into().ok().map(Nimber));
    Some(pile_pairs::Analysis {
        first_player_wins: analysis.value?.first_player_wins(),
        values: analysis.grundy_xor.and(Some(values.collect::<Option<_>>()?)),
        winning_moves: analysis.winning_moves.iter().map(winning).collect(),
    })
}
