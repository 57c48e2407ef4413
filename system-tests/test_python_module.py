"""The Python module by itself. Each solver is held to a plain method on seeded random games."""

import doctest
import importlib
import itertools
import os
import pkgutil
import random
import subprocess
import sys
from fractions import Fraction
from functools import cache
from textwrap import dedent

import perfectplay
import pytest
from perfectplay import DRAW, LOSS, WIN, Again, Approx, Chance, Cost, Play, Score, Sum, modulo
from support import REPOSITORY

# Set MODULE_PYTHON to run the rules files under another version of Python.
PYTHON = os.environ.get("MODULE_PYTHON", sys.executable)
IMPORTS = (
    "from perfectplay import *\nfrom fractions import Fraction\nfrom functools import cache\n"
    "from collections import Counter, defaultdict\n"
)
NIM = "def moves(heap): yield from range(heap)\n"


def launch(*words, text="", **environment):
    return subprocess.run(
        [PYTHON, "-m", "perfectplay", *words],
        input=text,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        env={**os.environ, "PYTHONPATH": str(REPOSITORY / "python"), **environment},
    )


@pytest.fixture
def attempt(tmp_path):
    """Runs rules on an input, or on some expressions, each of which is the answer of one case."""

    def attempt(rules, *expressions, text=""):
        source = IMPORTS + dedent(rules)
        if expressions:
            questions = "".join(f"    lambda: {one},\n" for one in expressions)
            source += f"\nQUESTIONS = [\n{questions}]\n"
            source += "def cases(): yield from range(len(QUESTIONS))\n"
            source += "def answer(index): return QUESTIONS[index]()\n"
        (tmp_path / "rules.py").write_text(source, encoding="utf-8")
        return launch(tmp_path / "rules.py", text=text)

    return attempt


@pytest.fixture
def answers(attempt):
    def answers(*arguments, **options):
        ran = attempt(*arguments, **options)
        assert (ran.returncode, ran.stderr) == (0, "")
        return ran.stdout.splitlines()

    return answers


def table_rules(play, games):
    """Rules in which `games[game][player][state]` lists the moves."""
    player = "player" if play.partisan else "player=0"
    return f"""
        PLAY = {play}
        GAMES = {games}
        def moves(state, *, game, {player}): return GAMES[game][player][state]
    """


def random_games(rng, play, size, random_move, count=60):
    """Each game lists the moves of each player from each state."""

    def table():
        return [
            [random_move(range(size if play.repeats else state)) for _ in range(rng.randint(0, 3))]
            if state or play.repeats
            else []
            for state in range(size)
        ]

    return [[table(), table()] if play.partisan else [table()] * 2 for _ in range(count)]


def arguments(play, game, player):
    return f"game={game}, player={player}" if play.partisan else f"game={game}"


def plays(*kinds):
    return [
        Play(kind, repeats=repeats, partisan=partisan)
        for kind, repeats, partisan in itertools.product(kinds, (False, True), (False, True))
    ]


# Results and distances


def plain_end(tables, kind, start, start_player):
    """Tries every budget in turn: who can force the end, with a win, at no more than that cost?"""
    turns = list(itertools.product(range(len(tables[0])), (0, 1)))

    def is_forced(winner, budget, forced, move, player):
        cost, move = (move.amount, move.move) if isinstance(move, Cost) else (1, move)
        if move in (WIN, DRAW, LOSS):
            return cost <= budget and move == (WIN if player == winner else LOSS)
        after = (move.position, player) if isinstance(move, Again) else (move, 1 - player)
        return (*after, budget - cost) in forced

    for winner in 0, 1:
        forced = set()
        for budget in range(3 * len(turns) + 1):
            count = -1
            while count < len(forced):
                count = len(forced)
                for state, player in turns:
                    moves = tables[player][state]
                    results = [is_forced(winner, budget, forced, move, player) for move in moves]
                    stuck_wins = (player == winner) == (kind == "misere")
                    if (any if player == winner else all)(results) if moves else stuck_wins:
                        forced.add((state, player, budget))
            if (start, start_player, budget) in forced:
                return f"{1 if winner == start_player else -1} {budget}"
    return "0 None"


@pytest.mark.parametrize("play", plays("normal", "misere"), ids=repr)
def test_outcomes_and_distances_are_those_of_a_plain_method(play, answers):
    rng = random.Random(repr(play))

    def random_move(states):
        state = rng.choice(states)
        move = rng.choice([state] * 9 + [Again(state)] * 4 + [WIN, DRAW, LOSS])
        return Cost(rng.randint(0, 3), move) if rng.random() < 0.4 else move

    games = random_games(rng, play, 6, random_move, count=30)
    asked = list(itertools.product(range(len(games)), range(6), range(1 + play.partisan)))
    rng.shuffle(asked)
    questions = [
        "(outcome({0}, {1}), distance({0}, {1}))".format(state, arguments(play, game, player))
        for game, state, player in asked
    ]
    expected = [plain_end(games[game], play.kind, state, player) for game, state, player in asked]
    assert answers(table_rules(play, games), *questions) == expected
    assert {line.split()[0] for line in expected} == {"1", "0", "-1"}


# Chance


def branches(move, player, odds=1.0):
    """(odds, points, the next state or None, the next player)"""
    if isinstance(move, Chance):
        total = sum(weight for weight, _ in move.pairs)
        for weight, inner in move.pairs:
            yield from branches(inner, player, odds * weight / total)
    elif isinstance(move, Score):
        yield odds, move.points, None, None
        yield from () if move.state is None else branches(move.state, player, odds)
    elif move in (WIN, LOSS):
        yield odds, move.result, None, None
    else:
        yield odds, 0, *((move.position, player) if isinstance(move, Again) else (move, 1 - player))


def plain_means(tables, kind):
    """Value iteration, in floats."""
    stuck = {"normal": -1, "misere": 1, "scoring": 0}[kind]
    moves = {
        (state, player): [list(branches(move, player)) for move in own]
        for player, table in enumerate(tables)
        for state, own in enumerate(table)
    }
    means = dict.fromkeys([*moves, (None, None)], 0)
    for _ in range(250):
        for turn, own in moves.items():
            worths = [
                sum(
                    odds * (points + (1 if player == turn[1] else -1) * means[state, player])
                    for odds, points, state, player in move
                )
                for move in own
            ]
            means[turn] = max(worths, default=stuck)
    return means


@pytest.mark.parametrize("play", plays("normal", "misere", "scoring"), ids=repr)
def test_means_are_those_of_value_iteration(play, answers):
    rng = random.Random(repr(play))
    is_scoring = play.kind == "scoring"

    def random_step(states):
        step = rng.choice([rng.choice(states), Again(rng.choice(states))])
        return Score(Fraction(rng.randint(-6, 6), 2), step) if is_scoring else step

    def random_move(states):
        steps = Chance([(1, random_step(states)), (rng.randint(0, 2), random_step(states))])
        end = Score(rng.randint(-3, 3)) if is_scoring else rng.choice([WIN, LOSS])
        return Chance([(1, end), (rng.randint(1, 4), steps)])

    games = random_games(rng, play, 7, random_move, count=20)
    asked = list(itertools.product(range(len(games)), range(7), range(1 + play.partisan)))
    rng.shuffle(asked)
    form = "score({}, {})" if is_scoring else "2 * probability({}, {}) - 1"
    questions = [form.format(state, arguments(play, game, player)) for game, state, player in asked]
    means = [plain_means(game, play.kind) for game in games]
    found = [float(Fraction(line)) for line in answers(table_rules(play, games), *questions)]
    assert found == pytest.approx([means[game][state, player] for game, state, player in asked])


def test_chance_with_repeats_is_exact(answers):
    piglet = """
        PLAY = Play(repeats=True)
        def moves(mine, yours, total):
            heads = WIN if mine + total == 1 else Again((mine, yours, total + 1))
            yield Chance([(1, (yours, mine, 0)), (1, heads)])
            if total:
                yield yours, mine + total, 0
    """
    assert answers(piglet, "probability((0, 0, 0))", "probability((0, 1, 0))") == ["4/7", "2/5"]


def test_a_score_is_a_fraction_only_if_it_can_be_no_integer(answers):
    halves = 'PLAY = "scoring"\ndef moves(n): yield Score(Fraction(n, 2))'
    assert answers(halves, "str([score(2), score(1)])") == ["[1, Fraction(1, 2)]"]
    certain = 'PLAY = "scoring"\ndef moves(n): yield Chance([(2, Score(n)), (0, n)])'
    assert answers(certain, "repr(score(2))") == ["Fraction(2, 1)"]


def test_a_chance_with_one_outcome_is_certain(answers):
    assert answers("def moves(n): yield Chance([(0, LOSS), (3, WIN)])", "wins(0)") == ["True"]


def test_a_bare_position_gains_nothing_if_the_file_uses_play(answers):
    rules = 'PLAY = Play("scoring")\ndef moves(n): yield n - 1 if n else Score(5)'
    assert answers(rules, text="1\n2\n") == ["-5", "5"]


# Sums and Conway's values


@pytest.mark.parametrize("play", plays("normal", "misere"), ids=repr)
def test_sums_are_won_as_a_search_of_the_whole_says(play, answers):
    rng = random.Random(repr(play))

    def random_move(states):
        return Sum(*rng.choices(states, k=rng.choice([0, 1, 1, 1, 1, 1, 2])))

    games = random_games(rng, Play(partisan=play.partisan), 5, random_move)

    @cache
    def wins(game, parts, player):
        options = [
            tuple(sorted(parts[:index] + move.parts + parts[index + 1 :]))
            for index, part in enumerate(parts)
            for move in games[game][player][part]
        ]
        if not options:
            return play.kind == "misere"
        return not all(wins(game, after, 1 - player) for after in options)

    asked = [
        (game, tuple(rng.choices(range(5), k=count)), rng.randint(0, play.partisan))
        for game in range(len(games))
        for count in range(4)
    ]
    questions = [f"wins({Sum(*parts)}, {arguments(play, g, who)})" for g, parts, who in asked]
    assert answers(table_rules(play, games), *questions) == [str(wins(*one)) for one in asked]


def test_values_compare_as_the_difference_game_is_won(answers):
    rng, play, size = random.Random(1), Play(partisan=True), 9
    games = random_games(rng, play, size, rng.choice, count=25)

    @cache
    def wins(game, a, b, player):
        """Plays a - b, in which the players swap their moves in b."""
        options = [(after, b) for after in games[game][player][a]]
        options += [(a, after) for after in games[game][1 - player][b]]
        return not all(wins(game, *after, 1 - player) for after in options)

    rules = dedent(table_rules(play, games)) + dedent("""
        def compare(game, a, b):
            a, b = value(a, game=game), value(b, game=game)
            assert a + b - a == b and -(-a) == a and a + 3 - b == 3 - (b - a)
            return a <= b, a - b >= 0, a == b, str(a) == str(b), len({a, b}) == 1
    """)
    asked = list(itertools.product(range(len(games)), range(size), range(size)))
    expected = []
    for one in asked:
        at_most, at_least = not wins(*one, 0), not wins(*one, 1)
        expected.append(f"{at_most} {at_least}" + f" {at_most and at_least}" * 3)
    assert answers(rules, *(f"compare{one}" for one in asked)) == expected


def test_values_print_in_conways_notation_and_large_numbers_are_cheap(answers):
    rules = """
        PLAY = Play(partisan=True)
        def moves(left, right, *, player): return right if player else left
        ZERO = ((), ())
        ONE, STAR = ((ZERO,), ()), ((ZERO,), (ZERO,))
        HALF, UP = ((ZERO,), (ONE,)), ((ZERO,), (STAR,))
    """
    known = {
        "value(((HALF,), (ONE,)))": "3/4",
        "value(((ZERO, STAR), (ZERO, STAR)))": "*2",
        "value(Sum(HALF, STAR))": "1/2*",
        "value(Sum(UP, STAR))": "{*,0|0}",
        "repr(value(((ONE,), (ZERO,))) - Fraction(1, 2))": "{1/2|-1/2}",
        "value(UP) + 10**6": "{1000000|1000000*}",
        "0 < value(UP) < Fraction(1, 2**200)": "True",
        "value(UP) + Fraction(1, 2**200) - value(UP) == Fraction(1, 2**200)": "True",
        "(value(STAR) <= 0, value(STAR) >= 0, value(HALF) == Fraction(1, 3))": "False False False",
        "{1: 'one'}[value(ONE)]": "one",
    }
    assert answers(rules, *known) == list(known.values())


# Deep play

COUNTDOWN = "def moves(n): yield from subtract(n, (1,))\n"
WALK = "def moves(n): yield Chance([(1, Again(n + 1)), (1, Again(n - 1))]) if 0 < n < 20000 else "


@pytest.mark.parametrize(
    ("rules", "question", "expected"),
    [
        (COUNTDOWN, "(wins(50000), grundy(50001), distance(50000))", "False 1 50000"),
        (f"PLAY = Play(repeats=True)\n{COUNTDOWN}", "distance(50000)", "50000"),
        (f"PLAY = Play(repeats=True)\n{WALK}WIN if n else LOSS", "probability(5000)", "1/4"),
        (
            "PLAY = Play(partisan=True)\n"
            "def moves(n, *, player): return [n - 1 if player else 0] if n else []",
            "(value(3000) < value(3002), -value(3000) < 0, len(str(value(3000) + 1)))",
            "True True 11998",
        ),
    ],
)
def test_the_depth_of_play_needs_no_stack(rules, question, expected, answers):
    assert answers(f"import sys\nsys.setrecursionlimit(100)\n{rules}", question) == [expected]


# Refusals

REPEATS, PARTISAN, SCORING = (
    f"PLAY = {play}\n" for play in ("Play(repeats=True)", "Play(partisan=True)", '"scoring"')
)
SIDED = PARTISAN + "def moves(heap, *, player): yield from range(heap)"
COIN = "def moves(n): yield Chance([(1, WIN), (1, LOSS)])"


@pytest.mark.parametrize(
    ("rules", "question", "message"),
    [
        ("def moves(n): yield DRAW", "wins(0)", "0 is a draw"),
        ("def moves(n): yield 1 - n", "wins(0)", "0 -> 1 -> 0; help: every move must bring"),
        ("def moves(n): yield n", "distance(0)", "Play('normal', repeats=True, partisan=False)"),
        ("def moves(n): yield n", "probability(0)", "can repeat a position"),
        (REPEATS + NIM, "grundy(0)", "`grundy` has no meaning with `repeats=True`"),
        (REPEATS + NIM, "value(0)", "`value` has no meaning with `repeats=True`"),
        (SIDED, "grundy(0)", "`grundy` has no meaning with `partisan=True`"),
        (SIDED, "wins(0, player=2)", "`player` must be 0 or 1"),
        (PARTISAN + NIM, "0", "the keyword-only argument `player`"),
        (NIM, "wins(0, player=0)", "`moves` has no parameter `player`"),
        ('PLAY = "misere"\n' + NIM, "value(0)", "`value` has no meaning in misere play"),
        (NIM, "score(0)", "`score` has no meaning in normal play"),
        (SCORING + NIM, "outcome(0)", "`outcome` has no meaning in scoring play"),
        (SCORING + NIM, "score(1)", "a move is a `Score`, found 0"),
        (SCORING + "def moves(n): yield WIN", "score(1)", "`WIN` has no meaning in scoring"),
        (SCORING + "def moves(n): yield Again(Sum())", "score(1)", "have no sums"),
        ("def moves(n): yield Score(1)", "wins(1)", "no meaning outside scoring play"),
        ("def moves(n): yield WIN", "wins(Sum(1, 2))", "WIN cannot be a move in a `Sum`"),
        ("def moves(n): yield Again(0)", "distance(Sum(1, 2))", "cannot be a move in a `Sum`"),
        (COIN, "probability(Sum(1, 2))", "cannot be a move in a `Sum`"),
        (COIN, "wins(0)", "help: use `probability`"),
        (REPEATS + COIN, "distance(0)", "help: use `probability`"),
        ("def moves(n): yield DRAW", "probability(0)", "no meaning with `DRAW`"),
        (REPEATS + "def moves(n): return [WIN, n]", "probability(0)", "for ever from 0"),
        (NIM, "int(value(1))", "the value * is no number"),
        (NIM, "value(1) < Fraction(1, 3)", "a power of two"),
        ("def moves(n): yield 1 // n", "wins(0)", "by zero (in the moves of 0)"),
        ("GAME = Play(repeats=True)\n" + NIM, "0", "rename it to `PLAY`"),
    ],
)
def test_a_question_without_meaning_is_refused(rules, question, message, attempt):
    ran = attempt(rules, question)
    assert ran.returncode == 2 and message in ran.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "expression",
    [
        *("Sum(Again(1))", "Sum(WIN)", "Sum((1, DRAW))", "Again(WIN)", "Score(0.5)"),
        *("Score(1, WIN)", "Chance([])", "Chance([(0, 1)])", "Chance([(-1, 1), (2, 1)])"),
        *("Chance([(0.5, 1)])", "Chance([1])", "Chance([(1, Cost(1, 1))])", "Cost(-1, 1)"),
        *("Cost(1, Cost(1, 1))", "Score(1, Cost(1, 1))", "Play('odd')", "Play(repeats='yes')"),
        *("Approx(1, 0)", "Approx(1, 101)", "Approx('1', 1)", "Approx(float('inf'), 1)"),
        *("modulo(Fraction(1, 7), 7)", "modulo(0.5, 7)"),
    ],
)
def test_a_malformed_object_is_refused(expression):
    with pytest.raises((TypeError, ValueError)):
        eval(expression, {**vars(perfectplay), "Fraction": Fraction})


TURN_IN_STATE = """
def moves(heap, player):
    for take in [(1, 4), (2, 3)][player]:
        if take <= heap:
            yield heap - take, 1 - player
"""


def test_a_turn_in_a_sum_is_refused_unless_the_file_uses_play(attempt, answers):
    ran = attempt(TURN_IN_STATE, text="1 0 1 0\n1 0\n19 1 7 1\n")
    assert ran.stdout.split() == ["error", "First", "error"]
    assert "field 2 of the state flips between 0 and 1" in ran.stderr
    assert answers(f"PLAY = Play()\n{TURN_IN_STATE}", text="1 0 1 0\n") == ["Second"]
    splits = (
        "def moves(n, turn): return [Sum((k, not turn), (n - k, not turn)) for k in range(1, n)]"
    )
    assert "flips between False and True" in attempt(splits, "wins((5, False))").stderr


@pytest.mark.parametrize(
    "body",
    [
        "return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]",
        "return [(a - k, b - j) for k in range(a + 1) for j in {0, k} if 0 < k and j <= b]",
        "assert a + b < 2; return [(0, 1)] * a",
        "\n    while a > 1: pass\n    return [(0, 1)] * a",
    ],
)
def test_a_small_heap_is_not_taken_for_a_turn(body, answers):
    assert answers(f"def moves(a, b): {body}", text="1 0 1 0\n") == ["Second"]


# Objects and outputs


def test_moves_print_and_compare_by_their_fields():
    chance = Chance(iter([[1, WIN], (2, 3)]))
    assert str([Again([1, 2]), chance, Cost(2, 5), Play(repeats=True)]) == (
        "[Again((1, 2)), Chance(((1, WIN), (2, 3))), Cost(2, 5), "
        "Play('normal', repeats=True, partisan=False)]"
    )
    assert len({chance, Chance(chance.pairs), Again([1]), Again((1,)), Cost(1, [1])}) == 3


def test_approx_rounds_half_to_even_and_has_no_negative_zero(answers):
    items = "Approx(Fraction(5, 2000), 3), Approx(0.375, 2), Approx(-1e-9, 3), Approx(-12, 1)"
    assert answers(NIM, f"[{items}]", "Approx(-0.25, 2)") == ["0.002 0.38 0.000 -12.0", "-0.25"]
    assert str(Approx(Fraction(1, 3), 100)) == "0." + "3" * 100
    assert modulo(Fraction(-1, 3), 7) == 2


def test_a_draw_is_printed_as_such(answers):
    rules = PARTISAN + "def moves(n, *, player): yield [LOSS, DRAW, WIN][n - player]"
    assert answers(rules, text="0\n1\n2\n") == ["Second", "Draw", "First"]


def test_the_examples_in_docstrings_hold():
    for module in pkgutil.iter_modules(perfectplay.__path__):
        assert not doctest.testmod(importlib.import_module(f"perfectplay.{module.name}")).failed


# Reading


@pytest.mark.parametrize(
    ("call", "text", "expected"),
    [
        ("read_tree(3)", "2 1 2 3", "((2, 1), (2, 3))"),
        ("read_tree(1)", "", "()"),
        ("read_tree(2, first=0, weights=(5, 9))", "0 1 7", "((0, 1, 7),)"),
        ("read_tree(4)", "1 2 2 3 3 1", "no cycle, found one through the edge 3 1"),
        ("read_tree(2, ascending=True)", "2 1", "the lesser vertex first, found 2 1"),
        ("read_graph(2, 1)", "1 3", "from 1 to 2, found 3"),
        ("read_graph(2, 1)", "1 1", "the loop 1 1"),
        ("read_graph(2, 2)", "1 2 2 1", "a repeat of 2 1"),
        ("read_graph(2, 2, directed=True)", "1 2 2 1", "((1, 2), (2, 1))"),
        ("read_graph(2, 2, directed=True, acyclic=True)", "1 2 2 1", "no cycle"),
        ("read_graph(3, 3, directed=True, acyclic=True)", "1 2 2 3 1 3", "(1, 3))"),
        ("read_graph(1, 1, directed=True, acyclic=True, simple=False)", "1 1", "no cycle"),
        ("read_graph(3, 2, simple=False, connected=True)", "1 2 1 2", "found 2 components"),
        ("read_grid(2, 2, '.#', once='S')", ".S\n#.", "('.S', '#.')"),
        ("read_grid(1, 2, '.', once='S')", "SS", "exactly one 'S', found 2"),
        ("read_choice('A', 'B', end=False), read_word('x', 0, 1)", "B x", "('B', 'x')"),
        ("read_choice('A', 'B')", "a", "one of 'A', 'B', found 'a'"),
        ("read_decimal(0.1, 1, 2)", "0.10", "Fraction(1, 10)"),
        ("read_decimal(0, 1, 2)", "0.125", "at most 2 decimals"),
        ("read_decimal(0, 1, 2)", "1.5", "from 0 to 1, found 1.5"),
        ("read_decimal(0, 1, 2)", "1/2", "a decimal number, found '1/2'"),
        ("readln(1, 5, without=[3])", "3", "does not hold, found 3"),
        ("read_list(2, 1, 5, without={3})", "1 3", "does not hold, found 3"),
        ("read_list(3, 1, 5, ascending=True)", "2 2 1", "found 1 after 2"),
    ],
)
def test_reading(call, text, expected, attempt):
    rules = f"{NIM}def cases(): yield {call}\ndef answer(case): return repr(case)"
    ran = attempt(rules, text=text)
    assert expected in ran.stdout + ran.stderr


# Frozen values


def test_a_dict_keeps_its_order_except_in_a_state(attempt):
    rules = """
        def moves(state, *, table):
            print(state, table)
            return []
        def cases(): yield Counter("bab"), defaultdict(list, {2: [{1.5}], 1: [2**70]})
        def answer(counts, table):
            wins(counts, table=table)
            print(len({counts, counts}), counts | {"c": 0})
            counts["c"] = 1
    """
    ran = attempt(rules)
    assert ran.stdout.splitlines() == [
        f"{{'a': 1, 'b': 2}} {{2: (frozenset({{1.5}}),), 1: ({2**70},)}}",
        "1 {'b': 2, 'a': 1, 'c': 0}",
        "error",
    ]
    assert "cannot be changed" in ran.stderr


@pytest.mark.parametrize("shape", ["{}", "(0, [{}])", "[{}] * 20", "{{{}}}", "{{{}: 0}}"])
def test_equal_numbers_of_different_types_are_different_keys(shape, answers):
    rules = """
        PLAY = "scoring"
        def moves(state, *, extra=0): yield Score(len(repr((state, extra))))
    """
    values = [shape.format(one) for one in ("1", "True", "1.0", "Fraction(1)")]
    for question in "score({})", "score(0, extra={})":
        assert len(set(answers(rules, *map(question.format, values)))) == 4


def test_a_large_parameter_is_frozen_once(answers):
    rules = """
        def moves(n, *, graph): return graph[n]
        def cases():
            graph = tuple((n - 1,) if n else () for n in range(100000))
            for n in range(50000):
                yield graph, n
        def answer(graph, n): return wins(n, graph=graph)
    """
    assert answers(rules) == ["False", "True"] * 25000


def test_a_parameter_that_has_changed_is_frozen_again(answers):
    rules = """
        PLAY = "scoring"
        def moves(n, *, rows): yield Score(len(repr(rows[0])))
        def lengths():
            rows = [[{0: 1}] for _ in range(20)]
            yield score(0, rows=rows)
            rows[0][0][0] = True
            yield score(0, rows=rows)
            rows[0].append(2)
            yield score(0, rows=rows)
    """
    assert answers(rules, "list(lengths())") == ["9 12 14"]


# Python itself


def test_a_cache_hides_no_signature(answers, attempt):
    rules = """
        @cache
        def moves(a, b): yield from ((k, b) for k in range(a))
        @cache
        def cases(): yield 2, 0
        @cache
        def answer(a, b): return wins((a, b)), grundy((a, b))
    """
    assert answers(rules) == ["True 2"]
    assert "nothing uses `anwser`" in attempt(rules.replace("answer", "anwser")).stderr


def test_pythons_limits_are_lifted(answers, attempt):
    rules = NIM + "def depth(n: List[int]) -> Nothing: return depth(n - 1) + 1 if n else 0"
    assert answers(rules, "depth(250000)", "len(str(10**5000))") == ["250000", "5001"]
    assert "RecursionError" in attempt(rules, "depth(-1)").stderr


def test_a_command_goes_to_the_program(tmp_path):
    missing = launch("solve", "--game", "x.py", PATH=str(tmp_path))
    assert missing.returncode == 2 and "run `perfectplay solve`" in missing.stderr
    (tmp_path / "perfectplay").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "perfectplay").chmod(0o755)
    assert launch("solve", "--game", "x.py", PATH=str(tmp_path)).stdout == "solve --game x.py\n"
