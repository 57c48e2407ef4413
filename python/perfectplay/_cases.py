"""The cases of an input, and the answer to each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ._errors import ReadError
from ._input import take_integer
from ._output import items_of
from ._positions import Sum
from ._questions import outcome, score
from ._rules import Function, Rules, arity, call
from ._running import Running
from ._shared import shared_value
from ._words import Words

if TYPE_CHECKING:
    from ._output import Item

_NO_MORE = object()


def read_cases(rules: Rules, words: Words) -> Iterator[Any]:
    yield from _yielded(rules.cases, words) if rules.cases else _positions(rules, words)
    words.finish()


def read_all_cases(rules: Rules, words: Words) -> list[Any]:
    """The cases of a test, which must have one."""
    if cases := list(read_cases(rules, words)):
        return cases
    raise ReadError("the input holds no case")


def _yielded(cases: Function, words: Words) -> Iterator[Any]:
    running = Running("cases", words)
    with running:
        unread = iter(cases())
    while True:
        with running:
            case = next(unread, _NO_MORE)
        if case is _NO_MORE:
            return
        yield shared_value(case)


def _positions(rules: Rules, words: Words) -> Iterator[Any]:
    """The input of a file without `cases`: one position a line."""
    size = arity(rules.moves)
    while not words.at_end():
        line = [take_integer(words)]
        while words.has_word_in_line():
            line.append(take_integer(words))
        words.end_line()
        numbers = tuple(line)
        if words.is_exact:
            _refuse_beyond_command(rules, numbers, size)
        if size is None:
            yield numbers
            continue
        if size == 0 or len(numbers) % size:
            found = " ".join(map(str, numbers))
            raise ReadError(f"expected groups of {size} numbers, found {found!r}")
        groups = [numbers[start : start + size] for start in range(0, len(numbers), size)]
        states = numbers if size == 1 else groups
        yield states[0] if len(states) == 1 else Sum(*states)


def _refuse_beyond_command(rules: Rules, numbers: tuple[int, ...], size: int | None) -> None:
    """An input validator must refuse the lines that the command refuses."""
    if min(numbers) < -(2**63) or max(numbers) >= 2**63:
        raise ReadError("expected integers of 64 bits, found a larger one")
    if rules.play.kind == "scoring" and size and len(numbers) > size:
        raise ReadError(f"expected one state of {size} numbers, found {len(numbers)}")


def answer_of(rules: Rules, case: object) -> list[Item]:
    with Running("answer"):
        if rules.answer:
            output = call(rules.answer, case, {})
        elif rules.interactor:
            output = "interactive"
        elif rules.play.kind == "scoring":
            output = score(case)
        else:
            output = {1: "First", 0: "Draw", -1: "Second"}[outcome(case)]
        return items_of(output)
