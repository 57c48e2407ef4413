"""What the rules may ask about a position.

In each question, `parameters` go to the keyword-only parameters of `moves`. In partisan play,
`player=` says who moves, and is 0 by default.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING

from . import _rules
from ._errors import RulesError
from ._game import Game, Node
from ._retrograde import Retrograde
from ._rules import Rules
from ._running import Running, require_running
from ._search import End, Search
from ._shared import shared_key, shared_value
from ._stochastic import Stochastic
from ._turns import refuse_turn_in_sum
from ._value import Value

if TYPE_CHECKING:
    from ._game import Number

_ASKERS = "answer", "cases", "@checker", "@interactor"


def wins(position: object, /, **parameters: object) -> bool:
    """Whether the player to move wins, in normal or misère play. A draw is an error.

    Without sums or repeats, moves are tried in order until one wins.
    """
    with _asking("wins", position, parameters) as (solver, node):
        if (result := solver.outcome(node)) == 0:
            raise RulesError(
                f"{solver.game.show(node)} is a draw, and `not wins` would take it for a loss; "
                "help: use `outcome`, which gives 1, 0 or -1"
            )
        return result > 0


def outcome(position: object, /, **parameters: object) -> int:
    """1, 0 or -1, as the player to move wins, draws or loses. Endless play is a draw."""
    with _asking("outcome", position, parameters) as (solver, node):
        return solver.outcome(node)


def distance(position: object, /, **parameters: object) -> int | None:
    """The moves left if the winner hurries and the loser delays, or `None` in a draw."""
    with _asking("distance", position, parameters) as (solver, node):
        result, cost = solver.end(node)
        return cost if result else None


def probability(position: object, /, **parameters: object) -> Fraction:
    """The exact chance that the player to move wins."""
    with _asking("probability", position, parameters) as (solver, node):
        # A win counts as 1, and a loss as -1.
        return Fraction(solver.mean(node) + 1, 2)


def score(state: object, /, **parameters: object) -> int | Fraction:
    """The mover's points less the other player's, in scoring play. With no moves it is 0.

    With `Chance` it is the exact mean. It is a `Fraction` if it is no integer, or if the file
    mentions `Chance`.
    """
    with _asking("score", state, parameters) as (solver, node):
        lead = Fraction(solver.mean(node))
        is_integer = lead.denominator == 1 and "Chance" not in solver.game.rules.mentions
        return lead.numerator if is_integer else lead


def grundy(position: object, /, **parameters: object) -> int:
    """The Grundy value of a position in normal play: 0 exactly when the player to move loses."""
    with _asking("grundy", position, parameters) as (solver, node):
        return solver.search.grundy(node)


def value(position: object, /, **parameters: object) -> Value:
    """Conway's value of a position for player 0, in normal play that ends."""
    with _asking("value", position, parameters) as (solver, node):
        return Value(solver.search.form(node))


class _Solver:
    """The methods that fit a game, with the values that they have found."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.search = Search(game)
        self.probed: set[Node] = set()
        self.end: Callable[[Node], End] = self.search.end
        self.mean: Callable[[Node], Number] = self.search.mean
        if game.play.repeats:
            self.end, self.mean = Retrograde(game).end, Stochastic(game).mean

    def outcome(self, node: Node) -> int:
        return self.end(node)[0] if self.game.play.repeats else self.search.outcome(node)


_solvers: dict[Hashable, _Solver] = {}


@contextmanager
def _asking(
    question: str, position: object, parameters: dict[str, object]
) -> Iterator[tuple[_Solver, Node]]:
    require_running(_ASKERS, "ask for values")
    rules = _rules.loaded()
    _refuse_meaningless(question, rules)
    player = _take_player(rules, parameters)
    key = rules, *((name, shared_key(parameters[name])) for name in sorted(parameters))
    if key not in _solvers:
        frozen = {name: shared_value(one) for name, one in parameters.items()}
        _solvers[key] = _Solver(Game(rules, frozen))
    solver = _solvers[key]
    node = solver.game.node(position, player)
    with Running("moves"):
        if not rules.uses_play_object and question != "score" and node not in solver.probed:
            refuse_turn_in_sum(solver.game, position)
            solver.probed.add(node)
        yield solver, node


def _refuse_meaningless(question: str, rules: Rules) -> None:
    play = rules.play
    needs_normal = question in ("grundy", "value")
    if play.kind == "scoring" and question != "score":
        reason = "in scoring play; help: use `score`"
    elif play.kind != "scoring" and question == "score":
        reason = f'in {play.kind} play; help: use `wins`, or write `PLAY = "scoring"`'
    elif needs_normal and play.kind == "misere":
        reason = "in misere play; help: use `wins`"
    elif needs_normal and play.repeats:
        reason = "with `repeats=True`, since it needs play to end; help: use `outcome`"
    elif question == "grundy" and play.partisan:
        reason = "with `partisan=True`, since the players' moves differ; help: use `value`"
    else:
        return
    raise RulesError(f"`{question}` has no meaning {reason}")


def _take_player(rules: Rules, parameters: dict[str, object]) -> int:
    """Who moves. Unless the game is partisan, `player` is a parameter like any other."""
    if not rules.play.partisan:
        if "player" in parameters and not rules.takes_player:
            raise RulesError(
                "`moves` has no parameter `player`; help: if the players have different moves, "
                "write `PLAY = Play(partisan=True)` and `moves(..., *, player)`"
            )
        return 0
    player = parameters.pop("player", 0)
    if not isinstance(player, int) or player not in (0, 1):
        raise RulesError(f"`player` must be 0 or 1, found {player!r}")
    return int(player)
