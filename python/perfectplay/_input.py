"""Reading the input. It is split on white space, so line ends are not checked."""

import re
from collections import deque

from . import _rules

tokens: deque[str] = deque()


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
    return tokens.popleft()


def at_end() -> bool:
    """Whether the input has ended."""
    _rules.require_running("cases", "read")
    return not tokens


def read(low: int, high: int, step: int = 1) -> int:
    """The next integer, which must be one of `low`, `low + step` and so on, up to `high`."""
    value = parse_integer(_next_token())
    if value not in range(low, high + 1, step):
        steps = "" if step == 1 else f" in steps of {step}"
        raise InputError(f"expected an integer from {low} to {high}{steps}, found {value}")
    return value


def readln(low: int, high: int, step: int = 1) -> int:
    """Like `read`, for the last integer of a line."""
    return read(low, high, step)


def read_list(count: int, low: int, high: int, distinct: bool = False) -> list[int]:
    """A line of `count` integers from `low` to `high`. With `distinct`, none may repeat."""
    values = [read(low, high) for _ in range(count)]
    if distinct and len(set(values)) < len(values):
        raise InputError(f"expected {count} distinct integers, found a repeat")
    return values


def read_word(alphabet: str, shortest: int, longest: int) -> str:
    """A line with one word of `shortest` to `longest` characters, all from `alphabet`."""
    word = _next_token()
    if not shortest <= len(word) <= longest or not set(word) <= set(alphabet):
        raise InputError(
            f"expected {shortest} to {longest} characters of {alphabet!r}, found {word!r}"
        )
    return word
