"""Finds a sum of states that each record whose turn it is.

Each part would keep its own turn, so the answer would be that of another game. The check is a
sample of moves: it can miss such a field, and it spares any field that it sees not flipping.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from typing import Any

from ._errors import RulesError
from ._game import Game
from ._moves import Cost
from ._positions import key_of, parts_of

STATES = 64
MOVES_PER_STATE = 64
COPIED_STATES = 2
RAISES = range(1, 9)
LINES_PER_COPY = 100_000

State = tuple[Any, ...]


class _Field:
    """The changes that the moves seen so far make to one field."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.changes: set[tuple[object, object]] = set()

    def still_flips(self, before: State, parts: Iterable[object]) -> bool:
        """Notes a move. Returns whether every move so far goes between the same two values."""
        for after in parts:
            if not isinstance(after, tuple) or self.index >= min(len(before), len(after)):
                return False
            old, new = before[self.index], after[self.index]
            self.changes.add((old, new))
            if old == new or not self.changes <= {(old, new), (new, old)}:
                return False
        return True


def refuse_turn_in_sum(game: Game, position: object) -> None:
    states = _tuples(parts_of(position))
    has_sum = len(states) > 1
    if not states or not (has_sum or "Sum" in game.rules.mentions):
        return
    fields = [_Field(index) for index in range(min(*map(len, states), STATES))]
    for before, parts in _moves_near(game, states):
        has_sum = has_sum or len(_tuples(parts)) > 1
        fields = [field for field in fields if field.still_flips(before, parts)]
        if not fields:
            return
    for field in fields if has_sum else ():
        # Small states have too few moves to tell a turn from a heap of one, so try larger ones.
        copies = [_raised(state, field, by) for state in states[:COPIED_STATES] for by in RAISES]
        moves = _moves_near(game, copies, are_copies=True)
        if all(field.still_flips(*move) for move in moves) and len(field.changes) == 2:
            one, other = min(field.changes, key=repr)
            raise RulesError(
                f"field {field.index + 1} of the state flips between {one!r} and {other!r} at "
                "every move, as a turn does, and each part of a `Sum` would keep its own turn; "
                "help: write `PLAY = Play(partisan=True)` and `moves(..., *, player)`, or "
                f'`PLAY = Play("{game.play.kind}")` if the field is not the turn'
            )


def _tuples(parts: Iterable[object]) -> list[State]:
    return [part for part in parts if isinstance(part, tuple)]


def _raised(state: State, kept: _Field, by: int) -> State:
    return tuple(
        item + by if type(item) is int and index != kept.index else item
        for index, item in enumerate(state)
    )


def _moves_near(
    game: Game, starts: list[State], are_copies: bool = False
) -> Iterator[tuple[State, tuple[Any, ...]]]:
    """Some states, breadth first, each with the parts that one of its moves leaves."""
    queue = list({key_of(state): state for state in starts}.values())
    seen = set(map(key_of, queue))
    for state in islice(queue, STATES):
        options = []
        # The search reports a fault if it matters. A copy may be a state that play never reaches.
        with suppress(Exception), _limited_work() if are_copies else nullcontext():
            for move in islice(game.yielded(state), MOVES_PER_STATE):
                options.append(parts_of(move.move if isinstance(move, Cost) else move))
        for parts in options:
            yield state, parts
            for after in _tuples(parts):
                if (key := key_of(after)) not in seen:
                    seen.add(key)
                    queue.append(after)


@contextmanager
def _limited_work() -> Iterator[None]:
    """Stops `moves` if it loops for ever on a state that it was not written for."""
    lines = 0

    def count(*_: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > LINES_PER_COPY:
            raise TimeoutError
        return count

    debugger = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(debugger)
