//! Sweeps and proved periods against the search, which uses neither.

use std::sync::Arc;
use std::thread;

use fastrand::Rng;
use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{Action, Limits, Method, RefusalCode};
use perfectplay_rules::Data;
use perfectplay_search::Cancel;

use super::{answer, example, rules, try_answer, with_answer};
use crate::solve;

const HUGE: i64 = 1_000_000_000_000_000_000;

/// Asks about each state of a case.
fn asking(moves: &str, is_misere: bool) -> Rules {
    let (play, ask) = if is_misere { ("misere", "wins") } else { ("normal", "grundy") };
    with_answer(&format!("PLAY = '{play}'\n{moves}"), &format!("[{ask}(state) for state in case]"))
}

/// Returns whether a sweep has done most of the work. It looks up no values in the table.
fn agrees_with_search(rules: &Rules, states: Data) -> bool {
    let [(direct, direct_hits), (searched, search_hits)] =
        [Method::Direct, Method::Search].map(|method| {
            let solver = Solver::default();
            (solve(&solver, rules.case(states.clone()), method), solver.usage().direct.hits)
        });
    assert_eq!(direct, searched, "{rules:?}");
    direct_hits < search_hits / 2
}

/// Checks `count` games, and that at least three in four were swept.
fn check_random(count: u64, game: impl Fn(&mut Rng) -> (Rules, Data)) {
    let is_swept = |&seed: &u64| {
        let (rules, states) = game(&mut Rng::with_seed(seed));
        agrees_with_search(&rules, states)
    };
    let swept = (0..count).filter(is_swept).count() as u64;
    assert!(4 * swept >= 3 * count, "only {swept} of {count} were swept");
}

fn heaps(rng: &mut Rng, largest: i64) -> Data {
    let mut heaps: Vec<i64> = (0..largest).collect();
    if rng.bool() {
        rng.shuffle(&mut heaps);
    }
    Data::tuple(heaps)
}

fn pairs(rng: &mut Rng, [rows, columns]: [i64; 2]) -> Data {
    let mut indices: Vec<i64> = (0..rows * columns).collect();
    if rng.bool() {
        rng.shuffle(&mut indices);
    }
    Data::tuple(indices.into_iter().map(|index| Data::tuple([index / columns, index % columns])))
}

/// A loop of moves by one step, some of which may be left out.
fn slide(rng: &mut Rng, [of_a, of_b]: [i64; 2]) -> String {
    let (first, stride) = (rng.i64(1..4), [1, 1, 2][rng.usize(..3)]);
    let guard = ["True", "True", "k < 12", "2 * k <= a + 1", "k != b", "a % 3", "k > b // 2"]
        [rng.usize(..7)];
    format!(
        "    for k in range({first}, a + b + 1, {stride}):
        x, y = a + {of_a} * k, b + {of_b} * k
        if x >= 0 and y >= 0 and {guard}: yield x, y\n"
    )
}

#[test]
fn slides_of_pairs() {
    check_random(40, |rng| {
        // Every step lowers this weighted sum, so that the game ends.
        let weights = [[1, 1], [2, 1], [1, 3]][rng.usize(..3)];
        let (mut moves, grows) = ("def moves(a, b):\n".to_owned(), i64::from(rng.bool()));
        for step in [[-1, 0], [0, -1]].into_iter().chain([[0; 2]; 3]).take(rng.usize(3..6)) {
            let step = if step == [0; 2] { [(); 2].map(|()| rng.i64(-3..=grows)) } else { step };
            if step[0] * weights[0] + step[1] * weights[1] < 0 {
                moves += &slide(rng, step);
            }
        }
        let size = if grows == 0 && rng.bool() { [12, 270] } else { [36, 36] };
        (asking(&moves, rng.u8(..4) == 0), pairs(rng, size))
    });
}

#[test]
fn values_past_one_block_of_bits() {
    let nim = "def moves(a, b):
    yield from ((x, b) for x in range(a))
    yield from ((a, y) for y in range(b))
    if b > 1: yield a // 2, b - 2";
    assert!(agrees_with_search(&asking(nim, false), pairs(&mut Rng::with_seed(1), [3, 1_200])));
}

#[test]
fn slides_whose_far_end_moves_too() {
    let halves = "def moves(n): yield from range((n + 1) // 2, n)";
    assert!(agrees_with_search(&asking(halves, false), Data::tuple(0..2_500)));
    check_random(30, |rng| {
        let far =
            ["n // 2", "n // 3", "max(0, n - 70)", "n % 50", "n // 5 * (n % 3)"][rng.usize(..5)];
        let (near, step) = (["n", "n - 3", "n - n // 9"][rng.usize(..3)], rng.i64(1..4));
        let moves = format!("def moves(n): yield from range({far}, {near}, {step})");
        (asking(&moves, rng.u8(..5) == 0), heaps(rng, 700))
    });
}

#[test]
fn takes_with_and_without_a_bound() {
    check_random(40, |rng| {
        let takes: Vec<i64> = (0..rng.usize(3..9)).map(|_| rng.i64(1..60)).collect();
        let (c, d) = (rng.i64(1..4), rng.i64(0..3));
        let body = match rng.u8(..5) {
            0 => format!("return [n - t for t in {takes:?} if t <= n]"),
            1 => format!("return [n - t for t in {takes:?} if t <= n and (n + t) % 3]"),
            2 => format!("return [n - t for t in {takes:?} if t * {c} + {d} <= n] "),
            3 => format!(
                "k = 1\n    while {c} * k * k + {d} <= n:\n        yield n - {c} * k * k - {d}\n        k += 1"
            ),
            _ => {
                format!("k = {c}\n    while k <= n:\n        yield n - k\n        k = 2 * k + {d}")
            }
        };
        (asking(&format!("def moves(n):\n    {body}"), rng.u8(..3) == 0), heaps(rng, 5_000))
    });
}

/// One or two loops that split a heap, and perhaps other moves.
fn splitting(rng: &mut Rng) -> String {
    let mut moves = "def moves(n):\n".to_owned();
    for _ in 0..rng.u8(1..3) {
        let (taken, least) = (rng.i64(0..4), rng.i64(0..3));
        let least = if taken == 0 { least + 1 } else { least };
        let ends = ["rest // 2 + 1", "(rest + 1) // 2", "rest", "rest // 3", "rest, 2"];
        let guard = ["True", "True", "True", "2 * k != rest", "4 * k > rest"][rng.usize(..5)];
        moves += &format!(
            "    rest = n - {taken}\n    for k in range({least}, {}):\n        if {guard}: yield Sum(k, rest - k)\n",
            ends[rng.usize(..5)]
        );
    }
    let more =
        ["", "", "if n > 1: yield n - 2", "if n == 3: yield Sum()", "yield from range(0, n, 7)"];
    moves + "    " + more[rng.usize(..5)]
}

#[test]
fn splits() {
    check_random(60, |rng| (asking(&splitting(rng), false), heaps(rng, 600)));
}

fn octal(code: &str) -> Rules {
    asking(&format!("def moves(n): yield from octal(n, '{code}')"), false)
}

/// The plain recurrence, which reaches much further than the search.
fn octal_values(code: &str, len: usize) -> Vec<usize> {
    let digits: Vec<u32> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
    let mut values: Vec<usize> = Vec::new();
    for heap in 0..len {
        let mut is_reached = vec![false; 2 * len + 2];
        for (take, digit) in digits.iter().enumerate().take(heap + 1) {
            let rest = heap - take;
            is_reached[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                is_reached[values[rest]] = true;
            }
            for left in (1..=rest / 2).filter(|_| digit & 4 != 0) {
                is_reached[values[left] ^ values[rest - left]] = true;
            }
        }
        values.push(is_reached.iter().position(|&is_reached| !is_reached).unwrap());
    }
    values
}

#[test]
fn octal_games_with_and_without_rare_values_or_a_period_follow_the_recurrence() {
    let mut rng = Rng::with_seed(1);
    let random =
        (0..40).map(|_| format!("{}.{:03o}", [0, 0, 0, 4][rng.usize(..4)], rng.u16(..512)));
    let known = ["0.6", "0.16", "0.56", "0.127", "0.007", "0.04", "0.4", "0.004", "0.644", "0.104"];
    for code in random.chain(known.map(str::to_owned)) {
        let expected: Vec<String> =
            octal_values(&code, 6_000).iter().rev().map(usize::to_string).collect();
        let found = answer(&octal(&code), Data::tuple((0..6_000).rev()));
        assert!(found == expected.join(" "), "{code}");
    }
}

#[test]
fn what_a_proved_period_says_of_later_heaps_is_what_the_search_finds() {
    let mut proved = 0;
    for mut rng in (0..150).map(Rng::with_seed) {
        let [low, high, take] = [rng.i64(0..90), rng.i64(90..200), rng.i64(1..40)];
        let mut moves = format!("def moves(n):\n    if n > {take} + {low}: yield n - {take}\n");
        moves += &format!("    if {low} < n < {high}: yield n // 2\n    if n: yield n - 1\n");
        let is_misere = rng.u8(..3) == 0;
        if !is_misere && rng.bool() {
            let (taken, least) = (rng.i64(1..3), rng.i64(0..40));
            moves += &format!(
                "    for k in range({least}, n - {least} - {taken} + 1): yield Sum(k, n - {taken} - k)"
            );
        }
        let (rules, solver) =
            (asking(&moves, is_misere), Solver::new(Limits::default(), 256 << 10, 1));
        if try_answer(&solver, &rules, Data::tuple([HUGE])).is_ok() {
            let states = Data::tuple(0..900);
            let searched = solve(&Solver::default(), rules.case(states.clone()), Method::Search);
            assert_eq!(try_answer(&solver, &rules, states).unwrap(), searched, "{moves}");
            proved += 1;
        }
    }
    assert!(proved > 75, "{proved}");
}

#[test]
fn a_loop_over_a_stretch_of_takes_has_the_period_that_the_search_finds() {
    for mut rng in (0..60).map(Rng::with_seed) {
        let [least, most, step, kept] = [1..9, 9..40, 1..4, 0..30].map(|range| rng.i64(range));
        let body = match rng.u8(..3) {
            0 => format!("yield from range(max({kept}, n - {most}), n - {least} + 1)"),
            1 => format!(
                "k = {least}\n    while k <= {most} and k + {kept} <= n:\n        yield n - k\n        k += {step}"
            ),
            _ => format!(
                "k = {least}\n    while k <= {most} and 7 * k <= n:\n        yield n - k\n        k += {step}"
            ),
        };
        let rules = asking(&format!("def moves(n):\n    {body}"), rng.u8(..3) == 0);
        let (solver, states) = (Solver::default(), Data::tuple(0..3_000));
        try_answer(&solver, &rules, Data::tuple([HUGE])).expect(&body);
        let searched = solve(&Solver::default(), rules.case(states.clone()), Method::Search);
        assert_eq!(try_answer(&solver, &rules, states).unwrap(), searched, "{body}");
    }
}

#[test]
fn huge_heaps_have_the_values_of_their_periods() {
    // Kayles has the period 12, and the other game the values 0 1 0 1 2 3 2 from the start.
    let near = |heap: i64| Data::tuple(heap..heap + 12);
    assert_eq!(answer(&octal("0.77"), near(HUGE - 16)), "4 1 2 8 1 4 7 2 1 8 2 7");
    let takes = asking("def moves(n): return [n - t for t in (1, 3, 4) if t <= n]", false);
    assert_eq!(answer(&takes, near(HUGE - 15)), "0 1 0 1 2 3 2 0 1 0 1 2");
}

#[test]
fn a_period_that_is_only_observed_answers_nothing() {
    let solver = Solver::new(Limits::default(), 1 << 20, 1);
    let factorials = asking(
        "def moves(n):\n    take, k = 1, 1\n    while take <= n:\n        yield n - take\n        k += 1\n        take *= k",
        false,
    );
    for rules in [&factorials, &octal("0.6")] {
        let refusal = try_answer(&solver, rules, Data::tuple([HUGE])).unwrap_err();
        assert_eq!(refusal.code(), RefusalCode::OverLimit);
    }
    let refusal = try_answer(&solver, &octal("0.6"), Data::tuple([HUGE])).unwrap_err();
    assert!(refusal.message().contains("heaps prove none"), "{refusal}");
    let past_every_shape = Data::tuple([HUGE, 2 * HUGE]);
    let refusal = try_answer(&solver, &octal("0.77"), past_every_shape).unwrap_err();
    assert!(refusal.message().contains("only heaps up to 2^60"), "{refusal}");
    assert!(agrees_with_search(&factorials, Data::tuple(0..20_000)));
}

#[test]
fn the_analysis_of_a_huge_heap_has_a_winning_move() {
    for (code, heaps) in
        [("0.77", vec![HUGE]), ("0.07", vec![HUGE - 4, 77]), ("0.644", vec![5, HUGE])]
    {
        let rules = rules(&format!("def moves(n): yield from octal(n, '{code}')"));
        let (solver, case) = (Solver::default(), rules.case(Data::sum(heaps.clone())).into());
        let analysis = solver.analyze(&case, Method::Direct, &Cancel::default()).unwrap();
        assert_eq!(analysis.case.answer, "First", "{code}");
        let best = analysis.moves.iter().find(|listed| listed.is_best).unwrap();
        let Action::Replace { part, to, .. } = &best.action else { panic!() };
        let left =
            to.split(|c: char| !c.is_ascii_digit()).filter_map(|heap| heap.parse::<i64>().ok());
        let (mut after, left): (_, Vec<i64>) = (heaps.clone(), left.collect());
        let taken = after.remove(*part) - left.iter().sum::<i64>();
        assert!((1..=3).contains(&taken), "{code}: {to}");
        after.extend(left);
        assert_eq!(try_answer(&solver, &rules, Data::sum(after)).unwrap(), "Second", "{code}");
    }
}

#[test]
fn a_sweep_neither_hides_a_fault_nor_adds_one() {
    let by = |method, rules: &Rules, heap: i64| {
        let found = Solver::default().solve(
            rules.case(Data::tuple([heap])).into(),
            method,
            &Cancel::default(),
        );
        found.map(|answer| answer.to_string()).map_err(|error| error.to_string())
    };
    for body in [
        "assert n != 5001\n    if n > 1: yield n - 2",
        "if n > 1: yield n - 2\n    if n == 5001: yield 5003",
        "if n == 5001: yield -1\n    if n > 1: yield n - 2",
        "if n > 1: yield n - 2\n    if n == 5001: yield n // (n - 5001)",
    ] {
        let rules = asking(&format!("def moves(n):\n    {body}"), false);
        for heap in [4_999, 30_000, 30_001] {
            assert_eq!(
                by(Method::Direct, &rules, heap),
                by(Method::Search, &rules, heap),
                "{body}"
            );
        }
        assert_eq!(by(Method::Direct, &rules, 30_000).unwrap(), "0");
    }
}

#[test]
fn a_sweep_starts_at_the_least_state_that_the_rules_allow() {
    let wythoff = "def moves(a, b):
    assert a >= 1 and b > 2
    yield from ((x, b) for x in range(1, a))
    yield from ((a, y) for y in range(3, b))
    yield from ((a - k, b - k) for k in range(1, min(a, b - 2)))";
    let states = (0..1_600).map(|index| Data::tuple([1 + index / 40, 3 + index % 40]));
    assert!(agrees_with_search(&asking(wythoff, false), Data::tuple(states)));

    // These values are 0 1 0 1 2 3 2, over and over, from the heap of 5 on.
    let from = |kept: i64| {
        let moves = format!("return [n - t for t in (1, 3, 4) if n - t >= {kept}]");
        asking(&format!("def moves(n):\n    assert n >= 5\n    {moves}"), false)
    };
    let (solver, rules) = (Solver::default(), from(5));
    let near_huge = Data::tuple(HUGE - 10..HUGE - 3);
    assert_eq!(try_answer(&solver, &rules, near_huge).unwrap(), "0 1 0 1 2 3 2");
    for (rules, heap) in [(&rules, 4), (&from(4), 30_000)] {
        let refusal = try_answer(&solver, rules, Data::tuple([heap])).unwrap_err();
        assert_eq!(refusal.code(), RefusalCode::Rules, "{refusal}");
    }
}

#[test]
fn a_game_with_few_states_below_a_large_one_is_not_swept() {
    let rules = asking("def moves(n): return [n // 2, n // 3, n // 5] if n else []", false);
    let solver = Solver::default();
    try_answer(&solver, &rules, Data::tuple(10_000_000..10_000_050)).unwrap();
    assert!(solver.usage().direct.entries < 10_000);
}

#[test]
fn a_game_whose_moves_skip_most_states_is_not_swept() {
    let squares = "def moves(n):
    k = 1
    while 100 * k * k <= n:
        yield n - 100 * k * k
        k += 1";
    let strides = "def moves(a, b):
    yield from ((x, b) for x in range(a - 20, -1, -20))
    yield from ((a, y) for y in range(b - 20, -1, -20))";
    let diagonal =
        "def moves(a, b): yield from ((a - k, b - k) for k in range(1, min(a, b, 90) + 1))";
    for (moves, state, reached) in [
        (squares, Data::from(1_000_000), 10_001),
        (strides, Data::tuple([2_000, 2_000]), 101 * 101),
        (diagonal, Data::tuple([1_500, 1_500]), 1_501),
    ] {
        let solver = Solver::default();
        try_answer(&solver, &asking(moves, false), Data::tuple([state])).unwrap();
        let misses = solver.usage().direct.misses;
        assert!((reached..2 * reached).contains(&misses), "{misses} states for\n{moves}");
    }
}

#[test]
fn a_sweep_that_takes_far_longer_than_planned_lets_the_search_finish() {
    // An even heap has one move, and leads to no odd heap. A sweep would value those too.
    let moves = "def moves(n):
    if n % 2 == 0 and n > 0: yield n - 2
    if n % 2 == 1: yield from (Sum(k, 2, n - 1 - k) for k in range(3, n - 3))";
    let solver = Solver::default();
    assert_eq!(try_answer(&solver, &asking(moves, false), Data::tuple([200_002])).unwrap(), "1");
    let values = solver.usage().direct.misses;
    assert!((101_000..150_000).contains(&values), "{values}");
}

#[test]
fn threads_share_one_sweep() {
    let (rules, solver) = (example("wythoff"), Solver::new(Limits::default(), 64 << 20, 4));
    // The losing positions are the multiples of the golden ratio and of its square.
    let losing = |k: i64| [(k + (5 * k * k).isqrt()) / 2, (k + (5 * k * k).isqrt()) / 2 + k];
    thread::scope(|scope| {
        for thread in 0..4 {
            let (rules, solver) = (&rules, &solver);
            scope.spawn(move || {
                for [a, b] in (0..200).step_by(thread + 1).map(losing) {
                    let [a, b] = if thread % 2 == 0 { [a, b] } else { [b, a] };
                    assert_eq!(try_answer(solver, rules, Data::tuple([a, b])).unwrap(), "Second");
                    assert_eq!(
                        try_answer(solver, rules, Data::tuple([a + 1, b + 1])).unwrap(),
                        "First"
                    );
                }
            });
        }
    });
    let usage = solver.usage().direct;
    assert!(usage.misses < 522 * 522 * 11 / 10, "{usage:?}");
}

#[test]
fn a_long_thin_question_does_not_slow_the_sweep_of_a_square_one() {
    let (rules, solver) = (example("wythoff"), Solver::new(Limits::default(), 256 << 20, 1));
    let mut worker = solver.case_worker(Arc::new(Cancel::default()));
    worker.answer(&rules.case(Data::tuple([3, 300_000])), Method::Direct).unwrap();
    // A scan of every move would take four times as many.
    worker.allowance().set_fuel(100_000_000);
    let answer = worker.answer(&rules.case(Data::tuple([610, 987])), Method::Direct);
    assert_eq!(answer.unwrap().to_string(), "First");
}
