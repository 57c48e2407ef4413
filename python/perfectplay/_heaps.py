"""The moves of the two standard families of heap games."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ._positions import Sum


def _refuse_negative(heap: int) -> None:
    if heap < 0:
        raise ValueError("a heap cannot be negative")


def subtract(heap: int, takes: Iterable[int]) -> Iterator[int]:
    """The heaps left by removing one of `takes`, in the order of `takes`.

    >>> list(subtract(3, (1, 4, 3)))
    [2, 0]
    """
    _refuse_negative(heap)
    for take in takes:
        if take <= heap:
            yield heap - take


def octal(heap: int, code: str) -> Iterator[int | Sum]:
    """The moves of the octal game `code`, such as "0.77", ".137" or "4.0".

    Digit number t after the point says what taking t tokens may leave: nothing (bit 1), one heap
    (bit 2) or two heaps (bit 4). A 4 before the point allows a split that takes nothing.

    >>> list(octal(3, "0.77"))
    [2, Sum(1, 1), 1]
    """
    _refuse_negative(heap)
    if not re.fullmatch(r"[04]|[04]?\.[0-7]+", code):
        raise ValueError(f'expected an octal code such as "0.77", found {code!r}')
    whole, _, fraction = code.partition(".")
    for take, digit in enumerate(map(int, (whole or "0") + fraction)):
        rest = heap - take
        if digit & 1 and rest == 0:
            yield Sum()
        if digit & 2 and rest > 0:
            yield rest
        if digit & 4:
            for left in range(1, rest // 2 + 1):
                yield Sum(left, rest - left)
