"""Positions, and the frozen values that they are made of."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import Any, NoReturn

from ._record import Record

# A value of one of these types is equal to no value of the others, so it can be its own key.
_PLAIN = frozenset({int, str, type(None)})


def is_plain(value: Any) -> bool:
    """Whether a value is frozen already, and is its own key. Most states are."""
    kind = type(value)
    return kind in _PLAIN or (kind is tuple and _PLAIN.issuperset(map(type, value)))


def is_flat(items: Any) -> bool:
    """Whether all the items are plain and of one shape, as in a list of numbers or of edges."""
    kinds = set(map(type, items))
    if kinds == {tuple}:
        return _PLAIN.issuperset(map(type, chain.from_iterable(items)))
    return kinds <= _PLAIN


class Move(Record):
    """What `moves` may yield besides a position."""


class Sum:
    """Positions that are played side by side: a move is made in one of them.

    `Sum()` has no moves. Nested sums are flattened:

    >>> Sum(1, Sum([2, 3], 4))
    Sum(1, (2, 3), 4)
    """

    def __init__(self, *positions: object) -> None:
        if _PLAIN.issuperset(map(type, positions)):
            self._parts: tuple[Any, ...] = positions
            return
        parts: list[Any] = []
        for position in positions:
            if isinstance(position, Move):
                raise TypeError(
                    f"{position!r} cannot be in a `Sum`: it is a move of the whole game, and not "
                    "a position; help: put all the parts in one state"
                )
            parts += parts_of(position)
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


def parts_of(position: object) -> tuple[Any, ...]:
    """The frozen states of a position."""
    return position.parts if isinstance(position, Sum) else (freeze(position),)


class FrozenDict(dict[Any, Any]):
    """A dict that cannot be changed, and so can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            "a dict in a state, a case or a parameter cannot be changed; "
            "help: change a copy, made with `dict(...)`"
        )

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


def freeze(value: Any, *, keep_order: bool = False) -> Any:
    """A copy of a state, case or parameter that cannot be changed.

    Equal states must have the same moves, so the keys of dicts are sorted, unless `keep_order`.
    """
    if is_plain(value) or isinstance(value, (int, str)):
        return value
    if isinstance(value, (list, tuple, set, frozenset)):
        kind = tuple if isinstance(value, (list, tuple)) else frozenset
        if is_flat(value):
            return kind(value)
        return kind([freeze(item, keep_order=keep_order) for item in value])
    if isinstance(value, dict):
        items = freeze(list(value.items()), keep_order=keep_order)
        return FrozenDict(items if keep_order else sorted(items, key=lambda item: _rank(item[0])))
    if isinstance(value, (float, Sum, Fraction)):
        return value
    if isinstance(value, Move):
        raise TypeError(
            f"{value!r} cannot be part of a state, a case or a parameter; "
            "help: it is a move, which `moves` yields alone"
        )
    raise TypeError(
        "states, cases and parameters are made of numbers, booleans, None, strings, tuples, sets "
        f"and dicts, found a {type(value).__name__}"
    )


def in_order(items: Iterable[Any]) -> list[Any]:
    """The items as the command lists them, which takes those of a set in ascending order."""
    return sorted(items, key=_rank) if isinstance(items, (set, frozenset)) else list(items)


def _rank(value: Any) -> tuple[Any, ...]:
    """Sorts frozen values in ascending order, and by type where Python cannot compare them."""
    if value is None:
        return (0,)
    if isinstance(value, str):
        return 2, value
    if isinstance(value, tuple):
        return 3, [_rank(item) for item in value]
    if isinstance(value, frozenset):
        return 4, sorted(map(_rank, value))
    if isinstance(value, dict):
        return 5, _rank(tuple(value.items()))
    if isinstance(value, Sum):
        return 6, _rank(value.parts)
    return 1, value


def key_of(value: Any) -> Any:
    """The key of a frozen value in a table. True, 1, 1.0 and Fraction(1) have different keys."""
    if is_plain(value):
        return value
    if isinstance(value, tuple):
        return tuple(map(key_of, value))
    if isinstance(value, frozenset):
        return frozenset(map(key_of, value))
    if isinstance(value, dict):
        return dict, key_of(tuple(value.items()))
    if isinstance(value, Sum):
        return Sum, key_of(value.parts)
    if isinstance(value, float):
        # As text, -0.0 differs from 0.0, and a NaN equals itself.
        return float, value.hex()
    return type(value), value
