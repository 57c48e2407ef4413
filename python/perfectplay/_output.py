"""What `answer` may return, and how it is printed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING

from ._errors import RulesError
from ._positions import in_order
from ._running import is_any_running

# Follows the text of an `Approx` or `AnyOf` that the rules have made a string of, so that an answer
# gives it away. Raising at once would break `print` and debuggers. No answer may have this letter.
_MARK = "\ufeff"


class Flexible:
    """An item of an answer for which other words are right too."""

    text: str

    def __repr__(self) -> str:
        return self.text + _MARK if is_any_running() else self.text


class Approx(Flexible):
    """An output that is printed with `digits` decimals. A half is rounded to the even digit.

    >>> print(Approx(Fraction(1, 8), 2), Approx(-0.0001, 3))
    0.12 0.000
    """

    def __init__(self, number: float | Fraction, digits: int) -> None:
        if not isinstance(number, (int, float, Fraction)):
            raise TypeError(f"`Approx` takes an integer, a float or a Fraction, found {number!r}")
        if isinstance(number, float) and not math.isfinite(number):
            raise ValueError(f"`Approx` takes a finite number, found {number!r}")
        if not isinstance(digits, int) or not 1 <= digits <= 100:
            raise ValueError(f"`Approx` prints 1 to 100 digits, found {digits!r}")
        self._number = Fraction(number)
        self.digits = digits
        units = round(self._number * 10**digits)
        figures = str(abs(units)).zfill(digits + 1)
        self.text = f"{'-' if units < 0 else ''}{figures[:-digits]}.{figures[-digits:]}"

    def allows(self, found: Fraction) -> bool:
        """Whether the absolute or the relative error is at most 10^-digits."""
        return bool(abs(found - self._number) * 10**self.digits <= max(abs(self._number), 1))


class AnyOf(Flexible):
    """Several right outputs, of which the first is printed. None may start with all of another.

    >>> print(AnyOf([(1, 3), (2, 1)]))
    1 3
    """

    def __init__(self, outputs: Iterable[object]) -> None:
        texts = [_text_of_output(output) for output in in_order(outputs)]
        if not texts:
            raise ValueError("`AnyOf` needs at least one output")
        self.text = texts[0]
        self.sorted_words = sorted({tuple(text.encode().lower().split()) for text in texts})
        for index, longer in enumerate(self.sorted_words[1:]):
            shorter = self.sorted_words[index]
            if longer[: len(shorter)] == shorter:
                one, other = (b" ".join(words).decode() for words in (longer, shorter))
                raise ValueError(
                    f"the output {one!r} of `AnyOf` starts with the whole of {other!r}, so the end "
                    "of a case would be unclear; help: start each output with its length"
                )


if TYPE_CHECKING:
    Item = str | Approx | AnyOf


def items_of(answer: object) -> list[Item]:
    """The items of an answer, with each run of plain ones as one text."""
    if not isinstance(answer, (list, tuple)):
        answer = (answer,)
    if not any(issubclass(kind, Flexible) for kind in set(map(type, answer))):
        return [text_of(answer)]
    items: list[Item] = []
    for is_flexible, group in groupby(answer, lambda item: isinstance(item, Flexible)):
        run = list(group)
        items += run if is_flexible else [text_of(run)]
    return items


def printed(items: list[Item]) -> str:
    return " ".join(item if isinstance(item, str) else item.text for item in items)


def text_of(items: Iterable[object]) -> str:
    """Plain items, with spaces between them."""
    text = " ".join(map(str, items))
    if _MARK in text:
        raise RulesError(
            "an `Approx` or `AnyOf` must be the answer or an item of it, and cannot be in a string "
            'or a nested value; help: write `return "Case #1:", Approx(x, 6)`'
        )
    return text


def _text_of_output(output: object) -> str:
    items = output if isinstance(output, (list, tuple)) else (output,)
    if any(isinstance(item, Flexible) for item in items):
        raise TypeError("an output of `AnyOf` cannot hold an `Approx` or an `AnyOf`")
    return text_of(items)


def modulo(fraction: int | Fraction, prime: int) -> int:
    """The numerator times the inverse of the denominator, modulo `prime`.

    >>> modulo(Fraction(1, 2), 7)
    4
    """
    if not isinstance(fraction, (int, Fraction)):
        raise TypeError(f"`modulo` takes an integer or a Fraction, found {fraction!r}")
    if not isinstance(prime, int) or prime < 2:
        raise ValueError(f"`modulo` takes a prime, found {prime!r}")
    if math.gcd(fraction.denominator, prime) != 1:
        raise ValueError(f"the denominator of {fraction} has no inverse modulo {prime}")
    return pow(fraction.denominator, -1, prime) * fraction.numerator % prime
