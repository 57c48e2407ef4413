//! What a search, a parser and a generator of tests rely on.

use std::sync::Arc;

use perfectplay_rules::{Answering, Data, Machine, Reading, Request, unpack};
use perfectplay_search::{Ask, Game, Move, NextMove, Parts, Side};

use crate::load;

const NIM: &str = "from perfectplay import *\ndef moves(heap):\n    yield from range(heap)\n";

fn wanted(machine: &mut Machine) -> Request {
    match machine.read_on(&mut load(NIM)).unwrap() {
        Reading::Wants(request) => request,
        other => panic!("expected a request, found {other:?}"),
    }
}

fn case(machine: &mut Machine) -> String {
    match machine.read_on(&mut load(NIM)).unwrap() {
        Reading::Case(case) => case.to_string(),
        other => panic!("expected a case, found {other:?}"),
    }
}

/// The position that the first question of this case is about.
fn asked(machine: &mut Machine, case: &Data) -> (Ask, Parts) {
    let mut position = Parts::default();
    match machine.answer(case, &mut position).unwrap() {
        Answering::Asks(question) => (question.asked.ask(), position),
        Answering::Done(output) => panic!("expected a question, found {output:?}"),
    }
}

fn next_state(machine: &mut Machine) -> Option<Data> {
    let mut found = Move::default();
    match machine.next_move(&mut found).unwrap() {
        NextMove::Found => Some(unpack(found.parts.get(0))),
        NextMove::NoMore => None,
        NextMove::Paused => panic!("no pause is due"),
    }
}

#[test]
fn cases_says_what_it_wants() {
    let cases = "\
def cases():
    yield at_end(), read(1, 9), readln(-4, 4, 2), read_list(2, 0, 5, distinct=True) + [0], \\
        read_word('b#ab', 1, 3)
def answer(*case):
    return 0
";
    let machine = &mut load(&format!("{NIM}{cases}")).machine;
    machine.start_cases().unwrap();
    for (request, data) in [
        (Request::AtEnd, false.into()),
        (Request::Integer { low: 1, high: 9, step: 1, ends_line: false }, 7.into()),
        (Request::Integer { low: -4, high: 4, step: 2, ends_line: true }, 2.into()),
        (
            Request::List {
                count: 2,
                low: 0,
                high: 5,
                distinct: true,
                ascending: false,
                ends_line: true,
            },
            Data::tuple([1, 3]),
        ),
        (
            Request::Word {
                alphabet: vec!['#', 'a', 'b'],
                shortest: 1,
                longest: 3,
                ends_line: true,
            },
            "a#".into(),
        ),
    ] {
        assert_eq!(wanted(machine), request);
        machine.supply(&request, &data).unwrap();
    }
    assert_eq!(case(machine), "(False, 7, 2, (1, 3, 0), 'a#')");
    assert!(matches!(machine.read_on(&mut load(NIM)), Ok(Reading::Done)));
}

#[test]
fn a_clone_goes_on_from_the_same_point() {
    let cases = "def cases():\n    xs = [1]\n    xs.append(read(0, 9))\n    yield xs";
    let mut first = load(&format!("{NIM}{cases}")).machine;
    first.start_cases().unwrap();
    let request = wanted(&mut first);
    first.collect();
    assert!(first.bytes() > 0);
    let mut second = first.clone();
    first.supply(&request, &2.into()).unwrap();
    second.supply(&request, &3.into()).unwrap();
    assert_eq!([case(&mut first), case(&mut second)], ["(1, 2)", "(1, 3)"]);
}

#[test]
fn calls_of_moves_form_a_stack() {
    let machine = &mut load(NIM).machine;
    let (ask, heaps) = asked(machine, &Data::sum([1_000_000_000, 5, 7, 1]));
    assert_eq!(ask, Ask::Outcome);
    for heap in heaps.iter() {
        machine.start_moves(heap, Side::Left).unwrap();
        assert_eq!(next_state(machine), Some(0.into()));
    }
    assert_eq!(next_state(machine), None);
    machine.stop_calls(1..2);
    assert_eq!(next_state(machine), Some(1.into()));
    machine.stop_calls(1..2);
    for heap in 1..100 {
        assert_eq!(next_state(machine), Some(heap.into()));
    }
}

#[test]
fn a_fault_costs_one_case() {
    let rest = "\
def cases():
    yield 0
def answer(heap):
    return sum(grundy(6 // n) for n in [heap])
";
    let mut player = load(&format!("{NIM}{rest}"));
    assert_eq!(player.answer(&0.into()).unwrap_err().message(), "division by zero");
    assert_eq!(player.answer(&2.into()).unwrap(), "3");
}

#[test]
fn a_large_value_is_converted_once() {
    let text = "\
from perfectplay import wins
def moves(index, *, row):
    return []
def cases():
    row = list(range(100_000))
    for index in range(1000):
        yield row, index
def answer(row, index):
    return wins(index, row=row), row[index]
";
    let mut player = load(text);
    let cases = player.cases("").unwrap();
    assert_eq!(player.answer(&cases[0]).unwrap(), "False 0");
    let parameters = player.machine.parameters().clone();
    for (index, case) in cases.iter().enumerate() {
        assert_eq!(player.answer(case).unwrap(), format!("False {index}"));
        assert!(Arc::ptr_eq(player.machine.parameters(), &parameters));
    }
    assert!(player.budget.pauses() < 100, "{}", player.budget.pauses());
}

#[test]
fn subtasks_say_which_cases_fit() {
    let subtasks = "SUBTASKS = [('small', 30, lambda heap: heap < 5), ('all', 70, None)]";
    let machine = &mut load(&format!("{NIM}{subtasks}")).machine;
    let listed = machine.module().subtasks().iter().map(|one| (one.name.as_str(), one.points));
    assert_eq!(Vec::from_iter(listed), [("small", 30), ("all", 70)]);
    for (subtask, heap, fits) in [(0, 4, true), (0, 5, false), (1, 5, true)] {
        assert_eq!(machine.fits(subtask, &heap.into()), Ok(fits));
    }
}

#[test]
fn a_sum_has_one_key_that_can_be_split_again() {
    let machine = &mut load(NIM).machine;
    let states = [Data::tuple([1, -2]), "ab".into(), Data::None];
    for count in 0..=states.len() {
        let (_, parts) = asked(machine, &Data::sum(states[..count].to_vec()));
        assert_eq!(Vec::from_iter(parts.iter().map(unpack)), states[..count]);
        let (mut joined, mut split) = (Parts::default(), Parts::default());
        joined.push_joined(&Vec::from_iter(parts.iter()));
        split.push_split(joined.get(0));
        assert_eq!(split, parts);
    }
}
