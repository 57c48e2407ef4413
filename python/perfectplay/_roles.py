"""The decorators that mark the function which judges a program."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import RulesError

Judge = TypeVar("Judge", bound=Callable[..., Any])

# The decorators of the file that is being loaded, each with its function.
marked: list[tuple[str, Callable[..., Any]]] = []


def checker(function: Judge) -> Judge:
    """Marks a function that takes a case as `answer` does, and reads a program's output for it.

    A failed read or `assert` is a wrong answer.
    """
    return _mark("@checker", function)


def interactor(function: Judge) -> Judge:
    """Like `checker`, for a function that also talks to the running program, with `say`."""
    return _mark("@interactor", function)


def _mark(role: str, function: Judge) -> Judge:
    if not callable(function) or sys._getframe(2).f_code.co_name != "<module>":
        raise RulesError(f"`{role}` must stand before a function at the top level")
    marked.append((role, function))
    return function
