//! What stops a search, and what becomes of its memory.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use perfectplay_search::{
    Allowance, Ask, Budget, Cache, Cancel, Fuel, Goal, Lease, Pace, Shelf, Stop,
};

use crate::listed::{ListedGame, allowance, takes};

#[test]
fn each_limit_stops_a_search_and_all_its_memory_comes_back() {
    let (budget, cancel) = (Budget::new(8 << 20), Cancel::default());
    let within = |time, cancel| Allowance::new(&budget, time, Arc::new(cancel));
    let (hurried, cancelled) =
        (within(Duration::ZERO, Cancel::default()), within(Duration::MAX, cancel.clone()));
    let (fuelled, plain) = (allowance(&budget), allowance(&budget));
    fuelled.set_fuel(100_000);
    cancel.cancel();
    for (allowance, stop) in [
        (hurried, Stop::OutOfTime(Duration::ZERO)),
        (cancelled, Stop::Cancelled),
        (fuelled, Stop::OutOfFuel),
        (plain, Stop::TooLarge(8 << 20)),
    ] {
        let mut game = ListedGame::new(Goal::Normal, takes).within(&allowance);
        assert_eq!(game.ask(&game.table(), Ask::Outcome, &[1 << 40]), Err(stop));
        assert_eq!(budget.used(), 0);
    }
}

#[test]
fn time_in_which_the_thread_does_not_run_is_not_counted() {
    struct Busy;
    impl Pace for Busy {
        fn pause(&self) -> Result<(), Stop> {
            thread::sleep(Duration::from_millis(100));
            Ok(())
        }
    }
    let fuel =
        Fuel::new(&Allowance::new(&Budget::new(0), Duration::from_millis(150), Arc::new(Busy)));
    assert_eq!((0..4).try_for_each(|_| fuel.pause()), Ok(()));
}

#[test]
fn large_work_leaves_room_for_small_work() {
    let budget = Budget::new(64 << 20);
    let [mut first, mut second, mut small] = [(); 3].map(|()| Lease::new(&allowance(&budget)));
    assert_eq!(first.cover(57 << 20), Err(Stop::TooLarge(64 << 20)));
    assert_eq!((first.cover(56 << 20), second.cover(5 << 20)), (Ok(()), Err(Stop::Crowded)));
    assert_eq!((second.cover(4 << 20), small.cover(512 << 10)), (Ok(()), Ok(())));
}

#[test]
fn idle_tables_and_caches_make_room_and_the_oldest_go_first() {
    let budget = Budget::new(64 << 20);
    let (shelf, cache, allowance) =
        (Shelf::new(&budget), Cache::new(&budget, 1 << 20), allowance(&budget));
    cache.get_or(1, || 1);
    let add = |key: u32| shelf.get_or(key, || allowance.reserve(1 << 20)).unwrap();
    let (_in_use, all) = (add(0), Vec::from_iter((0..100).map(|key| Arc::downgrade(&add(key)))));
    let is_kept = |key: usize| all[key].strong_count() > 0;
    assert_eq!([0, 1, 99].map(is_kept), [true, false, true]);
    assert!((2..100).map(is_kept).is_sorted() && budget.used() <= 64 << 20);
    assert_eq!(cache.stats().entries, 0);
}
