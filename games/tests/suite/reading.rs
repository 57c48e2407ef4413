use std::io::{self, Read};

use perfectplay_games::{Solver, built_in_problem};
use perfectplay_problem::text::{InputError, Location};
use perfectplay_problem::{GameId, Limits, Method, Position};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::solve;

/// Gives one byte a read, so that the fast path never has a whole line.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

fn items(source: impl Read, game: Option<GameId>) -> Vec<Result<(Location, Position), InputError>> {
    perfectplay_games::reader(
        source,
        game.and_then(built_in_problem).as_deref(),
        Limits::default(),
        Method::Direct,
    )
    .collect()
}

fn plain_lines(source: impl Read) -> u64 {
    let mut reader = perfectplay_games::reader(source, None, Limits::default(), Method::Direct);
    assert!(reader.all(|item| item.is_ok()));
    reader.plain_lines()
}

/// One line a row: the answer, or the error with its code and place.
fn rows(text: impl AsRef<[u8]>) -> String {
    let (read, solver) = (items(text.as_ref(), None), Solver::default());
    assert_eq!(read, items(Trickle(text.as_ref()), None));
    let row = |item: Result<(Location, Position), InputError>| match item {
        Ok((_, position)) => solve(&solver, position, Method::Direct),
        Err(error) => error.in_file(error.code.name()),
    };
    read.into_iter().map(row).collect::<Vec<_>>().join("\n")
}

#[test]
fn ordinary_files_just_work() {
    for text in [
        "2 0\r\n",
        "2 0\r",
        "2 0",
        "\n\n2 0\n\n",
        "2\t0\n",
        "2\u{a0}0\n",
        " 2  0 \n",
        "2 0\n\x1a",
        "2 0\x1a",
        "2 0\r\n\x1a\r\n",
        "\u{feff}2 0\n",
        "2;0\n",
        "2, 0,,\n,,\n",
        "\"2\",\"0\"\n",
        "# two\n2 0 # stones\n",
        "002 000\n",
        "2\u{3000}0\n",
    ] {
        assert_eq!(rows(text), "4 4", "{text:?}");
    }
    assert_eq!(rows(b"# caf\xe9\n2 0\n"), "4 4");
    assert_eq!(rows("3,1\n1,3\n"), "8 8");
    assert_eq!(rows("3 1\r1 3\r\n2 0\n2 0"), "8 8\n4 4\n4 4");
    assert_eq!(rows("35 2\n1 1\n1 1\n"), "68719476736 0");
    assert_eq!(rows(b"\xEF\xBB\xBF1\n1\n2 0\n"), "YES");
    assert_eq!(rows("1,\n1,\n2,0\n"), "YES");
    assert_eq!(rows(format!("{}2 0", "0".repeat(100_000))), "4 4");
}

#[test]
fn utf16_with_a_mark_is_read() {
    let units = || "\u{feff}1\r\n1\r\n2 0\r\n".encode_utf16();
    assert_eq!(rows(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), "YES");
    assert_eq!(rows(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), "YES");
}

#[test]
fn a_value_out_of_range_costs_one_row() {
    for (text, error) in [
        ("3 2\n0 2\n1 1\n", "invalid:2:1: a stone must be a whole number from 1 to 3, found 0"),
        (
            "3 1\r\n\r\n1\u{a0}4\r\n",
            "invalid:3:3: a stone must be a whole number from 1 to 3, found 4",
        ),
        ("3 1\n1 -2\n", "invalid:2:3: a stone must be a whole number from 1 to 3, found `-2`"),
        (
            "3 1\n1 18446744073709551618\n",
            "invalid:2:3: a stone must be a whole number from 1 to 3, found `18446744073709551618`",
        ),
        (
            "1 3\n1 1\n1 1\n1 1\n",
            "invalid:1:3: the number of announcements must be a whole number from 0 to 2, found 3",
        ),
        (
            "0 0\n",
            "invalid:1:1: the number of stones must be a whole number from 1 to 1000000, found 0",
        ),
        (
            "1000001 1\n5 5\n",
            "over-limit:1:1: the number of stones is 1000001, above the limit of 1000000 (--max-stones)",
        ),
    ] {
        assert_eq!(rows(format!("{text}2 0\n")), format!("{error}\n4 4"));
    }
    assert_eq!(
        rows("3\n2\n4294967298 0\n1 1\n0\n1\n2 0\n"),
        "over-limit:3:1: a pile is 4294967298, above the limit of 10000 (--max-pile)\n\
         invalid:5:1: the number of pairs must be a whole number from 1 to 1000000, found 0\nYES"
    );
}

#[test]
fn a_syntax_or_count_error_ends_the_file() {
    for (text, expected) in [
        ("Sample 1\n2 0\n", "syntax:1:1: expected a number, found `Sample`"),
        ("2 0\n3 2\n1 3\n", "4 4\ncount:2:1: expected 2 announcements, found 1"),
        (
            "1\n1\n2 0\n5 5\n",
            "YES\ncount:4:1: there is data after the last game: line 1 promises 1",
        ),
        ("2\n1\n2 0\n", "YES\ncount:1:1: expected 2 games, found 1"),
        ("1\n400000\n1 1\n", "count:2:1: expected 400000 pairs, found 1"),
        (
            "3 1\n1.5 2\n2 0\n",
            "syntax:2:1: a stone must be a whole number from 1 to 3, found `1.5`",
        ),
        (
            "3 1\n1\x002 2\n2 0\n",
            "syntax:2:1: a stone must be a whole number from 1 to 3, found `1\\02`",
        ),
        ("3 1\n1\n3\n", "syntax:2:1: expected an announcement of two stones, found only 1"),
        (
            "3 1\n1 2 3\n2 0\n",
            "syntax:2:5: expected an announcement of two stones, but the line goes on with 3",
        ),
        (
            "3 -1\n2 0\n",
            "invalid:1:3: the number of announcements must be a whole number from 0 to 4, found `-1`",
        ),
        (
            "0\n1\n2 0\n",
            "invalid:1:1: the number of games must be a whole number from 1 up, found 0",
        ),
        (
            "3 2\n9 9\nx y\n2 0\n",
            "invalid:2:1: a stone must be a whole number from 1 to 3, found 9; reading stops here (line 3: expected an announcement of two stones, found `x`)",
        ),
        (
            "2 0\n\x1a2 0\n",
            "4 4\nsyntax:2:1: the number of stones must be a whole number from 1 to 1000000, found `\\u{1a}2`",
        ),
        ("", "count:1:1: the input is empty: it holds no position"),
        ("# nothing\n\n", "count:1:1: the input is empty: it holds no position"),
    ] {
        // An error in the first position may mean that the file is of another game.
        let pointer = "; for a game that is not built in, pass its rules with --game FILE.py";
        assert_eq!(rows(text).trim_end_matches(pointer), expected);
    }
    assert!(rows(b"\x89PNG\r\n\x1a\n\0\0").contains("is not text"));
    assert!(rows(b"2\0 \x000\0\n\0").contains("is not text"));
}

#[test]
fn thousands_separators_are_named_and_a_pair_with_a_comma_is_still_a_pair() {
    // The blank lines let the fast path see each row.
    let rows = |text: &str| rows(format!("{text}{}", "\n".repeat(20)));
    for text in [
        "2,000\n",
        "1,200 0\n",
        "1 000 0\n",
        "\"1,200\",0\n",
        "1.200;0\n",
        "1\n1,200\n",
        "1\n1\n2,000\n",
        "1\n1\n5\t1\u{202f}200\n",
    ] {
        let game = text.starts_with("1\n").then_some(GameId::PilePairs);
        let padded = format!("{text}{}", "\n".repeat(20));
        let [Err(error)] = &items(padded.as_bytes(), game)[..] else { panic!("{text:?}") };
        assert!(error.message.contains("thousands separators"), "{text:?}: {error}");
    }
    for pair in ["1,200", "10,100", "\"1\",\"200\"", "1,200,,", "100 020", "002,000"] {
        let plain = pair.replace([',', '"'], " ");
        assert_eq!(rows(&format!("1\n1\n{pair}")), rows(&format!("1\n1\n{plain}")));
        assert!(["YES", "NO"].contains(&&*rows(&format!("1\n1\n{pair}"))), "{pair}");
    }
}

#[test]
fn an_error_value_of_a_spreadsheet_is_no_comment() {
    let values =
        "#N/A #REF! #DIV/0! #VALUE! #NAME? #SPILL! #NV #WERT! #¡DIV/0! #¿NOMBRE? #Н/Д #YOK";
    for value in values.split(' ') {
        for row in [value.to_owned(), format!("{value},0"), format!("2;{value}")] {
            let found = rows(format!("2 0\n{row}\r\n2 0\n"));
            let cause = format!("`{value}` (a spreadsheet's error value)");
            assert!(found.starts_with("4 4\nsyntax:2:") && found.ends_with(&cause), "{found}");
        }
    }
    assert!(rows(b"2 0\n#\xcd/\xc4\n").ends_with("(a spreadsheet's error value)"));
    for comment in ["#", "#####", "# N/A", "#TODO", "#1/2", "#Why?", "#N,K", "#!/bin/sh", "# #REF!"]
    {
        assert_eq!(rows(format!("{comment}\n2 0 {comment}\n")), "4 4", "{comment}");
    }
}

#[test]
fn an_unclear_start_asks_for_the_game() {
    for text in ["1 2 3\n", "5\n", "1\n2 0\n"] {
        let advice = "name it with --game, or describe your own in a rules file";
        assert!(rows(text).contains(advice), "{text:?}");
    }
    let [Err(error)] = &items(&b"2 0\n"[..], Some(GameId::PilePairs))[..] else { panic!() };
    assert_eq!(
        error.in_file("f"),
        "f:1:3: expected the number of games, but the line goes on with 0"
    );
}

#[test]
fn an_endless_token_is_refused_at_once() {
    for byte in [0, b'7'] {
        let [Err(error)] = &items(io::repeat(byte), None)[..] else { panic!() };
        assert!(error.message.len() < 200, "{error}");
    }
}

#[test]
fn a_position_is_read_without_looking_past_its_last_line() {
    struct Stuck;
    impl Read for Stuck {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("a pipe would block here")
        }
    }
    for text in ["2 0\n", "2 0\r", "3 1\r\n1 3\r\n", "2\n1\n2 0\n"] {
        let mut reader = perfectplay_games::reader(
            text.as_bytes().chain(Stuck),
            None,
            Limits::default(),
            Method::Direct,
        );
        assert!(reader.next().unwrap().is_ok());
    }
}

const SEPARATORS: [&str; 4] = [" ", "\t", ",", ";"];
const LINE_ENDS: [&str; 5] = ["\n", "\r\n", "\r", " \n", " \r\n"];

#[test]
fn the_fast_path_reads_nearly_every_ordinary_line() {
    for (separator, end) in SEPARATORS.iter().flat_map(|&s| LINE_ENDS.map(|end| (s, end))) {
        let piles = format!("5\n{}", format!("10000\n{}", "499 16\n".repeat(10_000)).repeat(5));
        for text in [piles, "35 1\n2 34\n".repeat(25_000)] {
            let text = text.replace(' ', separator).replace('\n', end);
            assert!(plain_lines(text.as_bytes()) > 49_900, "{separator:?} {end:?}");
        }
    }
}

fn almost_a_file() -> impl Strategy<Value = Vec<u8>> {
    let number = prop_oneof![8 => 0..6u64, 1 => 0..2_000u64, 1 => 0..200_000_000u64];
    let piece = prop_oneof![
        30 => (number.clone(), select(&SEPARATORS), number.clone(), select(&LINE_ENDS))
            .prop_map(|(a, separator, b, end)| format!("{a}{separator}{b}{end}").into_bytes()),
        4 => number.prop_map(|count| format!("{count}\n").into_bytes()),
        1 => vec(any::<u8>(), 1..4),
        1 => select(&b"0:/ ,#\n\x1a"[..]).prop_map(|byte| vec![byte]),
    ];
    vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_fast_path_reads_what_the_tokeniser_reads(bytes in prop_oneof![almost_a_file(), vec(any::<u8>(), 0..60)]) {
        for game in [None, Some(GameId::DoubleMove), Some(GameId::PilePairs)] {
            let read = items(&bytes[..], game);
            prop_assert_eq!(&read, &items(Trickle(&bytes), game));
            prop_assert!(!read.is_empty() && read.len() <= bytes.len() + 1);
            for error in read.iter().filter_map(|item| item.as_ref().err()) {
                prop_assert!(!error.message.contains(char::is_control));
            }
        }
    }

    #[test]
    fn only_one_side_of_that_comparison_takes_the_fast_path(
        lines in vec((0..10_000u32, select(&SEPARATORS), 0..10_000u32, select(&LINE_ENDS)), 1..40),
    ) {
        let pairs: String = lines.iter().map(|(a, separator, b, end)| format!("{a}{separator}{b}{end}")).collect();
        let text = format!("1\n{}\n{pairs}{}", lines.len(), " ".repeat(20));
        prop_assert_eq!(plain_lines(text.as_bytes()), lines.len() as u64);
        prop_assert_eq!(plain_lines(Trickle(text.as_bytes())), 0);
        prop_assert_eq!(items(text.as_bytes(), None), items(Trickle(text.as_bytes()), None));
    }

    #[test]
    fn memory_follows_the_text_and_not_its_promises(bytes in almost_a_file()) {
        // The buffers, and the room that a header may reserve.
        const FIXED_BYTES: u64 = 400 << 10;
        for game in GameId::BUILT_IN {
            let used = allocation_counter::measure(|| drop(items(&bytes[..], Some(game))));
            prop_assert!((1..FIXED_BYTES + 64 * bytes.len() as u64).contains(&used.bytes_max));
        }
    }

    #[test]
    fn every_plain_number_is_read_exactly(a in 0..100_000_000u64, b in 0..100_000_000u64, shift in 0..27u32) {
        let pair = [a >> shift, b >> (26 - shift)];
        let text = format!("1\n1\n{} {}\n{}", pair[0], pair[1], "\n".repeat(20));
        prop_assert_eq!(items(text.as_bytes(), None).remove(0).unwrap().1, crate::piles(&[pair]).into());
    }
}
