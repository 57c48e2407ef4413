//! The messages of Double Move.

use perfectplay_games::double_move::{PrefixSize, player_to_move};
use perfectplay_problem::{
    Action, Analysis, Answer, Count, DoubleMove, MoveGroup, MoveKind, Player, PositionValue,
    Refusal, ValuedMove,
};

use crate::protobuf::fields::{FieldValue, put_number, put_packed, take_field};
use crate::protobuf::{Malformed, NumberList, RawGame};
use crate::v1;

const STONES: u8 = 1;
const ANNOUNCEMENTS: u8 = 2;

#[inline]
pub(crate) fn numbers(raw: RawGame) -> NumberList {
    NumberList { raw, list_field: ANNOUNCEMENTS.into(), number_field: Some(STONES.into()) }
}

#[inline]
pub(crate) fn write_position(out: &mut Vec<u8>, position: &DoubleMove) {
    put_number(out, STONES, position.stones().into());
    put_packed(out, ANNOUNCEMENTS, position.announcements().as_flattened());
}

#[inline]
pub(crate) fn measure(raw: RawGame) -> Result<PrefixSize, Refusal> {
    let (stones, announcements) = numbers(raw).count_pairs(|_| Ok(()))?;
    DoubleMove::check_counts(stones, announcements)?;
    Ok(PrefixSize { stones, announcements })
}

#[inline]
pub(crate) fn read_position(raw: RawGame, size: PrefixSize) -> Result<DoubleMove, Refusal> {
    // Saturating keeps an oversize number from wrapping into a legal one.
    let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
    DoubleMove::new(narrow(size.stones), numbers(raw).pairs(size.announcements, narrow)?)
}

#[inline]
pub(crate) fn read_answer(mut body: &[u8]) -> Result<Answer, Malformed> {
    let mut digits: [&[u8]; 2] = [&[], &[]];
    while let Some(field) = take_field(&mut body)? {
        if let (number @ (1 | 2), FieldValue::Bytes(text)) = field {
            digits[number as usize - 1] = text;
        }
    }
    let count =
        |digits: &[u8]| Count::try_from(digits).map_err(|_| Malformed("a count is not decimal"));
    Ok(Answer::DoubleMove { alice: count(digits[0])?, bob: count(digits[1])? })
}

fn encode_plans(value: &PositionValue) -> Option<v1::DoubleMoveAnswer> {
    let [alice, bob] = value.plans()?.each_ref().map(Count::to_string);
    Some(v1::DoubleMoveAnswer { alice, bob })
}

fn decode_plans(value: v1::DoubleMoveAnswer) -> Option<PositionValue> {
    Some(PositionValue::Plans([value.alice.parse().ok()?, value.bob.parse().ok()?]))
}

pub(crate) fn encode_analysis(
    position: &DoubleMove,
    analysis: &Analysis,
) -> v1::DoubleMoveAnalysis {
    let announcement = |[first, second]: [u32; 2]| Some(v1::Announcement { first, second });
    let option = |valued: &ValuedMove| {
        let Action::Announce { stones, group: Some(group) } = &valued.action else { return None };
        Some(v1::DoubleMoveOption {
            example: announcement(*stones),
            kind: to_wire(&KINDS, Some(group.kind)),
            tree_sizes: group.tree_sizes.clone(),
            announcements: group.announcements,
            value: encode_plans(&valued.value_after),
            best: valued.is_best,
        })
    };
    let to_come = |valued: &ValuedMove| match valued.action {
        Action::Announce { stones, .. } => announcement(stones),
        _ => None,
    };
    let played = |(&stones, lost): (_, &Count)| v1::PlayedAnnouncement {
        announcement: announcement(stones),
        plans_lost: lost.to_string(),
    };
    v1::DoubleMoveAnalysis {
        to_move: to_wire(&PLAYERS, player_to_move(position)),
        value: analysis.value.as_ref().and_then(encode_plans),
        moves: analysis.moves.iter().filter_map(option).collect(),
        best_line: analysis.best_line.iter().filter_map(to_come).collect(),
        prefix: position.announcements().iter().zip(&analysis.plans_lost).map(played).collect(),
    }
}

/// Nothing if a field is missing, or the message is about another position.
pub(crate) fn decode_analysis(
    position: &DoubleMove,
    message: v1::DoubleMoveAnalysis,
) -> Option<Analysis> {
    let stones = |announcement: v1::Announcement| [announcement.first, announcement.second];
    let prefix = message.prefix.iter().filter_map(|played| played.announcement.map(stones));
    let turns = message.prefix.len() + message.best_line.len();
    if !prefix.eq(position.announcements().iter().copied())
        || turns != position.stones() as usize + 1
    {
        return None;
    }
    let listed = |option: v1::DoubleMoveOption| {
        let kind = KINDS.iter().find(|pair| pair.1 == option.kind())?.0;
        let v1::DoubleMoveOption { example, tree_sizes, announcements, value, best, .. } = option;
        let group = Some(MoveGroup { kind, tree_sizes, announcements });
        let action = Action::Announce { stones: stones(example?), group };
        Some(ValuedMove { action, value_after: decode_plans(value?)?, is_best: best })
    };
    let value = decode_plans(message.value?)?;
    let to_come = |announcement| {
        let action = Action::Announce { stones: stones(announcement), group: None };
        ValuedMove { action, value_after: value.clone(), is_best: true }
    };
    let plans_lost = message.prefix.iter().map(|played| played.plans_lost.parse().ok());
    Some(Analysis {
        moves: message.moves.into_iter().map(listed).collect::<Option<_>>()?,
        has_all_moves: true,
        best_line: message.best_line.into_iter().map(to_come).collect(),
        has_whole_line: true,
        plans_lost: plans_lost.collect::<Option<_>>()?,
        ..Analysis::of(position.clone(), Some(value))
    })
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
