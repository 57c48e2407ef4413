"""The rules file that is loaded, and which of its functions is running."""

import __future__

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ._misspelt import find_misspelt, with_inner, without_cache
from ._play import KINDS, Play

Function = Callable[..., Any]


class RulesError(Exception):
    """A fault in the rules file that Python itself would let pass."""


class Rules:
    """What a rules file defines."""

    def __init__(self, path: Path) -> None:
        # Compiling bytes lets Python deal with a byte-order mark and with any line ends.
        # The command ignores annotations, so they are not evaluated here either.
        code = compile(path.read_bytes(), path, "exec", __future__.annotations.compiler_flag)
        names: dict[str, Any] = {"__name__": "rules"}
        exec(code, names)
        if "moves" not in names:
            raise RulesError("the file must define `moves`")
        if mistake := find_misspelt(code, names):
            raise RulesError(mistake)
        if "answer" in names and "cases" not in names:
            raise RulesError("a file that defines `answer` must define `cases` too")
        play = names.get("PLAY", "normal")
        if not isinstance(play, Play) and play not in KINDS:
            raise RulesError('`PLAY` must be "normal", "misere", "scoring" or a `Play(...)`')

        # A cache would hand out a generator that is used up, and would take True for 1.
        self.moves: Function = without_cache(names["moves"])
        self.cases: Function | None = without_cache(names.get("cases"))
        self.answer: Function | None = without_cache(names.get("answer"))
        self.uses_play_object = isinstance(play, Play)
        self.play = play if isinstance(play, Play) else Play(play)
        self.mentions = {name for inner in with_inner(code) for name in inner.co_names}
        self.takes_player = "player" in _signature(self.moves).kwonlyargs
        if self.play.partisan and not self.takes_player:
            raise RulesError(
                "with `partisan=True`, `moves` must be told who moves; "
                "help: give it the keyword-only argument `player`, as in `moves(heap, *, player)`"
            )


_loaded: Rules | None = None
_running: list[str] = []


def load(path: Path) -> Rules:
    """Makes a file the one that questions are about."""
    global _loaded
    _loaded = Rules(path)
    return _loaded


@cache
def _signature(function: Function) -> inspect.FullArgSpec:
    return inspect.getfullargspec(inspect.unwrap(function))


def arity(function: Function) -> int | None:
    """The number of positional parameters, or `None` with `*args`."""
    signature = _signature(function)
    return None if signature.varargs else len(signature.args)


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


def require_running(function_name: str, action: str) -> Rules:
    if _loaded is None:
        raise RulesError(
            f"only `{function_name}` and what it calls may {action}, "
            "in a file that `python3 -m perfectplay RULES.py` runs"
        )
    if _running[-1:] != [function_name]:
        raise RulesError(f"only `{function_name}` and what it calls may {action}")
    return _loaded
