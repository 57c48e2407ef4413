"""Reading the input. It is split on white space, and line ends only tell an empty word."""

import re
from collections import deque
from collections.abc import Container
from fractions import Fraction
from itertools import pairwise

from . import _rules


class Tokens:
    """The unread words of the input, each with the number of its line."""

    def __init__(self) -> None:
        self.unread: deque[tuple[int, str]] = deque()
        # Where the next word would be, if the input had the exact layout.
        self.expected_line = 0

    def load(self, text: str) -> None:
        lines = enumerate(text.split("\n"))
        self.unread.extend((number, word) for number, line in lines for word in line.split())


tokens = Tokens()


class InputError(Exception):
    """The input does not fit the rules file."""


def parse_integer(token: str) -> int:
    # `int` alone would also take underscores and the digits of other scripts.
    if not re.fullmatch(r"[+-]?[0-9]+", token):
        raise InputError(f"expected an integer, found {token!r}")
    return int(token)


def _next_token() -> str:
    if at_end():
        raise InputError("the input ends too early")
    tokens.expected_line, token = tokens.unread.popleft()
    return token


def at_end() -> bool:
    """Whether the input has ended."""
    _rules.require_running("cases", "read")
    return not tokens.unread


def _end_line(end: bool = True) -> None:
    if end:
        tokens.expected_line += 1


def read(low: int, high: int, step: int = 1, *, without: Container[int] = ()) -> int:
    """The next integer, which must be one of `low`, `low + step` and so on, up to `high`.

    It must not be in `without`.
    """
    value = parse_integer(_next_token())
    if value not in range(low, high + 1, step):
        steps = "" if step == 1 else f" in steps of {step}"
        raise InputError(f"expected an integer from {low} to {high}{steps}, found {value}")
    if value in without:
        raise InputError(f"expected an integer that `without` does not hold, found {value}")
    return value


def readln(low: int, high: int, step: int = 1, *, without: Container[int] = ()) -> int:
    """Like `read`, for the last integer of a line."""
    value = read(low, high, step, without=without)
    _end_line()
    return value


def read_list(
    count: int,
    low: int,
    high: int,
    distinct: bool = False,
    *,
    without: Container[int] = (),
    ascending: bool = False,
    end: bool = True,
) -> list[int]:
    """A line of `count` integers from `low` to `high`, of which none is in `without`.

    With `distinct` none may repeat, and with `ascending` none may be less than the one before.
    With `end=False` the line goes on.
    """
    if isinstance(without, (list, tuple)):
        without = set(without)
    values = [read(low, high, without=without) for _ in range(count)]
    if distinct and len(set(values)) < len(values):
        raise InputError(f"expected {count} distinct integers, found a repeat")
    for before, after in pairwise(values if ascending else ()):
        if after < before:
            raise InputError(f"expected integers in ascending order, found {after} after {before}")
    _end_line(end)
    return values


def read_word(alphabet: str, shortest: int, longest: int, *, end: bool = True) -> str:
    """A word of `shortest` to `longest` characters, all from `alphabet`, which ends its line.

    With `end=False` the line goes on.
    """
    is_empty = shortest <= 0 and (at_end() or tokens.unread[0][0] > tokens.expected_line)
    word = "" if is_empty else _next_token()
    _end_line(end)
    if not shortest <= len(word) <= longest or not set(word) <= set(alphabet):
        raise InputError(
            f"expected {shortest} to {longest} characters of {alphabet!r}, found {word!r}"
        )
    return word


def read_choice(*words: str, end: bool = True) -> str:
    """One of `words`, which ends its line. With `end=False` the line goes on."""
    word = _next_token()
    _end_line(end)
    if word not in words:
        raise InputError(f"expected one of {', '.join(map(repr, words))}, found {word!r}")
    return word


def read_decimal(
    low: float | Fraction, high: float | Fraction, digits: int, *, end: bool = False
) -> Fraction:
    """A number from `low` to `high` with at most `digits` decimals. With `end` it ends its line."""
    token = _next_token()
    _end_line(end)
    if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)", token):
        raise InputError(f"expected a decimal number, found {token!r}")
    value = Fraction(token)
    # A bound means what was written: the float 0.1 itself is a little more than a tenth.
    if not Fraction(str(low)) <= value <= Fraction(str(high)):
        raise InputError(f"expected a number from {low} to {high}, found {token}")
    if 10**digits % value.denominator:
        raise InputError(f"expected a number with at most {digits} decimals, found {token}")
    return value


def read_grid(rows: int, columns: int, alphabet: str, *, once: str = "") -> list[str]:
    """`rows` lines of `columns` letters from `alphabet`. Each of `once` occurs exactly once."""
    grid = [read_word(alphabet + once, columns, columns) for _ in range(rows)]
    for letter in once:
        if (count := sum(row.count(letter) for row in grid)) != 1:
            raise InputError(f"expected a grid with exactly one {letter!r}, found {count}")
    return grid
