//! Seeded positions, their input files, and their answers.

use std::fmt::Write;

use fastrand::Rng;
use perfectplay_games::Solver;
use perfectplay_problem::{Limits, Method, PilePairs, Position};
use perfectplay_search::Cancel;

use crate::prefixes::{live_prefix, prefix};

/// Live prefixes of the contest's size.
pub fn small_prefixes(seed: u64, count: usize) -> Vec<Position> {
    let mut rng = Rng::with_seed(seed);
    let draw = |_| {
        let stones = rng.u32(1..=35);
        let len = rng.u32(0..=stones);
        live_prefix(&mut rng, stones, len).into()
    };
    (0..count).map(draw).collect()
}

/// Empty prefixes of distinct sizes up to `stones`: costly, and no use to each other.
pub fn openings(stones: u32, count: u32) -> Vec<Position> {
    (0..count).map(|less| prefix(stones - less, &[]).into()).collect()
}

/// Random games; with `is_mirrored` each pair comes twice, so the second player wins.
pub fn pile_game(rng: &mut Rng, len: usize, largest: u64, is_mirrored: bool) -> Position {
    let copies = if is_mirrored { 2 } else { 1 };
    let pairs: Vec<_> =
        (0..len.div_ceil(copies)).map(|_| [rng.u64(..=largest), rng.u64(..=largest)]).collect();
    PilePairs::new(pairs.repeat(copies)).unwrap().into()
}

/// The largest file that the pile-pairs contest allows.
pub fn largest_pile_games() -> Vec<Position> {
    let mut rng = Rng::with_seed(8);
    (0..100).map(|game| pile_game(&mut rng, 10_000, 500, game % 10 == 0)).collect()
}

/// The input file of positions of one game.
pub fn text_of(positions: &[Position]) -> String {
    let lines = |head: String, pairs: Vec<[u64; 2]>| {
        head + &String::from_iter(pairs.iter().map(|[a, b]| format!("{a} {b}\n")))
    };
    let texts = positions.iter().map(|position| match position {
        Position::DoubleMove(prefix) => {
            let pairs =
                Vec::from_iter(prefix.announcements().iter().map(|pair| pair.map(u64::from)));
            lines(format!("{} {}\n", prefix.stones(), pairs.len()), pairs)
        }
        Position::PilePairs(game) => {
            lines(format!("{}\n", game.pairs().len()), game.pairs().into())
        }
        _ => panic!("only `cases` knows the text of a case"),
    });
    let count =
        matches!(positions[0], Position::PilePairs(_)).then(|| format!("{}\n", positions.len()));
    count.into_iter().chain(texts).collect()
}

/// The output, from one thread with no transposition table.
pub fn answers_to(positions: &[Position], method: Method) -> String {
    let solver = Solver::new(Limits::default(), 0, 1);
    let solve =
        |position: &Position| solver.solve(position.clone(), method, &Cancel::default()).unwrap();
    positions.iter().map(|position| format!("{}\n", solve(position))).collect()
}

/// A game on a graph with so many vertices, edges and queries, and the Grundy value of each query.
pub fn graph(vertices: usize, edges: usize, queries: usize) -> (String, String) {
    let (mut rng, mut moves) = (Rng::with_seed(1), vec![Vec::new(); vertices]);
    let (mut input, mut output) = (format!("{vertices} {edges} {queries}\n"), String::new());
    for _ in 0..edges {
        let from = rng.usize(1..vertices);
        let to = *moves[from].push_mut(rng.usize(from.saturating_sub(50)..from));
        writeln!(input, "{from} {to}").unwrap();
    }
    let mut values = Vec::new();
    for after in &moves {
        values.push((0..).find(|value| after.iter().all(|&to| values[to] != *value)).unwrap());
    }
    for vertex in (0..queries).map(|_| rng.usize(..vertices)) {
        writeln!(input, "{vertex}").unwrap();
        writeln!(output, "{}", values[vertex] as u32).unwrap();
    }
    (input, output)
}
