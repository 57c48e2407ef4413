//! A check of huge answers that shares no code with the solver.

use perfectplay_problem::DoubleMove;

const PRIME: u128 = (1 << 61) - 1;

/// Both counts modulo a prime, move by move, with a plain union-find and no runs.
pub fn by_the_series(position: &DoubleMove) -> Vec<u128> {
    let power = |base: u128, exponent: u128| {
        (0..61).rev().fold(1, |x, bit| {
            x * x % PRIME * if exponent >> bit & 1 == 1 { base } else { 1 } % PRIME
        })
    };
    let stones = position.stones() as usize;
    let mut parent: Vec<usize> = (0..=stones).collect();
    let mut size = vec![Some(1u128); stones + 1];
    let mut chances = Vec::new();
    for pair in position.announcements() {
        let [a, b] = pair.map(|stone| {
            let mut at = stone as usize;
            while parent[at] != at {
                parent[at] = parent[parent[at]];
                at = parent[at];
            }
            at
        });
        chances.push(match (size[a], size[b]) {
            (Some(a), Some(b)) => (a + b, 2 * a * b),
            (Some(tree), None) | (None, Some(tree)) => (1, 2 * tree),
            (None, None) => (0, 1),
        });
        size[b] = if a == b { None } else { size[a].zip(size[b]).map(|(a, b)| a + b) };
        parent[a] = b;
    }
    let mut trees = std::collections::BTreeMap::<u128, usize>::new();
    for tree in (1..=stones).filter(|&stone| parent[stone] == stone).filter_map(|root| size[root]) {
        *trees.entry(tree).or_default() += 1;
    }
    while let Some((smallest, mut count)) = trees.pop_first() {
        while count > 0 {
            chances.push((1, smallest));
            if count % 3 == 2 {
                *trees.entry(2 * smallest).or_default() += 1;
                count -= 1;
            }
            count -= 1;
        }
    }
    let (top, bottom) = chances.iter().rev().fold((0, 1), |(top, bottom), (p, q)| {
        (p * (bottom + PRIME - top) % PRIME, q * bottom % PRIME)
    });
    let plans = power(2, stones as u128 + 1);
    let alice = plans * top % PRIME * power(bottom, PRIME - 2) % PRIME;
    vec![alice, (plans + PRIME - alice) % PRIME]
}

/// Both counts of a line of output, modulo the prime.
pub fn reduce(answer: &str) -> Vec<u128> {
    let append = |x: u128, digit: u8| (x * 10 + u128::from(digit - b'0')) % PRIME;
    answer.split(' ').map(|count| count.bytes().fold(0, append)).collect()
}
