//! Tables of values, and the periods that they prove or observe.

use std::fs;
use std::time::Duration;

use perfectplay_games::{Rules, built_in_problem};
use perfectplay_problem::value_table::{
    Coordinates, FoundPeriod, TableRequest, ValueKind, ValueTable,
};
use perfectplay_problem::{GameId, Method, Problem, Refusal, SolveError};
use perfectplay_search::Cancelled;

use super::{example, rules, with_answer};

const FACTORIALS: &str = "\
def moves(n):
    take, k = 1, 1
    while take <= n:
        yield n - take
        k += 1
        take *= k
";

fn request(to: Option<u64>) -> TableRequest {
    TableRequest {
        to,
        parameters: Vec::new(),
        method: Method::Direct,
        table_memory: 64 << 20,
        max_case_time: Duration::from_secs(600),
        time_limit: None,
    }
}

fn try_table(rules: &Rules, request: &TableRequest) -> Result<ValueTable, Refusal> {
    rules.tabulate(request, &mut |_| Ok(()))
}

fn table(rules: &Rules, to: u64) -> ValueTable {
    try_table(rules, &request(Some(to))).unwrap()
}

fn values(table: &ValueTable) -> Vec<i64> {
    (0..table.len()).map(|index| table.cell(index).unwrap()).collect()
}

fn octal(code: &str) -> Rules {
    rules(&format!("def moves(heap): yield from octal(heap, '{code}')"))
}

fn proved(preperiod: usize, period: usize) -> Option<FoundPeriod> {
    Some(FoundPeriod { preperiod, period, rise: 0, is_proved: true })
}

fn observed(preperiod: usize, period: usize, rise: i64) -> Option<FoundPeriod> {
    Some(FoundPeriod { preperiod, period, rise, is_proved: false })
}

fn cause_of_stop(table: &ValueTable) -> &str {
    match &table.stop {
        Some(SolveError::Refused(refusal)) => refusal.message(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_table_without_an_end_proves_each_published_period() {
    let published = fs::read_to_string("../cases/published/octal.txt").unwrap();
    for line in published.lines() {
        let [code, preperiod, period, known] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let known: Vec<i64> = known.split(',').map(|value| value.parse().unwrap()).collect();
        let table = try_table(&octal(code), &request(None)).unwrap();
        assert_eq!(
            table.period,
            proved(preperiod.parse().unwrap(), period.parse().unwrap()),
            "{code}"
        );
        assert_eq!(values(&table)[..known.len()], known, "{code}");
    }
}

/// Found by Kenyon, Austin, Gangolli and Plambeck, as listed in Tomek Czajka's `octal-games`.
#[test]
fn the_longest_published_periods_are_proved_too() {
    for (code, preperiod, period) in [
        ("0.45", 498, 20),
        ("0.156", 3_479, 349),
        ("0.356", 7_315, 142),
        ("0.644", 3_256, 442),
        ("0.165", 5_181, 1_550),
        ("0.127", 46_578, 4),
        ("0.16", 105_351, 149_459),
        ("0.56", 326_640, 144),
    ] {
        let table = try_table(&octal(code), &request(None)).unwrap();
        assert_eq!(table.period, proved(preperiod, period), "{code}");
    }
}

#[test]
fn a_period_that_later_fails_is_never_proved() {
    // Both start with zeros, which pass a careless form of the periodicity theorem.
    for to in 0..=200 {
        let period = table(&octal("0.4"), to).period;
        assert!(period.is_none_or(|found| !found.is_proved) || period == proved(54, 34), "{to}");
        assert!(table(&octal("0.04"), to).period.is_none_or(|found| !found.is_proved), "{to}");
    }
    assert_eq!(table(&octal("0.4"), 200).period, proved(54, 34));
    assert_eq!(table(&octal("0.04"), 2_000).period, None);

    let factorials = rules(FACTORIALS);
    assert_eq!(table(&factorials, 23).period, observed(0, 7, 0));
    assert_eq!(table(&factorials, 5_049).period, observed(0, 25, 0));
    let longer = table(&factorials, 5_050);
    assert_eq!((longer.cell(5_025), longer.cell(5_050), longer.period), (Ok(0), Ok(4), None));
    assert!(try_table(&factorials, &request(None)).unwrap_err().message().contains("needs --to"));
}

#[test]
fn a_period_is_proved_only_by_enough_values_and_the_direct_method() {
    let kayles = example("kayles");
    assert_eq!(table(&kayles, 150).period, observed(71, 12, 0));
    let direct = table(&kayles, 400);
    assert_eq!(direct.period, proved(71, 12));

    let search = TableRequest { method: Method::Search, ..request(Some(400)) };
    let searched = try_table(&kayles, &search).unwrap();
    assert_eq!(searched.period, observed(71, 12, 0));
    assert_eq!(values(&searched), values(&direct));
}

#[test]
fn a_constant_rise_is_observed() {
    let nim = table(&rules("def moves(n): return range(n)"), 50);
    assert_eq!(nim.period, observed(0, 1, 1));
    let lasker = "def moves(n): return [*range(n), *[Sum(k, n - k) for k in range(1, n)]]";
    let lasker = table(&rules(lasker), 50);
    assert_eq!(values(&lasker)[..9], [0, 1, 2, 4, 3, 5, 6, 8, 7]);
    assert_eq!(lasker.period, observed(1, 4, 4));
}

#[test]
fn misere_play_gives_wins_and_scoring_play_gives_scores() {
    let misere = table(&rules("PLAY = 'misere'\ndef moves(n): return range(max(0, n - 2), n)"), 30);
    assert_eq!(misere.kind, ValueKind::Wins);
    assert_eq!(Vec::from_iter(misere.losing()), Vec::from_iter((1..30).step_by(3)));

    let scoring = "PLAY = 'scoring'\ndef moves(n): return [Score(-n, n - 1)] if n else []";
    let scoring = table(&rules(scoring), 6);
    assert_eq!(
        (scoring.kind, values(&scoring)),
        (ValueKind::Score, vec![0, -1, -1, -2, -2, -3, -3])
    );
    let summary = scoring.summary();
    let smallest = summary.smallest.unwrap();
    assert_eq!((summary.losing, smallest.value, smallest.state), (6, -3, Coordinates::One(5)));
}

#[test]
fn wythoffs_game_loses_at_its_known_pairs() {
    let table = table(&example("wythoff"), 13);
    let losing = table.losing().map(|index| table.state(index).to_string());
    let expected = "(0,0) (1,2) (2,1) (3,5) (4,7) (5,3) (6,10) (7,4) (8,13) (10,6) (13,8)";
    assert_eq!(Vec::from_iter(losing).join(" "), expected);
    assert_eq!((table.len(), table.period), (196, None));
}

#[test]
fn built_in_pile_pairs_agrees_with_its_rules_file() {
    let expected = values(&table(&example("pile_pairs"), 40));
    for method in [Method::Direct, Method::Search] {
        let request = TableRequest { method, ..request(Some(40)) };
        let built_in =
            built_in_problem(GameId::PilePairs).unwrap().tabulate(&request, &mut |_| Ok(()));
        assert_eq!(values(&built_in.unwrap()), expected);
    }
}

#[test]
fn parameters_choose_the_game() {
    let moves = "def moves(n, *, takes, least=0): return [n - t for t in takes if n - t >= least]";
    let game = with_answer(moves, "0");
    let with = |given: &[(&str, &str)]| {
        let parameters = given.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        try_table(&game, &TableRequest { parameters, ..request(Some(7)) })
    };
    assert_eq!(values(&with(&[("takes", "1,3,4")]).unwrap()), [0, 1, 0, 1, 2, 3, 2, 0]);
    let shifted = with(&[("least", "2"), ("takes", "[k for k in range(1, 3)]")]).unwrap();
    assert_eq!(values(&shifted), [0, 0, 0, 1, 2, 0, 1, 2]);
    for (given, cause) in [
        (&[][..], "add --param takes=VALUE"),
        (&[("take", "1")], "no keyword-only parameter"),
        (&[("takes", "[1]"), ("takes", "[2]")], "given twice"),
        (&[("takes", "[1")], "as in Python"),
    ] {
        let refusal = with(given).unwrap_err();
        assert!(refusal.message().contains(cause), "{refusal}");
    }
}

#[test]
fn a_fault_costs_the_states_that_lead_to_it() {
    let game = rules("def moves(n):\n    assert n != 5\n    return [n - 2] if n >= 2 else []");
    let table = table(&game, 9);
    assert_eq!(
        Vec::from_iter(table.values()),
        [(0, 0), (1, 0), (2, 1), (3, 1), (4, 0), (6, 1), (8, 0)]
    );
    let [fault] = &table.faults[..] else { panic!("{:?}", table.faults) };
    assert_eq!((fault.first, fault.states), (Coordinates::One(5), 3));
    assert!(table.stop.is_none());
}

#[test]
fn a_period_is_proved_past_the_heaps_that_the_rules_refuse() {
    for least in [5, 300] {
        let game = rules(&format!(
            "def moves(n):\n assert n >= {least}\n return [n - t for t in (1, 3, 4) if n - t >= {least}]"
        ));
        for to in [None, Some(400)] {
            let table = try_table(&game, &request(to)).unwrap();
            assert_eq!((table.period, table.values().next()), (proved(least, 7), Some((least, 0))));
        }
    }
}

#[test]
fn no_proof_is_sought_once_none_can_come() {
    // A sweep cannot value a heap before the larger one that it leads to.
    let game = rules("def moves(n):\n if n == 3: yield 4\n if n > 4: yield n - 1");
    assert!(!table(&game, 200).is_provable);
    let endless = try_table(&game, &request(None)).unwrap();
    assert!(cause_of_stop(&endless).contains("add --to"));
    assert_eq!(values(&endless)[..7], [0, 0, 0, 1, 0, 1, 0]);
}

#[test]
fn a_limit_or_the_watcher_ends_a_table_and_its_values_are_kept() {
    let endless = rules("def moves(n):\n    while n == 3: pass\n    return range(n)");
    let short = Duration::from_millis(200);
    for (request, flag) in [
        (TableRequest { max_case_time: short, ..request(Some(9)) }, "--max-case-time"),
        (TableRequest { time_limit: Some(short), ..request(Some(9)) }, "--time-limit"),
    ] {
        let table = try_table(&endless, &request).unwrap();
        assert_eq!(values(&table), [0, 1, 2]);
        assert!(cause_of_stop(&table).contains(flag), "{flag}");
    }

    let small = TableRequest { table_memory: 1 << 20, ..request(Some(25_000_000)) };
    let table = try_table(&rules(FACTORIALS), &small).unwrap();
    assert_eq!(values(&table)[..8], [0, 1, 2, 0, 1, 2, 3, 0]);
    assert!(cause_of_stop(&table).contains("--table-memory"));

    let mut watch = |table: &ValueTable| if table.len() < 3 { Ok(()) } else { Err(Cancelled) };
    let table = endless.tabulate(&request(Some(9)), &mut watch).unwrap();
    assert_eq!(values(&table), [0, 1, 2]);
    assert!(matches!(table.stop, Some(SolveError::Interrupted(_))));
}
