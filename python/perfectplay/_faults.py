"""Describes a fault in one line, for a judge that shows no traceback."""

from __future__ import annotations

from ._errors import ReadError, RulesError

_LONGEST_MESSAGE = 500


def assert_message(error: AssertionError, rules_name: str) -> str:
    return _cut(str(error)) or f"an `assert` fails{_place(error, rules_name)}"


def describe(error: BaseException, rules_name: str) -> str:
    is_ours = isinstance(error, (ReadError, RulesError))
    text = str(error) if is_ours else f"{type(error).__name__}: {error}".removesuffix(": ")
    return _cut(text) + _place(error, rules_name)


def one_line(text: str) -> str:
    """The text in printable ASCII. It may hold a program's junk, and CMS fails on other bytes."""
    return "".join(letter if " " <= letter <= "~" else ascii(letter)[1:-1] for letter in text)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}..."


def _place(error: BaseException | None, rules_name: str) -> str:
    """The line of the rules file that was running last, if any."""
    place = ""
    while error is not None:
        step = error.__traceback__
        while step is not None:
            if step.tb_frame.f_code.co_filename == rules_name:
                place = f" ({rules_name}:{step.tb_lineno})"
            step = step.tb_next
        error = error.__cause__
    return place
