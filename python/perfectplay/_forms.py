"""Conway's canonical forms. Player 0 is Left, and player 1 is Right."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from ._memo import Memo, Steps


class Plain:
    """A number plus a nimber. Its options are made on demand: 10**6 has a million followers."""

    def __init__(self, number: Fraction, star: int) -> None:
        self.number = number
        self.star = star

    def options(self, player: int) -> Collection[Form]:
        if self.star:
            return [number(self.number, star) for star in range(self.star)]
        step = Fraction(1 if player else -1, self.number.denominator)
        if self.number.denominator == 1 and self.number * step >= 0:
            return []
        return [number(self.number + step)]


class Listed:
    """Any other game, by the options of each player."""

    def __init__(self, sides: tuple[frozenset[Form], frozenset[Form]]) -> None:
        self.sides = sides

    def options(self, player: int) -> Collection[Form]:
        return self.sides[player]


if TYPE_CHECKING:
    Form = Plain | Listed

# There is one object for each value, so equal values are identical.
_plain = cache(Plain)
_listed = cache(Listed)


def number(value: int | Fraction, star: int = 0) -> Form:
    """`value + *star`. The denominator must be a power of two."""
    return _plain(Fraction(value), star)


ZERO = number(0)


def _is_number(form: Form) -> bool:
    return isinstance(form, Plain) and not form.star


def no_better(player: int, g: Form, h: Form) -> bool:
    """Whether `h` is at least as good for the player as `g`."""
    return _at_most((h, g) if player else (g, h))


@Memo
def _at_most(pair: tuple[Form, Form]) -> Steps[tuple[Form, Form], bool]:
    g, h = pair
    if isinstance(g, Plain) and isinstance(h, Plain):
        return g is h or g.number < h.number
    for left in g.options(0):
        if (yield h, left):
            return False
    for right in h.options(1):
        if (yield right, g):
            return False
    return True


def canonical(left: set[Form], right: set[Form]) -> Form:
    """The value of the game with these options."""
    if plain := _as_plain(left, right):
        return plain
    left, right = _undominated(0, left), _undominated(1, right)
    game = Listed((frozenset(left), frozenset(right)))
    left, right = (_undominated(player, _bypassed(player, game)) for player in (0, 1))
    return _as_plain(left, right) or _listed((frozenset(left), frozenset(right)))


def _undominated(player: int, options: Iterable[Form]) -> set[Form]:
    best: set[Form] = set()
    for option in options:
        if not any(no_better(player, option, other) for other in best):
            best = {option, *(other for other in best if not no_better(player, other, option))}
    return best


def _bypassed(player: int, game: Form) -> Iterator[Form]:
    """The player's options, with each reversible one replaced by the options of its reversal."""
    pending = list(game.options(player))
    seen = set(pending)
    while pending:
        option = pending.pop()
        for reply in option.options(1 - player):
            if no_better(player, reply, game):
                new = set(reply.options(player)) - seen
                seen |= new
                pending += new
                break
        else:
            yield option


def _as_plain(left: set[Form], right: set[Form]) -> Form | None:
    """The value, if the simplicity rule or the mex rule gives it."""
    lefts, rights = ([one for one in side if isinstance(one, Plain)] for side in (left, right))
    if len(lefts) < len(left) or len(rights) < len(right):
        return None
    if left == right and len({one.number for one in lefts}) == 1:
        free = set(range(len(lefts) + 1)) - {one.star for one in lefts}
        return number(lefts[0].number, min(free))
    if any(one.star for one in lefts + rights):
        return None
    low = max((one.number for one in lefts), default=None)
    high = min((one.number for one in rights), default=None)
    if low is not None and high is not None and low >= high:
        return None
    return number(_simplest_between(low, high))


def _simplest_between(low: Fraction | None, high: Fraction | None) -> Fraction:
    if high is not None and high <= 0:
        return -_simplest_between(-high, None if low is None else -low)
    if low is None or low < 0:
        return Fraction(0)
    scale = 1
    while high is not None and math.floor(low * scale) + 1 >= high * scale:
        scale *= 2
    return Fraction(math.floor(low * scale) + 1, scale)


def add(g: Form, h: Form) -> Form:
    return h if g is ZERO else _sum((g, h))


@Memo
def _sum(pair: tuple[Form, Form]) -> Steps[tuple[Form, Form], Form]:
    g, h = pair
    if isinstance(g, Plain) and isinstance(h, Plain):
        return number(g.number + h.number, g.star ^ h.star)
    sides: tuple[set[Form], set[Form]] = set(), set()
    for player, side in enumerate(sides):
        # By the translation theorem, nobody need move in a number while the other part is none.
        for option in () if _is_number(g) else g.options(player):
            side.add((yield option, h))
        for option in () if _is_number(h) else h.options(player):
            side.add((yield g, option))
    return canonical(*sides)


@Memo
def negative(form: Form) -> Steps[Form, Form]:
    if isinstance(form, Plain):
        return number(-form.number, form.star)
    sides: tuple[set[Form], set[Form]] = set(), set()
    for player, side in enumerate(sides):
        for option in form.options(1 - player):
            side.add((yield option))
    return _listed((frozenset(sides[0]), frozenset(sides[1])))


def text(form: Form) -> str:
    # A new table for each call, since the texts of all the followers are far longer than one.
    return Memo(_text)(form)


def _text(form: Form) -> Steps[Form, str]:
    if isinstance(form, Plain):
        if not form.star:
            return str(form.number)
        return f"{form.number or ''}*{form.star if form.star > 1 else ''}"
    sides: tuple[list[str], list[str]] = [], []
    for player, side in enumerate(sides):
        for option in form.options(player):
            side.append((yield option))
    return "{" + "|".join(",".join(sorted(side)) for side in sides) + "}"
