//! Repeats, turns, endings, chance and two kinds of player, from a rules file to its answer.
//! The search crate holds each solver to a plain one.

use perfectplay_games::Solver;
use perfectplay_problem::{Limits, Method, RefusalCode};
use perfectplay_search::Cancel;

use super::{answer, rules, try_answer, with_answer};

const REPEATS: &str = "Play(repeats=True)";
const NORMAL: &str = "'normal'";
const COIN: &str = "[Chance([(1, WIN), (1, LOSS)])]";

/// What `asked` gives in a game whose state `n` has these moves.
fn ask(play: &str, moves: &str, asked: &str) -> Result<String, String> {
    let player = if play.contains("partisan") { ", *, player" } else { "" };
    let text = format!(
        "from fractions import Fraction\nPLAY = {play}\ndef moves(n{player}): return {moves}"
    );
    try_answer(&Solver::default(), &with_answer(&text, asked), 0).map_err(|refusal| {
        assert_eq!(refusal.code(), RefusalCode::Rules, "{refusal}");
        refusal.to_string()
    })
}

#[test]
fn each_kind_of_move_has_its_meaning() {
    let scoring = "Play('scoring', repeats=True)";
    for (play, moves, asked, expected) in [
        (NORMAL, "[LOSS, DRAW, WIN][:n]", "[outcome(n) for n in range(4)]", "-1 -1 0 1"),
        (NORMAL, "[LOSS, DRAW, WIN][:n]", "[distance(n) for n in range(4)]", "0 1 None 1"),
        (NORMAL, "[Again(n - 1)] if n else []", "wins(1), distance(5)", "False 5"),
        ("'misere'", "[Again(n - 1)] if n else []", "wins(1), distance(5)", "True 5"),
        (NORMAL, "[Cost(7, 0), Cost(0, 0)][:n]", "distance(1), distance(2)", "7 0"),
        (NORMAL, "[Cost(7, LOSS), Cost(9, LOSS)]", "distance(1)", "9"),
        (REPEATS, "[n, n - 1] if n else []", "[outcome(n) for n in range(3)]", "-1 1 0"),
        // Who takes the first part loses the second, so neither does.
        (REPEATS, "[n, 0] if n else []", "outcome(1), outcome(Sum(1, 1))", "1 0"),
        (
            REPEATS,
            "[Chance([(1, WIN), (5, n)])]",
            "probability(0), modulo(probability(0), 7)",
            "6/11 5",
        ),
        ("'scoring'", "[Score(n, Again(n - 1))] if n else []", "score(4)", "10"),
        ("'scoring'", "[Chance([(1, Score(1)), (2, Score(n))])]", "score(2), score(4)", "5/3 3"),
        (scoring, "[Chance([(1, Score(1)), (5, Score(1, Again(n)))])]", "score(0)", "6"),
    ] {
        assert_eq!(ask(play, moves, asked).as_deref(), Ok(expected), "{moves}");
    }
}

#[test]
fn conways_values_compute_and_compare_in_their_partial_order() {
    // The states are 0, 1, 1/2, *, up and {1|-1}, and -1 is the last.
    let moves = "[([], []), ([0], []), ([0], [1]), ([0], [0]), ([0], [3]), ([1], [6]), ([], [0])][n][player]";
    for (asked, expected) in [
        ("[value(n) for n in range(7)]", "0 1 1/2 * {0|*} {1|-1} -1"),
        (
            "value(Sum(2, 3)), value(2) + 1, 1 - value(2), -value(4), sum(map(value, [3, 3]))",
            "1/2* 3/2 1/2 {*|0} 0",
        ),
        (
            "value(3) > 0, value(3) < 0, value(3) == 0, value(3) < value(2)",
            "False False False True",
        ),
        ("0 < value(4) < Fraction(1, 1024), value(2) == Fraction(1, 2)", "True True"),
        ("len({value(Sum(2, 2)), value(1), 1}), bool(value(0)), bool(value(3))", "1 False True"),
        (
            "[wins(Sum(5, 2), player=player) for player in (0, 1)], wins(4, player=1)",
            "[True, True] False",
        ),
        ("int(value(6)), float(value(2)), Fraction(str(value(2))) * 3", "-1 0.5 3/2"),
        ("value(Sum(*[2, 3, 5] * 400))", "200"),
    ] {
        assert_eq!(ask("Play(partisan=True)", moves, asked).as_deref(), Ok(expected), "{asked}");
    }
}

#[test]
fn each_refusal_says_why_and_what_to_write() {
    let (in_sum, scoring) =
        ("has a move with `Again`, `Chance` or an ending", "Play('scoring', repeats=True)");
    for (play, moves, asked, why, what) in [
        (NORMAL, "[DRAW]", "wins(1)", "is a draw", "use `outcome`"),
        (REPEATS, "[n]", "wins(1)", "is a draw", "use `outcome`"),
        (NORMAL, "[n]", "wins(1)", "can repeat", "Play(repeats=True)"),
        (NORMAL, "[Again(n)]", "distance(1)", "can repeat", "Play(repeats=True)"),
        (
            NORMAL,
            "[Chance([(1, WIN), (1, n)])]",
            "probability(1)",
            "can repeat",
            "Play(repeats=True)",
        ),
        (REPEATS, "[]", "grundy(1)", "needs play to end", "use `outcome`"),
        (REPEATS, "[]", "value(1)", "needs play to end", "use `outcome`"),
        ("Play(partisan=True)", "[]", "grundy(1)", "moves differ", "use `value`"),
        ("'misere'", "[]", "value(1)", "in misere play", "use `wins`"),
        (NORMAL, "[WIN]", "grundy(1)", in_sum, "one state"),
        (NORMAL, "[WIN]", "wins(Sum(1, 2))", in_sum, "one state"),
        (REPEATS, "[DRAW]", "outcome(Sum(1, 2))", in_sum, "one state"),
        (NORMAL, "[Again(0)] * n", "distance(Sum(1, 2))", in_sum, "one state"),
        (
            NORMAL,
            "[Chance([(1, 0), (1, n - 1)])] * n",
            "probability(Sum(1, 2))",
            in_sum,
            "one state",
        ),
        (NORMAL, "[Sum(Again(0), 0)]", "wins(1)", "cannot be part of a state", "yield it alone"),
        (
            NORMAL,
            "[Chance([(1, WIN), (1, DRAW)])]",
            "probability(1)",
            "can end in a draw",
            "use scoring play",
        ),
        (NORMAL, COIN, "wins(1)", "has chance", "`probability`"),
        (NORMAL, COIN, "outcome(1)", "has chance", "`probability`"),
        (REPEATS, COIN, "distance(1)", "has chance", "`probability`"),
        (REPEATS, "[n, Chance([(1, WIN), (1, n)])]", "probability(1)", "for ever", "only stall"),
        (scoring, "[Score(1, n), Score(0)]", "score(1)", "for ever", "only stall"),
        ("'scoring'", "[WIN]", "score(1)", "the points decide", "`Score(points)`"),
        (
            NORMAL,
            "[Chance([])]",
            "probability(1)",
            "a positive weight",
            "only if it has an outcome",
        ),
        (
            NORMAL,
            "[Chance([(0.5, WIN)])]",
            "probability(1)",
            "must be an integer",
            "the weights 1 and 2",
        ),
        (NORMAL, "[]", "wins(1, player=1)", "no keyword `player`", "Play(partisan=True)"),
        (NORMAL, "[0] * n", "int(value(1))", "the value *", "is no number"),
        (NORMAL, "[]", "modulo(1 / 3, 7)", "not exact", "`Fraction(a, b)`"),
    ] {
        let message = ask(play, moves, asked).unwrap_err();
        assert!(message.contains(why) && message.contains(what), "{moves}, {asked}: {message}");
    }
}

#[test]
fn a_sum_whose_parts_each_keep_a_turn_is_refused_unless_play_is_spelt_out() {
    let turns = "def moves(n, turn):\n    if n > turn: yield n - 1 - turn, 1 - turn";
    let letters = "def moves(who, n):\n    if n: yield 'AB'[who == 'A'], n - 1";
    let splits = "def moves(n, turn):\n    for a in range(n): yield Sum((a, not turn), (n - a - 1, not turn))";
    for (moves, asked) in [
        (turns, "wins(Sum((1, 0), (1, 0)))"),
        (turns, "grundy(Sum((9, 0), (4, 0)))"),
        (turns, "wins(Sum((9, 0), (9, 0)))"),
        (
            "def moves(s): return [(s[0] - 1, 1 - s[1])] if s and s[0] else []",
            "wins(Sum(0, (5, 0), (4, 0)))",
        ),
        (turns, "wins(Sum((900, 0), (900, 0)))"),
        (
            "def moves(n, who): return [(n - 1, {10: 20, 20: 10}.get(who, who))][:n]",
            "wins(Sum((5, 10), (5, 10)))",
        ),
        (letters, "wins(Sum(('A', 3), ('A', 2)))"),
        (splits, "wins((5, False))"),
    ] {
        let refusal = try_answer(&Solver::default(), &with_answer(moves, asked), 0).unwrap_err();
        assert!(refusal.message().contains("as a turn does"), "{refusal}");
        answer(&with_answer(&format!("PLAY = Play()\n{moves}"), asked), 0);
    }
    assert_eq!(answer(&with_answer(turns, "wins((3, 0))"), 0), "False");
}

#[test]
fn a_field_that_only_looks_like_a_turn_in_small_states_is_no_turn() {
    let wythoff = "def moves(a, b):\n    for k in range(1, max(a, b) + 1):\n        \
        yield from [p for p in [(a - k, b), (a, b - k), (a - k, b - k)] if min(p) >= 0]";
    let both = "def moves(a, b):\n    if a and b: yield a - 1, b - 1";
    let swaps = "def moves(a, b):\n    if a: yield b, a - 1";
    for moves in [wythoff, both, swaps] {
        let asked = "[wins(Sum((a, b), (1, 1))) for a in range(3) for b in range(3)]";
        let spelt_out = answer(&with_answer(&format!("PLAY = Play()\n{moves}"), asked), 0);
        assert_eq!(answer(&with_answer(moves, asked), 0), spelt_out);
    }
}

#[test]
fn a_set_or_a_dict_is_one_state_in_whatever_order_it_was_filled() {
    for (start, again) in
        [("{1, 2, 64}", "frozenset([64, 2, 1])"), ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}")]
    {
        let message = ask(NORMAL, &format!("[{again}]"), &format!("wins({start})")).unwrap_err();
        let cycle = message.split_once("can repeat a position: ").expect(&message).1;
        assert_eq!(cycle.matches(" -> ").count(), 1, "{message}");
        let asked = format!("distance(({start}, 1))");
        let moves = format!("[({again}, n[1] + 1)] if n[1] < 4 and n[0] == {start} else []");
        assert_eq!(ask(NORMAL, &moves, &asked).as_deref(), Ok("3"));
    }
}

#[test]
fn a_cached_function_gives_each_case_its_own_answer_in_any_order() {
    let text = "from functools import cache\n\
        @cache\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\n\
        @cache\ndef lost(n): return not wins(n)\n\
        def moves(n): return [n - fib(k) for k in range(2, 90) if fib(k) <= n]\n\
        def cases(): yield 0\n\
        def answer(n): return fib(3 * n), lost(n)";
    let (rules, solver) = (rules(text), Solver::default());
    for n in [40, 4, 10, 40, 14, 3] {
        let shared =
            solver.solve(rules.case(n).into(), Method::Direct, &Cancel::default()).unwrap();
        assert_eq!(shared.to_string(), answer(&rules, n));
    }
    assert_eq!(answer(&rules, 40), "5358359254990966640871840 True");
}

#[test]
fn a_cycle_of_a_partisan_game_is_shown_with_its_passes() {
    let message =
        ask("Play(partisan=True)", "[n if player else (n + 1) % 2]", "wins(0)").unwrap_err();
    assert_eq!(message.matches(" -> ").count(), 4, "{message}");
}

#[test]
fn fractions_count_towards_the_memory_as_often_as_they_are_held() {
    let solver = Solver::new(Limits::default(), 32 << 20, 1);
    // Each of these moves is brought to the huge denominator.
    let scaled = "from fractions import Fraction\nPLAY = Play('scoring', repeats=True)\n\
        def moves(n):\n    yield Chance([(1, Score(0, n)), (1, Score(Fraction(1, 2**200000)))])\n    \
        yield from map(Score, range(-n, 0))";
    let refusal = try_answer(&solver, &with_answer(scaled, "score(8000) > 0"), 0).unwrap_err();
    assert!(refusal.message().contains("memory"), "{refusal}");
    let shared = "from fractions import Fraction\nPLAY = 'scoring'\n\
        def moves(n): yield Chance([(1, Score(0, 0))] * n) if n else Score(Fraction(1, 3**4000))";
    assert_eq!(
        try_answer(&solver, &with_answer(shared, "score(12000) * 3**4000"), 0).unwrap(),
        "-1"
    );
}

#[test]
fn cached_results_outlast_their_worker_and_give_way_to_other_work() {
    let text = "from functools import cache\n@cache\ndef f(n): return n and f(n - 1) + 1";
    let solver = Solver::new(Limits::default(), 256 << 20, 1);
    let deep = with_answer(&format!("{text}\ndef moves(n): return []"), "f(case)");
    // Each of these has a worker of its own, and the last would be nested too deeply by itself.
    for n in [90_000, 180_000, 270_000] {
        assert_eq!(try_answer(&solver, &deep, n), Ok(n.to_string()));
    }
    let large = with_answer("def moves(n): return []", "len([0] * 12_000_000)");
    assert_eq!(try_answer(&solver, &large, 0).unwrap(), "12000000");
    assert!(try_answer(&solver, &deep, 270_000).is_err(), "the results have been evicted");
}

#[test]
fn moves_cannot_ask_for_a_value_through_a_cache_that_answer_has_filled() {
    let text = "from functools import cache\n@cache\ndef lost(n): return not wins(n)\n\
        def moves(n): return [0] if n and lost(0) else []";
    let refusal =
        try_answer(&Solver::default(), &with_answer(text, "lost(0), wins(1)"), 0).unwrap_err();
    assert!(refusal.message().contains("may ask"), "{refusal}");
}
