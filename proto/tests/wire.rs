//! Holds the hand-written codec to the generated one.

use perfectplay_games::double_move::PrefixSize;
use perfectplay_games::pile_pairs::PilesSize;
use perfectplay_games::{Size, Solver};
use perfectplay_problem::{
    Answer, DoubleMove, Limits, Method, PilePairs, Position, Refusal, RefusalCode,
};
use perfectplay_proto::v1::position::Game;
use perfectplay_proto::v1::{self, position_result};
use perfectplay_proto::wire::{self, RawPosition, RawRequest};
use perfectplay_search::Cancel;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prost::Message;

fn try_decode(bytes: &[u8]) -> Result<(u64, Position), Refusal> {
    let raw = RawPosition::new(bytes)?;
    let measured = raw.size()?.ok_or_else(|| Refusal::invalid("a case of a rules file"))?;
    let pairs = match measured {
        Size::Prefix(size) => size.announcements,
        Size::Piles(size) => size.pairs,
    };
    assert!(pairs as usize <= bytes.len() / 2, "allocation must follow the message's size");
    if matches!(measured, Size::Prefix(size) if size.stones > u32::MAX.into()) {
        measured.admit(&Limits::HIGHEST, Method::Direct)?;
    }
    let position = raw.decode(measured)?;
    assert_eq!(Some(measured), Size::of(&position));
    Ok((raw.id, position))
}

fn decode(bytes: &[u8]) -> Option<(u64, Position)> {
    try_decode(bytes).ok()
}

/// prost skips proto2's groups and cuts a number down to 32 bits. We refuse both.
fn is_stricter_than_prost(refusal: &Refusal) -> bool {
    refusal.code() == RefusalCode::OverLimit
        || refusal.message().contains("names stone 4294967295")
        || refusal.message().contains("a wire type that proto3 does not use")
}

fn decode_with_prost(bytes: &[u8]) -> Option<(u64, Position)> {
    fn paired<T: Copy>(list: &[T]) -> Option<Vec<[T; 2]>> {
        let (pairs, rest) = list.as_chunks();
        rest.is_empty().then(|| pairs.to_vec())
    }
    let message = v1::Position::decode(bytes).ok()?;
    let position = match message.game? {
        Game::DoubleMove(game) => {
            DoubleMove::new(game.stones, paired(&game.announcements)?).ok()?.into()
        }
        Game::PilePairs(game) => PilePairs::new(paired(&game.piles)?).ok()?.into(),
        Game::Rules(_) => return None,
    };
    Some((message.id, position))
}

fn any_width() -> impl Strategy<Value = u64> + Clone {
    (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift)
}

fn positions() -> impl Strategy<Value = Position> {
    let double_move =
        prop_oneof![1..200u32, 1..20_000u32, 1..7_000_000u32].prop_flat_map(|stones| {
            vec([1..=stones, 1..=stones], 0..=stones.min(150) as usize + 1)
                .prop_map(move |pairs| DoubleMove::new(stones, pairs).unwrap().into())
        });
    let piles =
        prop_oneof![vec([any_width(), any_width()], 1..40), vec([0..600u64, 0..600u64], 1..40)];
    prop_oneof![double_move, piles.prop_map(|pairs| PilePairs::new(pairs).unwrap().into())]
}

/// Pieces of a `Position` as other encoders may write them: unpacked, split, repeated, unknown.
fn pieces() -> impl Strategy<Value = Vec<u8>> {
    let nested = |key: u8, body: Vec<u8>| [vec![key, body.len() as u8], body].concat();
    let inner = prop_oneof![
        (1..3u8, 1..9u8).prop_map(|(field, value)| vec![field << 3, value]),
        (1..3u8, vec(1..4u8, 0..5)).prop_map(move |(field, run)| nested(field << 3 | 2, run)),
        Just(vec![9 << 3 | 5, 1, 2, 3, 4]),
    ];
    prop_oneof![
        (0..128u8).prop_map(|id| vec![8, id]),
        (prop_oneof![2..4u8, Just(9)], vec(inner, 0..4))
            .prop_map(move |(field, body)| nested(field << 3 | 2, body.concat())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_decoders_read_what_we_write(id in any_width(), position in positions()) {
        let mut bytes = Vec::new();
        wire::write_position(&mut bytes, id, &position, &mut Default::default());
        wire::write_method(&mut bytes, Method::Search);
        let generated = v1::SolveStreamRequest::decode(&*bytes).unwrap();
        prop_assert_eq!(generated.method(), v1::Method::Search);
        let reencoded = generated.encode_to_vec();
        for bytes in [bytes, reencoded] {
            let request = RawRequest::survey(&bytes).unwrap();
            prop_assert_eq!((request.method, request.positions), (Method::Search, 1));
            let message = &bytes[request.spans().next().unwrap()];
            prop_assert_eq!(decode(message), Some((id, position.clone())));
            prop_assert_eq!(decode_with_prost(message), Some((id, position.clone())));
        }
    }

    #[test]
    fn unusual_encodings_mean_what_they_mean_to_prost(pieces in vec(pieces(), 0..5)) {
        let bytes = pieces.concat();
        prop_assert_eq!(decode(&bytes), decode_with_prost(&bytes));
    }

    #[test]
    fn damaged_messages_never_panic_or_change_meaning(
        position in positions(),
        damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = Vec::new();
        wire::write_position(&mut bytes, 7, &position, &mut Default::default());
        for (index, byte) in damage {
            *index.get_mut(&mut bytes) = byte;
        }
        for span in RawRequest::survey(&bytes).into_iter().flat_map(RawRequest::spans) {
            let message = &bytes[span];
            match try_decode(message) {
                Ok(ours) => prop_assert_eq!(Some(ours), decode_with_prost(message)),
                Err(refusal) if is_stricter_than_prost(&refusal) => {}
                Err(refusal) => prop_assert_eq!(decode_with_prost(message), None, "{}", refusal),
            }
        }
    }

    #[test]
    fn memory_follows_the_message(pieces in vec(prop_oneof![pieces(), vec(any::<u8>(), 0..4)], 0..5)) {
        let bytes = pieces.concat();
        let used = allocation_counter::measure(|| drop(decode(&bytes)));
        // A pile of one byte becomes eight, and a refusal has a message.
        prop_assert!(used.bytes_max <= 8 * bytes.len() as u64 + 512);
    }

    #[test]
    fn arbitrary_replies_yield_no_more_results_than_bytes(bytes in vec(prop_oneof![0..36u8, any::<u8>()], 0..40)) {
        let mut results = 0;
        let _ = wire::read_results(&bytes, |_, _| results += 1);
        prop_assert!(results <= bytes.len() / 4);
    }

    #[test]
    fn results_match_the_generated_types_and_their_bound(id in any_width(), stones in 1..700u64, message in ".{1,30}") {
        let measured = Size::Prefix(PrefixSize { stones, announcements: 0 });
        let digits = "9".repeat(measured.answer_len() / 2);
        let answer = Answer::DoubleMove { alice: digits.parse().unwrap(), bob: digits.parse().unwrap() };
        let outcomes = [Ok(answer), Ok(Answer::PilePairs { first_player_wins: false }), Err(Refusal::new(RefusalCode::OverLimit, &message))];
        let mut bytes = Vec::new();
        outcomes.iter().for_each(|outcome| wire::write_result(&mut bytes, id, outcome));

        let expected = [
            position_result::Outcome::DoubleMove(v1::DoubleMoveAnswer { alice: digits.clone(), bob: digits }),
            position_result::Outcome::PilePairs(v1::PilePairsAnswer { first_player_wins: Some(false) }),
            position_result::Outcome::Error(v1::PositionError { code: v1::ErrorCode::OverLimit.into(), message }),
        ];
        let expected = v1::SolveResponse { results: expected.map(|outcome| v1::PositionResult { id, outcome: Some(outcome) }).to_vec() };
        prop_assert_eq!(&v1::SolveResponse::decode(&*bytes).unwrap(), &expected);

        let mut read = Vec::new();
        wire::read_results(&expected.encode_to_vec(), |id, outcome| read.push((id, outcome))).unwrap();
        prop_assert_eq!(read, outcomes.map(|outcome| (id, outcome)));

        let piles = Size::Piles(PilesSize { pairs: 1, largest_pile: stones });
        let bounds = [wire::result_len_bound(measured), wire::result_len_bound(piles), wire::error_len_bound(true)];
        for (result, bound) in wire::split_items(&bytes).zip(bounds) {
            prop_assert!(result.len() <= bound);
        }
    }
}

#[test]
fn a_stone_past_32_bits_does_not_wrap() {
    let stone_2_to_the_32_plus_1 = [0x81, 0x80, 0x80, 0x80, 0x10];
    let message = [&[0x12, 10, 8, 3, 0x12, 6, 1][..], &stone_2_to_the_32_plus_1].concat();
    assert!(decode_with_prost(&message).is_some());
    assert_eq!(decode(&message), None);
}

#[test]
fn the_longest_refusals_fit_the_memory_that_is_reserved_for_them() {
    let result_len = |refusal: Refusal| {
        let mut bytes = Vec::new();
        wire::write_result(&mut bytes, u64::MAX, &Err(refusal));
        bytes.len()
    };
    let mut refusals = vec![
        DoubleMove::check_counts(u64::MAX / 2, u64::MAX).unwrap_err(),
        DoubleMove::new(u32::MAX - 1, vec![[u32::MAX; 2]]).unwrap_err(),
        try_decode(&[]).unwrap_err(),
        try_decode(&[1 << 3 | 3]).unwrap_err(),
    ];
    for method in [Method::Direct, Method::Search] {
        for pairs in [1, 2, u64::MAX] {
            let prefix = Size::Prefix(PrefixSize { stones: u64::MAX, announcements: pairs });
            for measured in [prefix, Size::Piles(PilesSize { pairs, largest_pile: u64::MAX })] {
                refusals.push(measured.admit(&Limits::HIGHEST, method).unwrap_err());
            }
        }
    }
    for refusal in refusals {
        let bare = Refusal::new(refusal.code(), "");
        assert!(result_len(bare) <= wire::error_len_bound(false));
        assert!(result_len(refusal.clone()) <= wire::error_len_bound(true), "{refusal}");
        assert_eq!(wire::within_error_bound(refusal.clone()), refusal);
    }
    let bound = wire::error_len_bound(true);
    for text in (100..200).flat_map(|len| ["x".repeat(len), "é".repeat(len)]) {
        let whole = Refusal::new(RefusalCode::Invalid, &text);
        let sent = wire::within_error_bound(whole.clone());
        if result_len(whole.clone()) <= bound {
            assert_eq!(sent, whole);
        } else {
            assert!(text.starts_with(sent.message().strip_suffix('…').unwrap()));
            // A character of two bytes may leave one unused.
            assert!((bound - 1..=bound).contains(&result_len(sent)));
        }
    }
}

#[test]
fn a_field_number_past_29_bits_is_refused() {
    let message = [0x12, 2, 8, 3, 0x80, 0x80, 0x80, 0x80, 0x10, 0];
    assert!(decode(&message[..4]).is_some());
    assert_eq!((decode(&message), decode_with_prost(&message)), (None, None));
}

#[test]
fn analyses_are_read_by_the_generated_code_and_come_back_whole() {
    use v1::analyze_response::Outcome;
    let positions: [Position; 4] = [
        DoubleMove::new(100, vec![[1, 2], [3, 3]]).unwrap().into(),
        PilePairs::new(vec![[7, 0], [2, 2]]).unwrap().into(),
        PilePairs::new(vec![[1 << 40, 0]]).unwrap().into(),
        DoubleMove::new(1_001, vec![]).unwrap().into(),
    ];
    let mut kinds = Vec::new();
    for position in &positions {
        let outcome = match Solver::default().analyze(position, Method::Direct, &Cancel::default())
        {
            Ok(analysis) => Ok(analysis),
            Err(error) => Err(Refusal::new(RefusalCode::OverLimit, error.to_string())),
        };
        let reply = wire::write_analysis(outcome.clone());
        let generated = v1::AnalyzeResponse::decode(&*reply).unwrap();
        assert_eq!(wire::read_analysis(&generated.encode_to_vec(), position), Ok(outcome));
        kinds.push(match generated.outcome.unwrap() {
            Outcome::DoubleMove(_) => "double-move",
            Outcome::PilePairs(_) => "pile-pairs",
            Outcome::Rules(_) => "rules",
            Outcome::Error(_) => "error",
        });
    }
    assert_eq!(kinds, ["double-move", "pile-pairs", "pile-pairs", "error"]);

    let analysis = Solver::default().analyze(&positions[0], Method::Direct, &Cancel::default());
    let of_another_game = wire::write_analysis(Ok(analysis.unwrap()));
    assert!(wire::read_analysis(&of_another_game, &positions[1]).is_err());
}

#[test]
fn the_largest_analyses_fit_the_memory_that_is_reserved_for_them() {
    // Trees of every size give the most kinds of move.
    let forest = |stones: u32| -> Position {
        let is_root = |stone: u32| (8 * stone - 7).isqrt().pow(2) == 8 * stone - 7;
        let joined = (1..=stones).filter(|&stone| !is_root(stone));
        DoubleMove::new(stones, joined.map(|stone| [stone - 1, stone]).collect()).unwrap().into()
    };
    let piles = |len: u64, largest: u64| -> Position {
        let pairs = (0..len).map(|pair| [largest - pair % 97, largest / 3 + pair % 89]);
        PilePairs::new(pairs.collect()).unwrap().into()
    };
    let solver = Solver::default();
    for (position, is_quick) in [
        (forest(100), true),
        (forest(1_000), false),
        (piles(200, 600), true),
        (piles(10_000, 2_000), false),
    ] {
        let size = Size::of(&position).unwrap();
        assert_eq!(solver.is_quick(size, Method::Direct) && size.has_small_analysis(), is_quick);
        let analysis = solver.analyze(&position, Method::Direct, &Cancel::default()).unwrap();
        let len = wire::write_analysis(Ok(analysis)).len();
        assert!(len <= if is_quick { 30 << 10 } else { 2_000_000 }, "{len}");
    }
}
