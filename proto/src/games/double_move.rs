//! The messages of Double Move.

use perfectplay_games::double_move::{
    Analysis, DoubleMoveSolver, Move, MoveKind, Played, Player, PrefixSize,
};
use perfectplay_games::{Answer, Count, DoubleMove, Refusal};

use crate::v1;
use crate::wire::fields::{FieldValue, put_number, put_packed, take_field};
use crate::wire::{Attachments, Malformed, NumberList, RawGame, Wire};

const STONES: u8 = 1;
const ANNOUNCEMENTS: u8 = 2;

#[inline]
fn numbers(raw: RawGame) -> NumberList {
    NumberList { raw, list_field: ANNOUNCEMENTS.into(), number_field: Some(STONES.into()) }
}

impl Wire for DoubleMoveSolver {
    const POSITION_FIELD: u8 = 2;
    const ANSWER_FIELD: u8 = 3;
    const ANALYSIS_FIELD: u8 = 2;

    type AnalysisMessage = v1::DoubleMoveAnalysis;

    #[inline]
    fn write_position(out: &mut Vec<u8>, position: &DoubleMove, _: &mut Attachments) {
        put_number(out, STONES, position.stones().into());
        put_packed(out, ANNOUNCEMENTS, position.announcements().as_flattened());
    }

    fn check_encoding(raw: RawGame) -> Result<(), Malformed> {
        numbers(raw).check_encoding()
    }

    #[inline]
    fn measure(raw: RawGame) -> Result<PrefixSize, Refusal> {
        let (stones, announcements) = numbers(raw).count_pairs(|_| Ok(()))?;
        DoubleMove::check_counts(stones, announcements)?;
        Ok(PrefixSize { stones, announcements })
    }

    #[inline]
    fn read_position(raw: RawGame, size: PrefixSize) -> Result<DoubleMove, Refusal> {
        // Saturating keeps an oversize number from wrapping into a legal one.
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        DoubleMove::new(narrow(size.stones), numbers(raw).pairs(size.announcements, narrow)?)
    }

    #[inline]
    fn read_answer(mut body: &[u8]) -> Result<Answer, Malformed> {
        let mut digits: [&[u8]; 2] = [&[], &[]];
        while let Some(field) = take_field(&mut body)? {
            if let (number @ (1 | 2), FieldValue::Bytes(text)) = field {
                digits[number as usize - 1] = text;
            }
        }
        let count = |digits: &[u8]| {
            Count::try_from(digits).map_err(|_| Malformed("a count is not decimal"))
        };
        Ok(Answer::DoubleMove { alice: count(digits[0])?, bob: count(digits[1])? })
    }

    fn encode_analysis(analysis: Analysis) -> v1::DoubleMoveAnalysis {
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

    fn decode_analysis(
        analysis: v1::DoubleMoveAnalysis,
        position: &DoubleMove,
    ) -> Option<Analysis> {
        let stones = |announcement: v1::Announcement| [announcement.first, announcement.second];
        let counts = |value: v1::DoubleMoveAnswer| {
            Some((value.alice.parse().ok()?, value.bob.parse().ok()?))
        };
        let listed = |option: v1::DoubleMoveOption| {
            let kind = from_wire(&KINDS, option.kind())?;
            let v1::DoubleMoveOption { example, tree_sizes, announcements, value, best, .. } =
                option;
            let (alice, bob) = counts(value?)?;
            Some(Move {
                stones: stones(example?),
                kind,
                tree_sizes,
                announcements,
                alice,
                bob,
                best,
            })
        };
        let played = |played: v1::PlayedAnnouncement| {
            Some(Played {
                stones: stones(played.announcement?),
                plans_lost: played.plans_lost.parse().ok()?,
            })
        };
        let to_move = from_wire(&PLAYERS, analysis.to_move());
        let (alice, bob) = counts(analysis.value?)?;
        let analysis = Analysis {
            to_move,
            alice,
            bob,
            moves: analysis.moves.into_iter().map(listed).collect::<Option<_>>()?,
            best_line: analysis.best_line.into_iter().map(stones).collect(),
            prefix: analysis.prefix.into_iter().map(played).collect::<Option<_>>()?,
        };
        // The client replays the prefix, so that must be the position's own.
        let prefix = analysis.prefix.iter().map(|played| &played.stones);
        let turns = analysis.prefix.len() + analysis.best_line.len();
        let fits = prefix.eq(position.announcements()) && turns == position.stones() as usize + 1;
        fits.then_some(analysis)
    }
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
