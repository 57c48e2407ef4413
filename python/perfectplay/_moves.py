"""What `moves` may yield besides a position."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ._positions import Move, Sum, freeze


class Ending(Move):
    """A move that ends the game. `result` is 1, 0 or -1 for the player who makes it."""

    def __init__(self, result: int) -> None:
        self.result = result

    def __repr__(self) -> str:
        return {1: "WIN", 0: "DRAW", -1: "LOSS"}[self.result]


WIN, DRAW, LOSS = Ending(1), Ending(0), Ending(-1)


class Again(Move):
    """A move to `position`, after which the same player moves."""

    def __init__(self, position: Any) -> None:
        if isinstance(position, Move):
            raise TypeError(
                f"`Again` takes a position, found {position!r}; "
                "help: put `Again` innermost, as in `Score(points, Again(state))`"
            )
        self.position = freeze(position)

    def __repr__(self) -> str:
        return f"Again({self.position!r})"


class Score(Move):
    """A move in scoring play: the mover gains `points`, and the other player moves from `state`.

    The state may also be an `Again` or a `Chance`. Without a state the move ends the game.
    """

    def __init__(self, points: int | Fraction, state: Any = None) -> None:
        if not isinstance(points, (int, Fraction)):
            raise TypeError(f"points must be an integer or a Fraction, found {points!r}")
        if isinstance(state, Sum):
            raise TypeError(NO_SUMS)
        if isinstance(state, Ending):
            raise TypeError(NO_ENDINGS.format(state))
        self.points = points
        self.state = _inner_move(state)

    def __repr__(self) -> str:
        if self.state is None:
            return f"Score({self.points!r})"
        return f"Score({self.points!r}, {self.state!r})"


class Chance(Move):
    """One of the moves in the `(weight, move)` pairs happens, with odds by their weights."""

    def __init__(self, pairs: Iterable[tuple[int, object]]) -> None:
        self.pairs = tuple(map(_weighted_move, pairs))
        if not any(weight for weight, _ in self.pairs):
            raise ValueError(
                "a `Chance` needs a positive weight, or nothing can happen; "
                "help: yield it only if it has an outcome"
            )

    def __repr__(self) -> str:
        return f"Chance({self.pairs!r})"


class Cost(Move):
    """A move that counts as `amount` in `distance`, and not as 1."""

    def __init__(self, amount: int, move: Any) -> None:
        if not isinstance(amount, int) or amount < 0:
            raise ValueError(f"a cost must be an integer of at least 0, found {amount!r}")
        self.amount = amount
        self.move = _inner_move(move)

    def __repr__(self) -> str:
        return f"Cost({self.amount!r}, {self.move!r})"


NO_SUMS = "scoring games have no sums; help: put all the parts in one state"
NO_ENDINGS = (
    "`{}` has no meaning in scoring play, where the points decide; "
    "help: end the game with `Score(points)`"
)


def _weighted_move(pair: object) -> tuple[int, Any]:
    if not isinstance(pair, (list, tuple)) or len(pair) != 2:
        raise TypeError(f"`Chance` takes `(weight, move)` pairs, found {pair!r}")
    weight, move = pair
    if not isinstance(weight, int) or weight < 0:
        raise ValueError(
            f"a weight must be an integer of at least 0, found {weight!r}; "
            "help: for odds of 1/3 and 2/3, write the weights 1 and 2"
        )
    return weight, _inner_move(move)


def _inner_move(move: object) -> Any:
    if isinstance(move, Cost):
        raise TypeError(
            "a `Cost` belongs to a whole move, so it cannot be inside another; "
            "help: put it outermost, as in `Cost(amount, Again(state))`"
        )
    return move if isinstance(move, Move) else freeze(move)
