"""Judges a program: by the rules' checker or interactor, or else by their answers."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from ._cases import answer_of, read_all_cases
from ._dialogue import start_dialogue
from ._errors import ReadError, RulesError
from ._faults import assert_message
from ._output import AnyOf, Approx
from ._rules import Rules, call
from ._running import Running
from ._words import BATCH, BYTE_ORDER_MARK, LONGEST_NUMBER, ProgramWords, Words, shown

if TYPE_CHECKING:
    from ._output import Item

_CHUNK_BYTES = 1 << 18
# No floating-point type has a larger exponent, and the power must be quick to compute.
_LARGEST_EXPONENT = 5000
_NUMBER = rb"([+-]?(?=\.?[0-9])[0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?"


class Program:
    """A program, by the file descriptors of its output and, in a dialogue, of its input."""

    def __init__(self, from_program: int, to_program: int | None = None) -> None:
        self.words = ProgramWords(lambda: os.read(from_program, _CHUNK_BYTES))
        self._to_program = to_program

    def send(self, data: bytes) -> None:
        # A program may stop listening once it has all that it needs.
        with suppress(BrokenPipeError, ConnectionResetError):
            while data and self._to_program is not None:
                data = data[os.write(self._to_program, data) :]


def find_wrong(rules: Rules, input_data: bytes, program: Program) -> str | None:
    """Why the program is wrong, if it is. An exception is a fault of the rules or the input."""
    input_data = input_data.removeprefix(BYTE_ORDER_MARK)
    # A program must not be blamed on an invalid input, so all of that is read first.
    cases = read_all_cases(rules, Words(input_data))
    words, judge = program.words, rules.interactor or rules.checker
    if rules.interactor:
        start_dialogue(input_data, program.send)
    else:
        words.skip_byte_order_mark()
    running = Running("@interactor" if rules.interactor else "@checker", words)
    for number, case in enumerate(cases, start=1):
        words.start_case()
        if judge:
            with running:
                reason = _failure_of(rules, _referee, judge, case)
        else:
            reason = _failure_of(rules, _compare, answer_of(rules, case), words)
        if reason:
            read = words.words_of_case()
            return f"case {number}: {reason}" + (f"; read: {read}" if read else "")
    # A running program may wait for the end of its input, which Kattis sends once we have left.
    return None if rules.interactor else _failure_of(rules, words.finish)


def _failure_of(rules: Rules, function: Callable[..., object], *arguments: object) -> str | None:
    try:
        function(*arguments)
    except ReadError as error:
        return str(error)
    except AssertionError as error:  # One in `moves` leaves a question as a `RulesError`.
        return assert_message(error, rules.name)
    return None


def _referee(function: Callable[..., object], case: object) -> None:
    # Whoever writes `return x == y` or `return "wrong"` would otherwise accept every output.
    if (result := call(function, case, {})) is not None and result is not True:
        raise RulesError("a result does not reject an output; help: write `assert`")


def _compare(answer: list[Item], words: ProgramWords) -> None:
    for item in answer:
        if isinstance(item, Approx):
            _expect_near(item, words)
        elif isinstance(item, AnyOf):
            _expect_any(item, words)
        else:
            _expect_text(item, words)


def _unexpected(expected: str, found: bytes) -> ReadError:
    instead = f"found {shown(found)}" if found else "but the output ends"
    return ReadError(f"expected {expected}, {instead}")


def _expect_text(text: str, words: ProgramWords) -> None:
    expected = text.encode().split()
    for start in range(0, len(expected), BATCH):
        batch = expected[start : start + BATCH]
        if len(batch) > 1 and words.take_if_equal(batch):
            continue
        for word in batch:
            if (found := words.take(len(word))).lower() != word.lower():
                raise _unexpected(shown(word), found)


def _expect_any(choice: AnyOf, words: ProgramWords) -> None:
    outputs, index = choice.sorted_words, 0
    # No output starts with another, so one that has ended is the only one left.
    while index < len(outputs[0]):
        found = words.take(max(len(output[index]) for output in outputs))
        word = found.lower()
        outputs = [output for output in outputs if output[index] == word]
        if not outputs:
            example = shown(b" ".join(choice.text.encode().split()))
            raise _unexpected(f"a right output such as {example}", found)
        index += 1


def _expect_near(number: Approx, words: ProgramWords) -> None:
    longest = LONGEST_NUMBER + len(number.text)
    found = words.take(longest)
    value = _parse_number(found) if len(found) <= longest else None
    if value is None or not number.allows(value):
        raise _unexpected(f"{number.text}, within 1e-{number.digits}", found)


def _parse_number(word: bytes) -> Fraction | None:
    if not (match := re.fullmatch(_NUMBER, word)):
        return None
    whole, decimals, exponent = match[1], match[2] or b"", int(match[3] or 0)
    if abs(exponent) > _LARGEST_EXPONENT:
        return None
    power = exponent - len(decimals)
    return Fraction(int(whole + decimals) * 10 ** max(power, 0), 10 ** max(-power, 0))
