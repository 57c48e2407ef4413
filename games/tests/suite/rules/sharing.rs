//! Large values that cases share, and limits that must not depend on the order of the work.

use std::sync::Arc;

use perfectplay_games::rules::CaseWorker;
use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{Limits, Method};
use perfectplay_rules::Data;
use perfectplay_search::Cancel;

use super::{read, reader, rules, try_answer, with_answer};

/// The bytes that reading `text` allocates.
fn allocated(rules: &Rules, text: &str) -> u64 {
    let read = || assert!(reader(rules, text.as_bytes()).all(|item| item.is_ok()));
    allocation_counter::measure(read).bytes_total
}

#[test]
fn a_list_that_changes_costs_nothing_of_a_large_one_beside_it() {
    for (len, case) in [
        (3, "g, tokens"),
        (3, "tokens, g"),
        (200, "g, tokens"),
        (200, "tokens, g"),
        (200, "tokens + [g]"),
    ] {
        let [few, many] = [1, 300].map(|count| {
            let cases = format!(
                "def moves(*n): return []
def cases():
    g, tokens = [[v, v + 1] for v in range(50_000)], [0] * {len}
    for i in range({count}):
        tokens[i % 3] = i
        yield {case}"
            );
            allocated(&rules(&cases), "")
        });
        assert!(many < 2 * few, "{case}: {few}, {many}");
    }
}

#[test]
fn every_case_has_the_lists_as_they_were_when_it_was_yielded() {
    let rules = rules(
        "def moves(n): return []
def total(value, depth):
    return sum((i + 1) * total(item, depth - 1) for i, item in enumerate(value)) if depth else value
def cases():
    x, rows = 1, [[0] * (150 if i % 3 else 2) for i in range(12)]
    grids = [[rows[(i * j) % 12] for j in range(60 * i + 1)] for i in range(4)]
    for i in range(600):
        x = x * 48271 % 2147483647
        row, grid = rows[x % 12], grids[x // 12 % 4]
        if i % 5 == 0: row[x % len(row)] = i % 7
        if i % 23 == 0: grid[x % len(grid)] = rows[i % 12]
        if i % 31 == 0: grids[x % 4] = grid[:]
        garbage = [i] * 5000
        shown = [grids[x // 48 % 4]] if i % 2 else grids
        yield shown, total(shown, 3)
def answer(grids, expected): return total(grids, 3) == expected",
    );
    let solver = Solver::default();
    for case in read(&rules, b"") {
        assert_eq!(crate::solve(&solver, case.unwrap(), Method::Direct), "True");
    }
}

#[test]
fn rows_that_start_like_comments_are_read_in_linear_time() {
    let rules = rules(
        "def moves(*n): return []
def cases():
    rows = []
    while not at_end(): rows.append(read_word('.#', 1, 50))
    yield rows",
    );
    let [plain, marked] =
        ["........\n", "#.......\n"].map(|row| allocated(&rules, &row.repeat(3_000)));
    assert!(marked < 4 * plain, "{plain}, {marked}");
}

#[test]
fn equal_values_are_equal_data_however_they_were_built() {
    let row = || Data::tuple(0..100);
    let Data::Tuple(items) =
        Data::tuple([row(), "é".repeat(99).as_str().into(), Data::sum([row()])])
    else {
        panic!()
    };
    assert_eq!((&items[0], &items[2]), (&row(), &Data::sum([row()])));
    assert_eq!(Data::sum([Data::sum(0..100), Data::sum(100..102)]), Data::sum(0..102));
    let rules = rules(
        "def moves(*n): return []\ndef cases(): yield list(range(100)), 'é' * 99, Sum( tuple(range(100)))",
    );
    assert_eq!(read(&rules, b""), [Ok(rules.case(Data::Tuple(items)).into())]);
}

#[test]
fn any_number_of_large_values_may_be_in_one_case_and_in_turn_its_parameters() {
    let moves = "def moves(n, *, row): return [n - take for take in row[:2] if take <= n]";
    let rules = with_answer(moves, "[grundy(9, row=row) + row[-1] for row in case + case]");
    let row = |index: i64| Data::tuple([1, 2 + index % 2].into_iter().chain([index; 200]));
    let expected = Vec::from_iter((0..100).map(|index| (index + index % 2).to_string())).join(" ");
    let found = try_answer(&Solver::default(), &rules, Data::tuple((0..100).map(row)));
    assert_eq!(found.unwrap(), format!("{expected} {expected}"));
}

#[test]
fn the_order_of_two_questions_does_not_decide_whether_they_fit() {
    let fourth_powers =
        "def moves(n):\n    k = 1\n    while k**4 <= n:\n        yield n - k**4\n        k += 1";
    let chains = "def moves(game, n, pad): return [(game, n - 1, pad)] if n else []";
    for (moves, answer, memory) in [
        (fourth_powers, "[wins(1_500_000 + n) for n in case]", 32 << 20),
        (chains, "[wins((n // 1000, 20_001, 'x' * 20)) for n in case]", 5_500 << 10),
    ] {
        let rules = with_answer(moves, answer);
        let ask = |case: &[i64]| {
            try_answer(
                &Solver::new(Limits::default(), memory, 1),
                &rules,
                Data::tuple(case.to_vec()),
            )
            .unwrap()
        };
        let [first, second] = [0, 1_000].map(|alone| ask(&[alone]));
        assert_eq!(ask(&[0, 1_000]), format!("{first} {second}"));
        assert_eq!(ask(&[1_000, 0]), format!("{second} {first}"));
    }
}

#[test]
fn a_shared_value_is_held_once_inside_values_that_are_new_in_each_case() {
    let (rules, graph) =
        (with_answer("def moves(n): return []", "len(case[0][0][0])"), Data::tuple(0..300_000));
    let around = |inner: Data, index: i64| {
        Data::tuple([inner].into_iter().chain(vec![Data::Int(index); 200]))
    };
    let solver = Solver::default();
    for index in 0..50 {
        let case = Data::tuple([around(around(graph.clone(), index), index), index.into()]);
        assert_eq!(try_answer(&solver, &rules, case).unwrap(), "300000");
    }
    // One copy takes 4.8 MB.
    assert!(solver.budget().ever_granted() < 12_000_000, "{}", solver.budget().ever_granted());
}

#[test]
fn a_shared_value_is_held_once_inside_any_number_of_others() {
    let (rules, graph) =
        (with_answer("def moves(n): return []", "len(case[0][0][0])"), Data::tuple(0..300_000));
    let padded =
        |items: Vec<Data>, len: usize| Data::tuple([items, vec![Data::Int(0); len]].concat());
    for (count, len) in [(2, 2_100), (8, 200), (9, 200), (8, 1_000)] {
        let wrappers =
            Vec::from_iter((0..count).map(|index| padded(vec![graph.clone()], len + index)));
        for padding in [0, 200] {
            let case = Data::tuple([padded(wrappers.clone(), padding), 1.into()]);
            let solver = Solver::new(Limits::default(), 9 << 20, 1);
            assert_eq!(try_answer(&solver, &rules, case).unwrap(), "300000");
        }
    }
}

#[test]
fn what_an_earlier_case_has_left_decides_no_refusal() {
    let rules = with_answer("def moves(n): return []", "len([0] * case)");
    let worker =
        || Solver::new(Limits::default(), 1 << 20, 1).case_worker(Arc::new(Cancel::default()));
    let fits =
        |worker: &mut CaseWorker, len: i64| worker.answer(&rules.case(len), Method::Direct).is_ok();
    let longest =
        (1..1_000).map(|len| len * 500).take_while(|&len| fits(&mut worker(), len)).last().unwrap();
    let mut used = worker();
    assert!(fits(&mut used, 1_000) && fits(&mut used, longest) && !fits(&mut used, 4 * longest));
}

#[test]
fn the_largest_value_is_shared_however_many_others_the_case_has() {
    let rules = with_answer("def moves(n): return []", "max(len(part) for part in case)");
    for place in [0, 70] {
        let mut parts = Vec::from_iter((0..70).map(|start| Data::tuple(start..start + 200)));
        parts.insert(place, Data::tuple(0..300_000));
        let solver = Solver::new(Limits::default(), 9 << 20, 1);
        assert_eq!(try_answer(&solver, &rules, Data::tuple(parts)).unwrap(), "300000");
    }
}
