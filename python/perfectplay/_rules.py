"""The rules file that is loaded, and which of its functions is running."""

import __future__

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._misspelt import find_misspelt

Function = Callable[..., Any]

names: dict[str, Any] = {}
"""What the rules file defines. A process loads one file."""

_running: list[str] = []


class RulesError(Exception):
    """A fault in the rules file that Python itself would let pass."""


def load(path: Path) -> None:
    # Compiling bytes lets Python deal with a byte-order mark and with any line ends.
    # The command ignores annotations, so they are not evaluated here either.
    code = compile(path.read_bytes(), path, "exec", __future__.annotations.compiler_flag)
    names.update(__name__="rules")
    exec(code, names)
    if "moves" not in names:
        raise RulesError("the file must define `moves`")
    if mistake := find_misspelt(code, names):
        raise RulesError(mistake)
    names.setdefault("PLAY", "normal")
    if "answer" in names and "cases" not in names:
        raise RulesError("a file that defines `answer` must define `cases` too")
    if names["PLAY"] not in ("normal", "misere", "scoring"):
        raise RulesError('`PLAY` must be "normal", "misere" or "scoring"')


def arity(function: Function) -> int | None:
    """The number of positional parameters, or `None` with `*args`."""
    code = function.__code__
    return None if code.co_flags & inspect.CO_VARARGS else code.co_argcount


def call(function: Function, value: Any, parameters: dict[str, Any]) -> Any:
    """Calls `moves` on a state, or `answer` on a case."""
    if arity(function) == 1:
        return function(value, **parameters)
    if not isinstance(value, tuple):
        raise RulesError(
            f"expected a tuple of arguments for `{function.__name__}`, found {value!r}"
        )
    return function(*value, **parameters)


@contextmanager
def running(function_name: str) -> Iterator[None]:
    _running.append(function_name)
    try:
        yield
    finally:
        _running.pop()


def require_running(function_name: str, action: str) -> None:
    if not names:
        raise RulesError("no rules are loaded: run `python3 -m perfectplay RULES.py`")
    if _running[-1:] != [function_name]:
        raise RulesError(f"only `{function_name}` and what it calls may {action}")
