//! Compiled code against the interpreter, and what it may cost.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_rules::{Fallible, FaultKind, SharedCode};
use perfectplay_search::{
    Allowance, Ask, Budget, Cancel, Game, Move, Parts, Search, Side, Speed, Stop, Table,
};

use crate::budget::Limited;
use crate::player::Player;
use crate::random_boards::RandomBoards;
use crate::random_moves::RandomMoves;
use crate::source;

/// Work with limited fuel is never compiled, so this has only a limit of time.
pub(crate) fn unhurried(text: &str, most_bytes: usize, time: Duration) -> Player {
    let allowance = Allowance::new(&Budget::new(most_bytes), time, Arc::new(Cancel::default()));
    let (source, budget) = (source(text), Limited::of(allowance));
    Player::load(&source, &budget).unwrap_or_else(|fault| panic!("{}", fault.drawn(&source)))
}

fn interpreter(text: &str) -> Player {
    unhurried(text, 256 << 20, Duration::MAX)
}

pub(crate) fn integers(numbers: &[i64]) -> Parts {
    let mut state = Parts::default();
    state.push_integers(numbers);
    state
}

fn moves_of(player: &mut Player, state: &Parts) -> Fallible<Vec<Move>> {
    let moves = player.moves(state.get(0));
    player.machine.stop_calls(0..player.machine.call_count());
    moves
}

/// Returns whether compiled code has listed most of the states that have moves, in the end.
fn check(text: &str, states: &[Parts]) -> bool {
    let mut plain = crate::load(text);
    let mut expected = Vec::new();
    for state in states {
        plain.budget.allowance.set_fuel(100_000);
        match moves_of(&mut plain, state) {
            Err(fault) if matches!(fault.kind(), FaultKind::Stopped(_)) => {}
            moves => expected.push((state, moves)),
        }
    }
    let mut player = interpreter(text);
    player.machine.use_code(&SharedCode::new(true));
    let mut compiled = 0;
    // The first rounds teach the compiler the types.
    for _ in 0..4 {
        let before = player.machine.compiled_work().calls;
        for (state, moves) in &expected {
            assert_eq!(&moves_of(&mut player, state), moves, "in {state:?}:\n{text}");
        }
        compiled = player.machine.compiled_work().calls - before;
    }
    2 * compiled as usize > expected.iter().filter(|(_, moves)| moves.is_ok()).count()
}

fn board_states() -> Vec<Parts> {
    let moves = moves_of(&mut interpreter(&RandomBoards::states(60)), &integers(&[0])).unwrap();
    moves.into_iter().map(|found| found.parts).collect()
}

fn check_boards(seeds: Range<u64>) {
    let states = board_states();
    let compiled = seeds.clone().filter(|&seed| check(&RandomBoards::text(seed), &states)).count();
    assert!(2 * compiled > seeds.count(), "only {compiled} are compiled");
}

fn check_integers(seeds: Range<u64>) {
    let states = Vec::from_iter((0..64).map(|index| integers(&[index / 8 * 3, index % 8])));
    let compiled =
        seeds.clone().filter(|&seed| check(&RandomMoves::text(seed, true), &states)).count();
    assert!(2 * compiled > seeds.count(), "only {compiled} are compiled");
}

#[test]
fn moves_of_tuples_lists_and_strings_are_those_of_the_interpreter() {
    check_boards(0..40);
}

#[test]
fn moves_of_integers_are_those_of_the_interpreter() {
    check_integers(0..60);
}

#[test]
#[ignore = "slow"]
fn many_more_random_moves_are_those_of_the_interpreter() {
    check_boards(40..600);
    check_integers(60..600);
}

#[test]
fn code_that_fails_on_some_paths_has_the_moves_and_faults_of_the_interpreter() {
    let preamble = "LETTERS = DEEP = ('a', 'k', 'z')
for _ in range(10): DEEP = (DEEP,)
DEEP, RANGES = (DEEP, DEEP), (range(5), range(2**63 - 1))
A, B = (1,), tuple([1])
for _ in range(60): A, B = (A, A), (B, B)
def through(items): yield from items
def moves(n):";
    for body in [
        "s = 'ab'\n if n % 3 == 0 or (s := 'éé') and n % 2: yield len(s)",
        "s = 'Zoë' if n % 3 else 'José'\n yield len(s)",
        "if n < 0: yield int(A == B)",
        "s = {n, n + 1}\n for x in s:\n  if n == 77: s.add(0)",
        "g = (x for x in (1, 2, 3))\n next(through(g))\n if n == 77: yield sum(g)",
        "yield len(DEEP[n % 2]) + ord(LETTERS[n * n % 3])",
        "if n % 9 == 0: yield RANGES[n % 2][3]",
    ] {
        let states = Vec::from_iter((0..600).map(|n| integers(&[n])));
        check(&format!("{preamble}\n {body}\n yield n - 1\n"), &states);
    }
}

#[test]
fn a_product_of_ranges_is_compiled() {
    let text = "from itertools import product
def moves(*heaps):
    for takes in product(*[range(min(heap, 2) + 1) for heap in heaps]):
        yield tuple(sorted(heap - take for heap, take in zip(heaps, takes)))
";
    assert!(check(text, &Vec::from_iter((0..60).map(|n| integers(&[n % 3, n % 4, n])))));
}

#[test]
fn moves_that_a_win_does_not_need_cost_little() {
    for rounds in [30_000, 1_000_000_000] {
        let text = format!(
            "def moves(a, b, c):\n if a:\n  yield 0, 0, 0\n  for d in range(1, {rounds}):\n   if a % d == d: yield a - 1, 0, 0\n"
        );
        let [plain, fast] = [Speed::Plain, Speed::Fast].map(|speed| {
            let Player { mut machine, budget, .. } =
                unhurried(&text, 256 << 20, Duration::from_secs(20));

            let table = Table::new(&Arc::default(), 0, &budget.allowance).unwrap();
            if speed == Speed::Fast {
                machine.use_code(&SharedCode::new(false));
            }
            let mut search = Search::new(&machine, &table, speed).unwrap();
            for a in 1..200_000 {
                search
                    .value(&mut machine, Ask::Outcome, &integers(&[a, 0, 0]), Side::Left)
                    .unwrap();
            }
            machine.fuel().used()
        });
        assert!(fast < 3 * plain, "{fast} steps against {plain}");
    }
}

/// Asks who wins a large heap, and returns the fault and the calls of compiled code.
fn fault_of(text: &str, most_bytes: usize) -> (perfectplay_rules::Fault, u64) {
    let Player { mut machine, budget, .. } = unhurried(text, most_bytes, Duration::from_secs(3));
    let table = Table::new(&Arc::default(), 0, &budget.allowance).unwrap();
    machine.use_code(&SharedCode::new(true));
    let fault = Search::new(&machine, &table, Speed::Eager)
        .unwrap()
        .value(&mut machine, Ask::Grundy, &integers(&[5_000, 0, 0]), Side::Left)
        .expect_err(text);
    let calls = machine.compiled_work().calls;
    drop((machine, table));
    assert_eq!(budget.held(), 0, "{text}");
    (fault, calls)
}

#[test]
fn rules_that_turn_hostile_once_they_are_compiled_are_stopped() {
    for (turn, is_hungry) in [
        ("while n < 10: a += 1", false),
        ("for a in range(10**15 * (n < 10)): b ^= a", false),
        ("while n < 10: b = len(sorted(range(999)))", false),
        ("while n < 10: row += row", true),
        ("row = row * (10**15 * (n < 10))", true),
    ] {
        let text =
            format!("def moves(n, a, b):\n    row = [n]\n    {turn}\n    yield n - 1, 0, 0\n");
        let (fault, calls) = fault_of(&text, 64 << 20);
        let is_out_of_time = matches!(fault.kind(), FaultKind::Stopped(Stop::OutOfTime(_)));
        assert!(fault.kind().is_limit() && is_out_of_time != is_hungry, "{turn}: {fault:?}");
        assert!(calls > 1_000, "{turn}: {calls}");
    }
}

#[test]
fn code_that_grows_without_bound_when_calls_are_inlined_stays_in_the_interpreter() {
    let helpers = (1..40).map(|level| {
        format!("def f{level}(x): return f{0}(x + 1) if x % 2 else f{0}(x // 2)\n", level - 1)
    });
    let text = format!(
        "def f0(x): return x\n{}def moves(a, b):\n    yield f39(a), f39(b)\n",
        String::from_iter(helpers)
    );
    let states = Vec::from_iter((0..60).map(|index| integers(&[index << 34 | index, 7 * index])));
    let peak = allocation_counter::measure(|| assert!(!check(&text, &states))).bytes_max;
    assert!(peak < 64 << 20, "{peak} bytes");
}

#[test]
fn a_limit_names_what_has_stopped_the_faster_search() {
    let text = "def moves(n, a, b):\n    for x in range(40_000): yield n + 1, x, 0\n";
    let drawn = fault_of(text, 64 << 20).0.drawn(&source(text));
    assert!(drawn.contains("cannot take states with so many moves"), "{drawn}");
}

#[test]
fn a_limit_names_what_has_kept_moves_in_the_interpreter() {
    let text = "def moves(n, a, b):\n    yield n - 1, int(sum(n / 2 for _ in range(99_999))), 0\n";
    let (fault, _) = fault_of(text, 1 << 30);
    let drawn = fault.drawn(&source(text));
    assert!(drawn.contains("the compiler cannot handle") && drawn.contains("in line 2"), "{drawn}");
}
