use fastrand::Rng;
use perfectplay_games::{Size, Solver};
use perfectplay_problem::Method::{Direct, Search};
use perfectplay_problem::{DoubleMove, Limits};
use perfectplay_testkit::modular;
use perfectplay_testkit::prefixes::{live_prefix, prefix, random_prefix};
use sha2::{Digest, Sha256};

use crate::solve;

/// Alice's plans, by the statement alone: try every announcement, then play out every plan.
fn by_the_statement(stones: u32, made: &mut Vec<[u32; 2]>) -> u32 {
    if made.len() > stones as usize {
        let alice_wins = |plan: &u32| {
            let mut taken = 0;
            let mut is_gone = |stone: u32| {
                let before = taken;
                taken |= 1 << stone;
                before == taken
            };
            (0..).find(|&turn| is_gone(made[turn][(plan >> turn) as usize & 1])).unwrap() % 2 == 1
        };
        return (0..2 << stones).filter(alice_wins).count() as u32;
    }
    let is_alices_turn = made.len().is_multiple_of(2);
    let values = (1..=stones).flat_map(|a| (a..=stones).map(move |b| [a, b])).map(|pair| {
        made.push(pair);
        let value = by_the_statement(stones, made);
        made.pop();
        value
    });
    if is_alices_turn { values.max() } else { values.min() }.unwrap()
}

#[test]
fn search_agrees_with_the_statement() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(1));
    let empty = (1..=4).map(|stones| prefix(stones, &[]));
    let random = (0..600).map(|round| random_prefix(&mut rng, round % 6 + 1));
    let short_endings = random.filter(|p| p.stones() as usize <= p.announcements().len() + 2);
    for position in empty.chain(short_endings) {
        let alice = by_the_statement(position.stones(), &mut position.announcements().to_vec());
        let expected = format!("{alice} {}", (2 << position.stones()) - alice);
        assert_eq!(solve(&solver, position.clone(), Search), expected, "{position:?}");
    }
}

fn for_each_multiset(sizes: &mut Vec<u32>, room: u32, visit: &mut impl FnMut(&[u32])) {
    for size in sizes.last().copied().unwrap_or(1)..=room {
        sizes.push(size);
        visit(sizes);
        for_each_multiset(sizes, room - size, visit);
        sizes.pop();
    }
}

/// Paths of these sizes, after `loops` stones that are each announced alone.
fn forest(sizes: &[u32], loops: u32) -> DoubleMove {
    let (mut pairs, mut used) = ((1..=loops).map(|stone| [stone; 2]).collect::<Vec<_>>(), loops);
    for size in sizes {
        pairs.extend((1..*size).map(|step| [used + step, used + step + 1]));
        used += size;
    }
    prefix(used, &pairs)
}

fn assert_direct_agrees_on_every_multiset(stones: u32, expected_multisets: usize) {
    let (solver, mut multisets) = (Solver::default(), 0);
    for_each_multiset(&mut Vec::new(), stones, &mut |sizes| {
        let expected = solve(&solver, forest(sizes, 0), Search);
        assert_eq!(solve(&solver, forest(sizes, 0), Direct), expected, "{sizes:?}");
        // Each loop doubles both counts, and 64 of them lead to the path for big numbers.
        let scaled: Vec<_> = expected
            .split(' ')
            .map(|count| (count.parse::<u128>().unwrap() << 64).to_string())
            .collect();
        assert_eq!(solve(&solver, forest(sizes, 64), Direct), scaled.join(" "), "{sizes:?}");
        multisets += 1;
    });
    assert_eq!(multisets, expected_multisets);
}

#[test]
fn direct_agrees_with_search_on_every_multiset_to_30_stones() {
    assert_direct_agrees_on_every_multiset(30, 28_628);
}

#[test]
#[ignore = "solves the largest cases"]
fn direct_agrees_with_search_on_every_multiset_to_45_stones() {
    assert_direct_agrees_on_every_multiset(45, 540_634);
}

fn assert_agrees_modulo_prime(solver: &Solver, position: DoubleMove) {
    let (expected, shape) =
        (modular::by_the_series(&position), Size::of(&position.clone().into()).unwrap());
    let answer = solve(solver, position, Direct);
    assert_eq!(modular::reduce(&answer), expected, "{shape:?}");
    assert!(answer.len() <= shape.answer_len());
}

#[test]
fn nothing_slips_where_the_integer_width_changes() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(2));
    for stones in (29..=34).chain(59..=66).chain(124..=131).chain(254..=258) {
        assert_agrees_modulo_prime(&solver, prefix(stones, &[]));
        assert_agrees_modulo_prime(&solver, prefix(stones, &[[1, 1], [1, 1]]));
        assert_agrees_modulo_prime(&solver, forest(&[stones], 0));
        assert_agrees_modulo_prime(&solver, forest(&[], stones));
        for _ in 0..200 {
            assert_agrees_modulo_prime(&solver, random_prefix(&mut rng, stones));
        }
    }
}

#[test]
fn huge_answers_agree_with_the_series_modulo_a_prime() {
    let (solver, mut rng) = (Solver::new(Limits::default(), 1 << 20, 2), Rng::with_seed(3));
    for stones in [1_000, 5_000, 40_000, 100_000] {
        assert_agrees_modulo_prime(&solver, random_prefix(&mut rng, stones));
        assert_agrees_modulo_prime(&solver, live_prefix(&mut rng, stones, stones));
    }
    assert_agrees_modulo_prime(&solver, live_prefix(&mut rng, 1_000_000, 900_000));
    assert_agrees_modulo_prime(&solver, forest(&[1_000_000], 0));
    assert_agrees_modulo_prime(&solver, forest(&[3; 100_000], 7));
    assert_agrees_modulo_prime(&solver, forest(&(1..1_000).collect::<Vec<_>>(), 0));
}

#[test]
fn the_empty_prefix_has_the_known_hash() {
    for (stones, hash) in [
        (100_000, "57c801a6ad69f42e315d436b5c5dcf7bd467b833a6edeb5d4d61aa631f36f00e"),
        (1_000_000, "fcf4cbef1992d251d56aa0913cbb630f4b67ade4a49423abb758473f2c4eba3a"),
    ] {
        let line = solve(&Solver::default(), prefix(stones, &[]), Direct) + "\n";
        assert_eq!(format!("{:x}", Sha256::digest(line)), hash);
    }
}

#[test]
fn relabelling_stones_changes_nothing() {
    let (solver, mut rng) = (Solver::new(Limits::default(), 0, 1), Rng::with_seed(4));
    for round in 0..2_000 {
        let position = random_prefix(&mut rng, round % 150 + 1);
        let mut names: Vec<u32> = (1..=position.stones()).collect();
        rng.shuffle(&mut names);
        let rename = |&[a, b]: &[u32; 2]| [b, a].map(|stone| names[stone as usize - 1]);
        let renamed = prefix(
            position.stones(),
            &position.announcements().iter().map(rename).collect::<Vec<_>>(),
        );
        assert_eq!(solve(&solver, renamed, Direct), solve(&solver, position, Direct));
    }
}

#[test]
fn impossible_positions_cannot_be_built() {
    let message = |stones, pairs: &[[u32; 2]]| {
        DoubleMove::new(stones, pairs.to_vec()).unwrap_err().to_string()
    };
    assert_eq!(message(0, &[]), "there must be at least 1 stone");
    assert_eq!(message(1, &[[1, 1]; 3]), "there are 3 announcements, but n = 1 allows 0 to 2");
    assert_eq!(
        message(3, &[[1, 2], [3, 0]]),
        "announcement 2 names stone 0, but the stones are 1 to 3"
    );
    assert_eq!(message(3, &[[4, 2]]), "announcement 1 names stone 4, but the stones are 1 to 3");
}
