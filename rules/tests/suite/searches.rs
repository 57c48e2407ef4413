//! Pruning, arrays and racing threads against the plain search, on seeded random games.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};
use std::time::Duration;

use fastrand::Rng;
use perfectplay_rules::{CompiledWork, Fallible, SharedCode};
use perfectplay_search::{Ask, Helpers, Pace, Parts, Search, Side, Speed, Stop, Table};

use crate::compiled::{integers, unhurried};
use crate::player::Player;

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
    fn replies(&self, states: &[Parts], setting: &Setting) -> (Vec<String>, CompiledWork) {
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
        let work = machine.compiled_work();
        drop((machine, table));
        assert_eq!(budget.held(), 0, "{}", self.text);
        (replies, work)
    }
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
        work.arrays > 0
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

#[test]
fn a_full_table_slows_a_pruned_search_and_does_not_end_it() {
    let text = "from perfectplay import *
PLAY = 'scoring'
def moves(left, h):
    for x in range(1, 7 if left else 0):
        after = (h * 48271 + x * x * 7919) % 2147483647
        yield Score(after % 9, (left - 1, after))
";
    let (game, states) =
        (RandomGame { text: text.into(), asks: &[Ask::Mean] }, [integers(&[12, 1])]);
    let ample = Setting::new(Speed::Eager);
    let tight = Setting { bytes: 3 << 20, ..Setting::new(Speed::Eager) };
    assert_eq!(game.replies(&states, &tight).0, game.replies(&states, &ample).0);
}
