"""Reading the input. It is split on white space, and line ends only tell an empty word."""

import re
from collections import deque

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


def read(low: int, high: int, step: int = 1) -> int:
    """The next integer, which must be one of `low`, `low + step` and so on, up to `high`."""
    value = parse_integer(_next_token())
    if value not in range(low, high + 1, step):
        steps = "" if step == 1 else f" in steps of {step}"
        raise InputError(f"expected an integer from {low} to {high}{steps}, found {value}")
    return value


def readln(low: int, high: int, step: int = 1) -> int:
    """Like `read`, for the last integer of a line."""
    value = read(low, high, step)
    tokens.expected_line += 1
    return value


def read_list(count: int, low: int, high: int, distinct: bool = False) -> list[int]:
    """A line of `count` integers from `low` to `high`. With `distinct`, none may repeat."""
    values = [read(low, high) for _ in range(count)]
    if distinct and len(set(values)) < len(values):
        raise InputError(f"expected {count} distinct integers, found a repeat")
    tokens.expected_line += 1
    return values


def read_word(alphabet: str, shortest: int, longest: int) -> str:
    """A line with one word of `shortest` to `longest` characters, all from `alphabet`."""
    is_empty = shortest <= 0 and (at_end() or tokens.unread[0][0] > tokens.expected_line)
    word = "" if is_empty else _next_token()
    tokens.expected_line += 1
    if not shortest <= len(word) <= longest or not set(word) <= set(alphabet):
        raise InputError(
            f"expected {shortest} to {longest} characters of {alphabet!r}, found {word!r}"
        )
    return word
