//! Pruning, arrays and racing threads against the plain search, on seeded random games.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use perfectplay_rules::{CompiledWork, Fallible, SharedCode};
use perfectplay_search::{
    Allowance, Ask, Budget, Game, Helpers, Pace, Parts, Search, Side, Speed, Stop, Table,
};

use crate::budget::Limited;
use crate::compiled::{integers, unhurried};
use crate::player::Player;
use crate::source;

/// A game of three heaps, in which a hash of the state decides what may be done.
struct RandomGame {
    text: String,
    asks: &'static [Ask],
}

impl RandomGame {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| rng.choice(choices).copied().unwrap();
        let (is_partisan, points) = (
            pick(&["False", "False", "True"]) == "True",
            pick(&["h % 3", "h % 19 - 9", "h % 2001 - 700", "(h % 5 - 2) * 10**11", "h * 10**4"]),
        );
        let (kind, asks, odd): (_, &[Ask], _) =
            match pick(&["plain", "normal", "misere", "scoring", "scoring"]) {
                "plain" if !is_partisan => (
                    "normal",
                    &[Ask::Outcome, Ask::Grundy],
                    pick(&["to", "Sum((a // 2, 0, 0), (0, b // 2, c // 2))"]),
                ),
                "scoring" => (
                    "scoring",
                    &[Ask::Mean],
                    pick(&["Score(POINTS, Again(to))", "Score(POINTS)", "Score(0, to)"]),
                ),
                kind => (
                    if kind == "misere" { kind } else { "normal" },
                    &[Ask::Outcome],
                    pick(&["to", "Again(to)", "DRAW", "(WIN, LOSS, DRAW, LOSS)[h % 4]"]),
                ),
            };
        let usual = if kind == "scoring" { "Score(POINTS, to)" } else { "to" };
        let (player, side) = if is_partisan { (", *, player", "player") } else { ("", "0") };
        let (rarity, share) = (pick(&["5", "41"]), pick(&["3", "6", "9"]));
        let steps = (0..rng.u8(3..9)).map(|_| {
            let mut step = [rng.u8(1..3), rng.u8(..3) / 2, rng.u8(..3) / 2];
            rng.shuffle(&mut step);
            format!("{step:?}, ")
        });
        let text = format!(
            "from perfectplay import *
PLAY = Play('{kind}', partisan={})
STEPS = ({})
def moves(a, b, c{player}):
    h = (a * 7919 + b * 104729 + c * 1299709 + {side} * 611953 + {seed}) % 1000003
    for x, y, z in STEPS:
        h = (h * h + 12345) % 1000003
        to = a - x, b - y, c - z
        if min(to) >= 0 and h // 7 % 10 <= {share}:
            yield {odd} if h // 70 % {rarity} == 0 else {usual}
",
            if is_partisan { "True" } else { "False" },
            String::from_iter(steps),
        );
        Self { text: text.replace("POINTS", points), asks }
    }

    /// The replies to questions about the `states`, which share one table.
    fn replies(&self, states: &[Parts], setting: &Setting) -> (Vec<String>, Work) {
        let Player { mut machine, budget, .. } =
            unhurried(&self.text, setting.bytes, Duration::MAX);
        let table = Table::new(&Arc::default(), 0, &budget.allowance).unwrap();
        if setting.compiles {
            machine.use_code(&SharedCode::new(true));
        }
        let mut reply = |ask, state| -> Fallible<String> {
            let mut search = Search::new(&machine, &table, setting.speed)?;
            search.share_with(&setting.idle);
            Ok(format!("{:?}", search.value(&mut machine, ask, state, Side::Left)?))
        };
        let questions =
            states.iter().flat_map(|state| self.asks.iter().map(move |&ask| (ask, state)));
        let replies = questions
            .map(|(ask, state)| {
                reply(ask, state).unwrap_or_else(|fault| panic!("{fault:?}\n{}", self.text))
            })
            .collect();
        let work = Work { compiled: machine.compiled_work(), steps: machine.fuel().used() };
        drop((machine, table));
        assert_eq!(budget.held(), 0, "{}", self.text);
        (replies, work)
    }
}

struct Work {
    compiled: CompiledWork,
    steps: u64,
}

struct Setting {
    speed: Speed,
    compiles: bool,
    bytes: usize,
    idle: Idle,
}

impl Setting {
    fn new(speed: Speed) -> Self {
        Self { speed, compiles: false, bytes: 256 << 20, idle: Idle::default() }
    }
}

/// Workers that are each called away after a few pauses, and come back at once.
#[derive(Default)]
struct Idle {
    count: Arc<AtomicIsize>,
    loans: AtomicUsize,
}

struct Loan {
    idle: Arc<AtomicIsize>,
    pauses: AtomicIsize,
}

impl Helpers for Idle {
    fn borrow(&self) -> Option<Arc<dyn Pace>> {
        self.count.try_update(Relaxed, Relaxed, |count| (count > 0).then(|| count - 1)).ok()?;
        let pauses = AtomicIsize::new(1 << (self.loans.fetch_add(1, Relaxed) % 8));
        Some(Arc::new(Loan { idle: Arc::clone(&self.count), pauses }))
    }
}

impl Pace for Loan {
    fn pause(&self) -> Result<(), Stop> {
        if self.pauses.fetch_sub(1, Relaxed) > 0 { Ok(()) } else { Err(Stop::Cancelled) }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.idle.fetch_add(1, Relaxed);
    }
}

/// Returns in how many games an array has been filled.
fn check(seeds: Range<u64>, size: i64, setting: &Setting) -> usize {
    let has_array = |&seed: &u64| {
        let (game, mut rng) = (RandomGame::new(seed), Rng::with_seed(seed));
        let states = [(); 6].map(|()| integers(&[(); 3].map(|()| rng.i64(size / 2..size))));
        let (replies, work) = game.replies(&states, setting);
        assert_eq!(replies, game.replies(&states, &Setting::new(Speed::Plain)).0, "{}", game.text);
        work.compiled.arrays > 0
    };
    seeds.filter(has_array).count()
}

fn check_with_threads(seeds: Range<u64>, compiles: bool) {
    let setting = Setting { compiles, ..Setting::new(Speed::Eager) };
    setting.idle.count.store(3, Relaxed);
    check(seeds.clone(), 32, &setting);
    assert!(setting.idle.loans.load(Relaxed) > 3 * seeds.count());
    assert_eq!(setting.idle.count.load(Relaxed), 3);
}

fn check_with_arrays(seeds: Range<u64>) {
    let arrays =
        check(seeds.clone(), 24, &Setting { compiles: true, ..Setting::new(Speed::Eager) });
    assert!(5 * arrays > seeds.count(), "only {arrays} games have had an array");
}

#[test]
fn pruning_changes_no_value() {
    check(0..300, 14, &Setting::new(Speed::Eager));
}

#[test]
fn a_search_that_changes_its_method_midway_changes_no_value() {
    check(300..330, 40, &Setting::new(Speed::Fast));
}

#[test]
fn arrays_change_no_value() {
    check_with_arrays(400..430);
}

#[test]
fn threads_that_come_and_go_change_no_value() {
    check_with_threads(500..540, false);
}

#[test]
#[ignore = "slow"]
fn many_more_random_games_keep_their_values() {
    check(1_000..3_000, 14, &Setting::new(Speed::Eager));
    check_with_arrays(3_000..3_200);
    check_with_threads(4_000..4_150, true);
}

const WIDE_TREE: &str = "from perfectplay import *
PLAY = 'scoring'
def moves(left, h):
    for x in range(1, 7 if left else 0):
        after = (h * 48271 + x * x * 7919) % 2147483647
        yield Score(after % 9, (left - 1, after))
";

#[test]
fn a_full_table_slows_a_pruned_search_and_does_not_end_it() {
    let (game, states) =
        (RandomGame { text: WIDE_TREE.into(), asks: &[Ask::Mean] }, [integers(&[12, 1])]);
    let ample = Setting::new(Speed::Eager);
    let tight = Setting { bytes: 3 << 20, ..Setting::new(Speed::Eager) };
    assert_eq!(game.replies(&states, &tight).0, game.replies(&states, &ample).0);
}

#[test]
fn a_search_that_runs_out_of_time_says_that_its_table_was_full() {
    let Player { mut machine, budget, .. } = unhurried(WIDE_TREE, 3 << 20, Duration::from_secs(3));
    machine.use_code(&SharedCode::new(false));
    let table = Table::new(&Arc::default(), 0, &budget.allowance).unwrap();
    let mut search = Search::new(&machine, &table, Speed::Eager).unwrap();
    let fault = search.value(&mut machine, Ask::Mean, &integers(&[40, 1]), Side::Left).unwrap_err();
    let drawn = fault.drawn(&source(WIDE_TREE));
    assert!(
        drawn.contains("has had to forget positions") && drawn.contains("so little memory"),
        "{drawn}"
    );
}

/// The work of one question with default settings, whose reply is held to the plain search's.
fn work_of(text: &str, asks: &'static [Ask], state: &[i64]) -> (Work, Work) {
    let (game, states) = (RandomGame { text: text.into(), asks }, [integers(state)]);
    let fast = game.replies(&states, &Setting { compiles: true, ..Setting::new(Speed::Fast) });
    let plain = game.replies(&states, &Setting::new(Speed::Plain));
    assert_eq!(fast.0, plain.0);
    (fast.1, plain.1)
}

#[test]
fn an_array_does_not_take_over_where_it_saves_little() {
    let intervals = "ROW = tuple(i % 37 for i in range(200))
def moves(start, stop):
    for left, right in (start + 1, stop), (start, stop - 1):
        if len(set(ROW[left:right] * 3)) == 37:
            yield left, right
";
    let swept = "def moves(a, b):
    yield from ((x, b) for x in range(a - 64, -1, -64))
    yield from ((a, y) for y in range(b))
    if a >= 1 and b == 0:
        yield a - 1, b
";
    let strides = "def moves(a, b):
    yield from ((x, b) for x in range(a - 20, -1, -20))
    yield from ((a, y) for y in range(b - 20, -1, -20))
";
    for (text, state) in [
        (intervals, &[0, 200][..]),
        (swept, &[1_000, 1_000]),
        (strides, &[2_000, 2_000]),
        (SORTED_NIM, &[12, 13, 14, 15, 16]),
    ] {
        let (Work { compiled, .. }, _) = work_of(text, &[Ask::Grundy], state);
        assert!(compiled.calls > 0 && compiled.arrays == 0, "{compiled:?}\n{text}");
    }
}

#[test]
fn an_array_takes_the_memory_of_a_full_table_of_bounds() {
    let text = "from perfectplay import *
PLAY = 'scoring'
ROW = tuple(i * i % 997 for i in range(6_000))
def moves(left, right, last):
    for count in range(1, 4):
        if count != last and count <= right - left:
            yield Score(sum(ROW[left : left + count]), (left + count, right, count))
            yield Score(sum(ROW[right - count : right]), (left, right - count, count))
";
    let (game, states) =
        (RandomGame { text: text.into(), asks: &[Ask::Mean] }, [integers(&[0, 6_000, 0])]);
    let tight = Setting { compiles: true, bytes: 20 << 20, ..Setting::new(Speed::Fast) };
    let (replies, work) = game.replies(&states, &tight);
    assert_eq!(work.compiled.arrays, 1);
    assert_eq!(
        replies,
        game.replies(&states, &Setting { compiles: true, ..Setting::new(Speed::Fast) }).0
    );
}

#[test]
fn a_small_game_of_scores_costs_little_more_than_the_plain_search() {
    let text = "from perfectplay import *
PLAY = 'scoring'
def moves(start, stop):
    if start < stop:
        yield Score(start * start % 97, (start + 1, stop))
        yield Score(stop * stop % 89, (start, stop - 1))
";
    for coins in [100, 140, 200] {
        let (fast, plain) = work_of(text, &[Ask::Mean], &[0, coins]);
        assert!(
            fast.steps < 3 * plain.steps / 2,
            "{coins}: {} against {}",
            fast.steps,
            plain.steps
        );
    }
}

const SORTED_NIM: &str = "def moves(*heaps):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield tuple(sorted(heaps[:i] + (left,) + heaps[i + 1:]))
";

#[test]
fn an_order_of_moves_that_is_never_wrong_is_kept() {
    // On this board of 2 by 16, the second player wins by mirroring each domino.
    let text = "def moves(filled, last):
    if last:
        yield filled | sum(1 << 31 - i for i in range(32) if last >> i & 1), 0
    for i in range(32):
        for domino in (3 << i if i % 16 < 15 else 0, 65537 << i if i < 16 else 0):
            if domino and not filled & domino:
                yield filled | domino, 0 if last else domino
";
    let (fast, plain) = work_of(text, &[Ask::Outcome], &[0, 0]);
    assert!(fast.steps < 3 * plain.steps, "{} steps against {}", fast.steps, plain.steps);
}

/// Cancels its question after a while, and counts the pauses that a helper takes from then on.
#[derive(Default)]
struct Impatient {
    pauses: AtomicUsize,
    late_pauses: AtomicUsize,
    has_lent: AtomicBool,
}

struct Lender(Arc<Impatient>);

impl Pace for Impatient {
    fn pause(&self) -> Result<(), Stop> {
        if self.pauses.fetch_add(1, Relaxed) < 100 { Ok(()) } else { Err(Stop::Cancelled) }
    }
}

impl Helpers for Lender {
    fn borrow(&self) -> Option<Arc<dyn Pace>> {
        (!self.0.has_lent.swap(true, Relaxed)).then(|| Arc::new(Self(Arc::clone(&self.0))) as _)
    }
}

impl Pace for Lender {
    fn pause(&self) -> Result<(), Stop> {
        if self.0.pauses.load(Relaxed) > 100 {
            self.0.late_pauses.fetch_add(1, Relaxed);
            thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }
}

#[test]
fn a_helper_stops_with_its_question_even_in_the_midst_of_slow_moves() {
    let text = "def moves(a, b):
    if a == 0:
        yield from ((1, x) for x in range(60))
    elif a == 1:
        for x in range(300_000): b ^= x
        yield 2, 0
";
    let owner = Arc::new(Impatient::default());
    let budget = Limited::of(Allowance::new(&Budget::new(256 << 20), Duration::MAX, owner.clone()));
    let mut machine = Player::load(&source(text), &budget).unwrap().machine;
    let table = Table::new(&Arc::default(), 0, &budget.allowance).unwrap();
    let lender = Lender(Arc::clone(&owner));
    let mut search = Search::new(&machine, &table, Speed::Eager).unwrap();
    search.share_with(&lender);
    search.value(&mut machine, Ask::Outcome, &integers(&[0, 0]), Side::Left).unwrap_err();
    assert!(owner.has_lent.load(Relaxed) && owner.late_pauses.load(Relaxed) < 250);
}
