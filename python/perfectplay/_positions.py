"""The values that `moves` yields."""

from typing import Any


def freeze(value: Any) -> Any:
    """A state, case or parameter with its lists turned into tuples, so that it can be a key."""
    if isinstance(value, (list, tuple)):
        return tuple([freeze(item) for item in value])
    if value is None or isinstance(value, (int, str, Sum)):
        return value
    raise TypeError(
        "states, cases and parameters are made of integers, booleans, None, strings and tuples, "
        f"found a {type(value).__name__}"
    )


class Sum:
    """Positions that are played side by side: a move is made in one of them.

    `Sum()` has no moves. Nested sums are flattened:

    >>> Sum(1, Sum([2, 3], 4))
    Sum(1, (2, 3), 4)
    """

    def __init__(self, *positions: object) -> None:
        parts: list[Any] = []
        for position in positions:
            if isinstance(position, Sum):
                parts.extend(position.parts)
            else:
                parts.append(freeze(position))
        self._parts = tuple(parts)

    @property
    def parts(self) -> tuple[Any, ...]:
        """The states, in the order given."""
        return self._parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.parts == other.parts

    def __lt__(self, other: "Sum") -> bool:
        return self.parts < other.parts if isinstance(other, Sum) else NotImplemented

    def __le__(self, other: "Sum") -> bool:
        return self.parts <= other.parts if isinstance(other, Sum) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


class Score:
    """A move in scoring play: the mover gains `points`, and the other player moves from `state`.

    Without a state the move ends the game.
    """

    def __init__(self, points: int, state: object = None) -> None:
        if not isinstance(points, int):
            raise TypeError(f"points must be an integer, found {points!r}")
        if isinstance(state, Sum):
            raise TypeError("scoring games have no sums")
        self._points = points
        self._state = freeze(state)

    @property
    def points(self) -> int:
        """What the mover gains."""
        return self._points

    @property
    def state(self) -> Any:
        """The state after the move, or `None` if the move ends the game."""
        return self._state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Score) and (self.points, self.state) == (other.points, other.state)

    def __hash__(self) -> int:
        return hash((self.points, self.state))

    def __repr__(self) -> str:
        if self.state is None:
            return f"Score({self.points})"
        return f"Score({self.points}, {self.state!r})"
