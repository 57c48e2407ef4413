//! Whole games, from input to output.

use std::fs;

use perfectplay_search::Game;

use crate::{ample, examples, files, load, solve, source};

#[test]
fn the_examples_that_a_plain_search_can_play_give_their_known_answers() {
    for rules in files(&examples(), "py") {
        let mut player = load(&fs::read_to_string(&rules).unwrap());
        if player.machine.play().repeats || player.machine.play().partisan {
            continue;
        }
        player.most_depth = 2_000;
        for input in
            files(&examples().join("../../cases/rules").join(rules.file_stem().unwrap()), "in")
        {
            let cases = player.cases(&fs::read_to_string(&input).unwrap()).unwrap();
            let answers = cases.iter().map(|case| player.answer(case).unwrap() + "\n");
            let known = fs::read_to_string(input.with_extension("ans")).unwrap();
            assert_eq!(answers.collect::<String>(), known, "{}", input.display());
        }
    }
}

fn answers(text: &str, input: &str) -> Vec<String> {
    solve(&source(text), input, &ample()).unwrap()
}

#[test]
fn moves_may_be_yielded_or_returned() {
    for definition in [
        "def moves(heap):\n    yield from range(heap)\n    return 7",
        "def moves(heap):\n    return list(range(heap))",
        "def moves(heap):\n    return set(range(heap))",
        "def moves(heap):\n    return (left for left in range(heap))",
        "moves = lambda heap: range(heap)",
    ] {
        assert_eq!(answers(definition, "1 2 3\n1 2 4\n"), ["Second", "First"], "{definition}");
    }
}

#[test]
fn play_decides_who_wins() {
    let nim = "def moves(heap):\n    return range(heap)\n";
    assert_eq!(answers(nim, "1 1\n"), ["Second"]);
    assert_eq!(answers(&format!("PLAY = 'misere'\n{nim}"), "1 1\n"), ["First"]);
    let scoring = "\
from perfectplay import Score
PLAY = 'scoring'
def moves(*coins):
    yield Score(coins[0], coins[1:] or None)
";
    assert_eq!(answers(scoring, "5 1 3\n"), ["7"]);
}

#[test]
fn a_state_comes_back_from_its_key_unchanged() {
    let text = "\
from perfectplay import Sum, wins
STATE = (None, True, False, 0, -1, 2**62, (-2)**63, '', 'a', 'é😀', ((), (1,)), Sum(1, 'b'))
def moves(state):
    assert str(state) == str(STATE)
    return []
def cases():
    return [STATE, list(STATE)]
def answer(state):
    return wins(state), str(state) == str(STATE)
";
    assert_eq!(answers(text, ""), ["False True"; 2]);
}

#[test]
fn a_list_that_changes_between_questions_is_read_again() {
    let text = "\
from perfectplay import grundy, subtract
def moves(heap, *, takes, unused=0):
    yield from subtract(heap, takes[0])
def cases():
    yield 2
def answer(heap):
    takes = [[1] * 100] * 100
    before = grundy(heap, takes=takes)
    takes[0].append(2)
    return before, grundy(heap, takes=takes), list(moves(heap, takes=[[2]]))
";
    assert_eq!(answers(text, ""), ["0 2 [0]"]);
}

#[test]
fn of_two_imports_with_a_star_the_later_one_holds() {
    let rest = "def moves(n): return []\ndef cases(): yield 0\ndef answer(case): return pow(3, 2)";
    assert_eq!(answers(&format!("from math import *\nfrom operator import *\n{rest}"), "1"), ["9"]);
    assert_eq!(
        answers(&format!("from operator import *\nfrom math import *\n{rest}"), "1"),
        ["9.0"]
    );
    let between = format!("from math import *\nX = pow(3, 2)\nfrom operator import *\n{rest}");
    let fault = solve(&source(&between), "1", &ample()).unwrap_err();
    assert!(fault.message().contains("`pow` is used above its import"));
}
