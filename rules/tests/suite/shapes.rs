//! The shape of `moves` against the interpreter, and how little it depends on the spelling.

use std::collections::HashSet;

use perfectplay_rules::{Fallible, Machine};
use perfectplay_search::{Game, LARGEST_HEAP, Move, NextMove, Parts, Point, Shape, Side};

use crate::load;
use crate::random_moves::RandomMoves;

const STEPS: usize = 5_000_000;
const PAIRS: Point = [1 << 24; 2];
const HEAPS: Point = [0, LARGEST_HEAP];

fn position(states: impl Iterator<Item = Point>, shape: &Shape) -> Parts {
    let (mut parts, is_pair) = (Parts::default(), shape.largest[0] > 0);
    for state in states {
        let state = [0, 1].map(|axis| state[axis] + shape.origin[axis]);
        parts.push_integers(&state[usize::from(!is_pair)..]);
    }
    parts
}

fn moves_by_interpreter(machine: &mut Machine, state: &Parts) -> Fallible<HashSet<Parts>> {
    let (mut moves, mut found) = (HashSet::new(), Move::default());
    machine.end_case();
    machine.start_moves(state.get(0), Side::Left)?;
    loop {
        match machine.next_move(&mut found)? {
            NextMove::Found => _ = moves.insert(found.parts.clone()),
            NextMove::Paused => machine.fuel().pause()?,
            NextMove::NoMore => return Ok(moves),
        }
    }
}

/// Nothing if the shape says that the rules may fail.
fn moves_by_shape(shape: &Shape, state: Point) -> Option<HashSet<Parts>> {
    let mut runs = Vec::new();
    if !(shape.find_runs)(state, &mut runs) {
        return None;
    }
    let takes = shape.takes.iter().filter(|take| take.least_heap as i64 <= state[1]);
    let mut moves: HashSet<Parts> = takes
        .map(|take| position([[0, state[1] - take.amount as i64]].into_iter(), shape))
        .collect();
    for run in runs {
        let at = |index| position(run.parts().iter().map(|part| part.at(index)), shape);
        moves.extend((0..run.len).map(at));
    }
    Some(moves)
}

/// Returns how many states the shape has given the moves of.
fn check(text: &str, largest: Point) -> usize {
    let (mut machine, is_pair) = (load(text).machine, largest[0] > 0);
    let Ok(shape) = machine.shape(largest, STEPS).unwrap() else { return 0 };
    let states: Vec<Point> = match is_pair {
        true => {
            (0..100).map(|index| [index / 10, index % 10]).chain([[17, 30], [31, 12]]).collect()
        }
        false => (0..=40).map(|heap| [0, heap]).collect(),
    };
    let agrees = |&state: &Point| {
        let Some(moves) = moves_by_shape(&shape, state) else { return false };
        let expected = moves_by_interpreter(&mut machine, &position([state].into_iter(), &shape));
        assert_eq!(Ok(moves), expected, "in {state:?} up to {largest:?}:\n{text}");
        true
    };
    states.iter().map(agrees).filter(|&has_moves| has_moves).count()
}

fn check_random(seeds: std::ops::Range<u64>) {
    for largest in [PAIRS, HEAPS, [0, 40]] {
        let texts = seeds.clone().map(|seed| RandomMoves::text(seed, largest[0] > 0));
        let shaped = texts.filter(|text| check(text, largest) > 10).count();
        assert!(shaped * 4 > seeds.clone().count(), "only {shaped} have a shape up to {largest:?}");
    }
}

#[test]
fn a_shape_has_the_moves_of_the_interpreter_and_hides_no_fault() {
    check_random(0..3_000);
}

fn shape_of(body: &str, largest: Point) -> Shape {
    let text =
        format!("from math import isqrt\nfrom perfectplay import Sum, octal, subtract\n{body}\n");
    assert!(check(&text, largest) > 40, "{body}");
    load(&text).machine.shape(largest, STEPS).unwrap().unwrap()
}

#[test]
fn slides_are_found_however_they_are_written() {
    for body in [
        "def moves(a, b):\n for k in range(1, a + 1): yield a - k, b",
        "def moves(left, right):\n for rest in range(left - 1, -1, -1): yield [rest, right]",
        "def moves(a, b):\n for k in reversed(range(a)):\n  rest = k\n  yield rest, b",
        "def moves(a, b):\n for k in range(1, max(a, b) + 1):\n  if k <= a and k <= b: yield a - k, b - k",
        "def moves(a, b):\n for k in range(1, a + 1):\n  if 3 * k > b: break\n  yield a - k, b - 3 * k",
        "def moves(a, b):\n for k in range(1, a + 1):\n  if k % 2: continue\n  yield a - k, b + k // 2",
        "def moves(a, b):\n k = 1\n while 2 * k <= a:\n  yield a - 2 * k, b + k\n  k += 1",
        "def moves(a, b):\n while a > 0:\n  a -= 1\n  yield a, b",
        "def moves(a, b):\n while a >= 2:\n  a = a - 2\n  b += 1\n  yield a, b",
        "def moves(a, b):\n out = []\n for x in range(a): out.append((x, b))\n return out",
        "def moves(a, b): return [(x, b) for x in range(a)]",
        "def moves(a, b): return [(x, b) for x in range(a)] + [(a, y) for y in range(b - 900)]",
        "def moves(a, b):\n out = [(a, y) for y in range(b - 900)]\n same = out\n\
         \x20out += [(x, b) for x in range(a)]\n return same",
        "def moves(a, b):\n low, high = (a, b) if a < b else (b, a)\n for x in range(low): yield x, high",
        "def moves(a, b): yield from ((x, b) for x in range(a))",
        "def moves(state):\n a, b = state\n for x in range(a): yield x, b",
        "def moves(*piles):\n for x in range(piles[0]): yield x, piles[1]",
        "def slide(a, b, da, db):\n for k in range(1, a // da + 1): yield a - k * da, b + k * db\n\
         def moves(a, b): yield from slide(a, b, 2, 1)",
    ] {
        let (shape, mut runs) = (shape_of(body, PAIRS), Vec::new());
        assert!((shape.find_runs)([600, 900], &mut runs));
        assert!(runs.len() == 1 && runs[0].len >= 300, "{body}\n{runs:?}");
    }
}

#[test]
fn only_games_of_fixed_takes_and_free_splits_can_have_a_proof() {
    for (body, is_provable) in [
        ("yield from subtract(n, (1, 3, 4))", true),
        ("for k in range(1, min(n, 5) + 1): yield n - k", true),
        ("return [n - k for k in (2, 7) if n - k >= 0]", true),
        ("return [n - k for k in {7, 2, 7} if k <= n]", true),
        ("for k in {9, 2, 4}:\n  if k > n: break\n  yield n - k", true),
        ("if n > 9: yield n - 2", true),
        ("if n not in {0, 3}: yield n - 1", true),
        ("return [n - 2] if n >= 2 else []", true),
        ("return ([n - 1] if n else []) + ([] if n < 4 else [n - 3, n - 4])", true),
        ("k = 1\n while k <= 3 and k <= n:\n  yield n - k\n  k += 1", true),
        ("for k in range(1, min(n, 2000) + 1): yield n - k", true),
        ("yield from range(max(0, n - 3), n)", true),
        ("k = min(n, 3)\n while k > 0:\n  yield n - k\n  k -= 1", true),
        ("x = max(0, n - 3)\n while x < n:\n  yield x\n  x += 1", true),
        ("k = (n - 1) // 2\n while k >= 0:\n  yield Sum(k, n - 1 - k)\n  k -= 1", true),
        ("yield from octal(n, '0.137')", true),
        ("return list(subtract(n, (1, 3, 4)))", true),
        ("return tuple(n - k for k in (1, 3, 4) if k <= n)", true),
        ("for k in reversed([1, 3, 4]):\n  if k <= n: yield n - k", true),
        ("for k in sorted((4, 1, 3)):\n  if k <= n: yield n - k", true),
        ("if n < min((2, 3)): return\n for k in (2, 3):\n  if k <= n: yield n - k", true),
        ("assert 0 <= n <= 10**18\n if n: yield n - 1", true),
        ("k = 0\n while k < n:\n  yield Sum(k, n - 1 - k)\n  k += 1", true),
        ("for k in range((n - 1) // 2, -1, -1): yield Sum(k, n - 1 - k)", true),
        ("for k in range(n): yield Sum(k, n - 1 - k)", true),
        ("for k in range(n - 2, -1, -1): yield Sum(n - k - 2, k)", true),
        ("for k in range(1, (n + 1) // 2): yield Sum(k, n - k)", false),
        ("for k in range(1, n // 3 + 1): yield Sum(k, n - k)", false),
        ("for k in range(1, min(n, 10**9)): yield Sum(k, n - k)", false),
        ("for k in range(1, n, 2): yield Sum(k, n - k)", false),
        ("yield from range(n)", false),
        ("if n: yield n // 2", false),
        ("if n % 3: yield n - 1", false),
    ] {
        let shape = shape_of(&format!("def moves(n):\n {body}"), HEAPS);
        assert_eq!(shape.reach.is_some(), is_provable, "{body}");
    }
    let squares = "def moves(n):\n for k in range(1, isqrt(n) + 1): yield n - k * k";
    let shape = shape_of(squares, [0, 10_000]);
    assert_eq!((shape.takes.len(), shape.reach.is_some()), (100, false));
}

#[test]
fn a_change_of_the_moves_far_out_puts_off_the_proof() {
    for body in [
        "if n: yield n - 1\n if n == 10**9: yield 0",
        "if 0 < n < 10**9: yield n - 1",
        "if n: yield n - 1\n if n >= 10**9: yield n - 2",
        "assert n != 10**9\n if n: yield n - 1",
        "for k in range(1, min(n, 10**9) + 1): yield n - k",
        "for k in range(1, 2001):\n  if k * 10**6 <= n: yield n - k",
    ] {
        let reach = shape_of(&format!("def moves(n):\n {body}"), HEAPS).reach;
        assert!(reach.is_none_or(|reach| reach.repeats_needed(0, 2) >= 1_000_000_000), "{body}");
    }
}

#[test]
fn a_while_loop_ends_when_its_condition_first_fails() {
    let until = |condition: &str| {
        format!("def moves(n):\n k = 1\n while k <= n and {condition}:\n  yield n - k\n  k += 1\n")
    };
    for condition in ["k % 3 < 2", "abs(k - 5) > 1", "max(k, 9 - k) > 5"] {
        assert!(check(&until(condition), HEAPS) > 40, "{condition}");
    }
    // Here the last round depends on the heap, in a way that no family describes.
    assert_eq!(check(&until("(n - k) % 4 != 0"), HEAPS), 0);
}
