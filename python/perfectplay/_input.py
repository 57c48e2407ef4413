"""The reading functions. In `cases` they read the input, and elsewhere a program's output."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from fractions import Fraction

from ._errors import ReadError
from ._running import current_words
from ._words import BATCH, LONGEST_NUMBER, Words, shown

_BYTES_PER_LETTER = 4


def _take(words: Words, longest: int) -> bytes:
    if word := words.take(longest):
        return word
    raise ReadError(f"the {words.noun} ends too early")


def take_integer(words: Words) -> int:
    word = _take(words, LONGEST_NUMBER)
    if len(word) > LONGEST_NUMBER or not words.integer_pattern.fullmatch(word):
        raise ReadError(f"expected an integer, found {shown(word)}")
    return int(word)


def at_end() -> bool:
    """Whether no word is left."""
    return current_words().at_end()


def read(low: int, high: int, step: int = 1, *, without: Container[int] = ()) -> int:
    """The next integer, which must be one of `low`, `low + step` and so on, up to `high`.

    It must not be in `without`.
    """
    allowed = range(low, high + 1, step)
    value = take_integer(current_words())
    if value not in allowed:
        steps = "" if step == 1 else f" in steps of {step}"
        raise ReadError(f"expected an integer from {low} to {high}{steps}, found {value}")
    if value in without:
        raise ReadError(f"expected an integer that `without` does not hold, found {value}")
    return value


def readln(low: int, high: int, step: int = 1, *, without: Container[int] = ()) -> int:
    """Like `read`, for the last integer of a line."""
    value = read(low, high, step, without=without)
    current_words().end_line()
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
    words = current_words()
    if isinstance(without, (list, tuple)):
        without = set(without)
    values: list[int] = []
    seen: set[int] = set()

    def are_legal(batch: list[int]) -> bool:
        return not (
            min(batch) < low
            or max(batch) > high
            or (without and any(map(without.__contains__, batch)))
            or (distinct and len(set(batch) - seen) < len(batch))
            or (ascending and values[-1:] + batch != sorted(values[-1:] + batch))
        )

    for start in range(0, count, BATCH):
        size = min(count - start, BATCH)
        if batch := words.take_integers(1, size, are_legal):
            values += batch
            seen.update(batch if distinct else ())
            continue
        # A running program may send nothing after a fault, so each value is checked at once.
        for _ in range(size):
            value = read(low, high, without=without)
            if value in seen:
                raise ReadError(f"expected {count} distinct integers, found {value} again")
            if ascending and values and value < values[-1]:
                raise ReadError(
                    f"expected integers in ascending order, found {value} after {values[-1]}"
                )
            values.append(value)
            if distinct:
                seen.add(value)
    if end:
        words.end_line()
    return values


def read_columns(rows: int, bounds: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The columns of `rows` lines, which have an integer for each pair of `bounds`."""
    words, width = current_words(), len(bounds)

    def are_legal(batch: list[int]) -> bool:
        return all(
            low <= min(batch[index::width]) and max(batch[index::width]) <= high
            for index, (low, high) in enumerate(bounds)
        )

    values: list[int] = []
    for start in range(0, rows, BATCH):
        size = min(rows - start, BATCH)
        if batch := words.take_integers(size, width, are_legal):
            values += batch
            words.end_line()
            continue
        for _ in range(size):
            values += [read(low, high) for low, high in bounds]
            words.end_line()
    return [values[index::width] for index in range(width)]


def read_word(alphabet: str, shortest: int, longest: int, *, end: bool = True) -> str:
    """A word of `shortest` to `longest` characters, all from `alphabet`, which ends its line.

    With `end=False` the line goes on.
    """
    words = current_words()
    is_empty = shortest <= 0 and not words.has_word_in_line()
    found = b"" if is_empty else _take(words, _BYTES_PER_LETTER * max(longest, 0))
    # A byte that is not UTF-8 becomes a surrogate, which is in no alphabet.
    word = found.decode(errors="surrogateescape")
    if not shortest <= len(word) <= longest or not set(word) <= set(alphabet):
        raise ReadError(
            f"expected {shortest} to {longest} characters of {alphabet!r}, found {shown(found)}"
        )
    if end:
        words.end_line()
    return word


def read_choice(*words: str, end: bool = True) -> str:
    """One of `words`, which ends its line. With `end=False` the line goes on.

    A program may write it in any letter case. The result is spelt as in `words`.
    """
    source = current_words()
    found = _take(source, _BYTES_PER_LETTER * max(map(len, words)))
    if end:
        source.end_line()
    text = found.decode(errors="surrogateescape")
    if text in words:
        return text
    for word in words if source.ignores_case else ():
        if word.lower() == text.lower():
            return word
    raise ReadError(f"expected one of {', '.join(map(repr, words))}, found {shown(found)}")


def read_decimal(
    low: float | Fraction, high: float | Fraction, digits: int, *, end: bool = False
) -> Fraction:
    """A number from `low` to `high` with at most `digits` decimals. With `end` it ends its line."""
    words = current_words()
    word = _take(words, LONGEST_NUMBER)
    if len(word) > LONGEST_NUMBER or not re.fullmatch(rb"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)", word):
        raise ReadError(f"expected a decimal number, found {shown(word)}")
    whole, _, decimals = word.partition(b".")
    value = Fraction(int(whole + decimals), 10 ** len(decimals))
    if not _as_written(low) <= value <= _as_written(high):
        raise ReadError(f"expected a number from {low} to {high}, found {word.decode()}")
    if 10**digits % value.denominator or (words.is_exact and len(decimals) > digits):
        raise ReadError(f"expected a number with at most {digits} decimals, found {word.decode()}")
    if words.is_exact and not re.fullmatch(rb"(-(?=.*[1-9]))?(0|[1-9][0-9]*)(\.[0-9]+)?", word):
        raise ReadError(f"expected a plain decimal such as 0.5 or -12, found {shown(word)}")
    if end:
        words.end_line()
    return value


def _as_written(bound: float | Fraction) -> float | Fraction:
    # The float 0.1 itself is a little more than a tenth.
    return Fraction(str(bound)) if isinstance(bound, float) else bound


def read_grid(rows: int, columns: int, alphabet: str, *, once: str = "") -> list[str]:
    """`rows` lines of `columns` letters from `alphabet`. Each of `once` occurs exactly once."""
    grid = [read_word(alphabet + once, columns, columns) for _ in range(rows)]
    for letter in once:
        if (count := sum(row.count(letter) for row in grid)) != 1:
            raise ReadError(f"expected a grid with exactly one {letter!r}, found {count}")
    return grid
