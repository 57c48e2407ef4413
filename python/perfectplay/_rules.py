"""The rules file that is loaded."""

from __future__ import annotations
import __future__

from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from . import _roles
from ._errors import RulesError
from ._misspelt import find_misspelt, with_inner, without_cache
from ._older import add_missing_tools
from ._play import KINDS, Play
from ._running import Running

Function = Callable[..., Any]

# Flags of a code object. `inspect` names them too, but takes long to import.
_HAS_VARARGS = 0x04
_IS_GENERATOR = 0x20


class Rules:
    """What a rules file defines."""

    def __init__(self, source: bytes, name: str) -> None:
        # Compiling bytes lets Python deal with a byte-order mark and with any line ends.
        # The command ignores annotations, so they are not evaluated here either.
        # Verdicts rest on `assert`, so it stays even under `python3 -O`.
        code = compile(source, name, "exec", __future__.annotations.compiler_flag, optimize=0)
        names: dict[str, Any] = {"__name__": "rules"}
        _roles.marked.clear()
        add_missing_tools()
        with Running("the top level"):
            exec(code, names)
        if "moves" not in names:
            raise RulesError("the file must define `moves`")
        roles = {role: without_cache(function) for role, function in _roles.marked}
        if len(_roles.marked) > 1:
            raise RulesError("a file may have only one `@checker` or `@interactor`")
        if mistake := find_misspelt(code, names, roles):
            raise RulesError(mistake)
        if "answer" in names and "cases" not in names:
            raise RulesError("a file that defines `answer` must define `cases` too")
        for role, function in roles.items():
            _check_role(role, function, names)
        play = names.get("PLAY", "normal")
        if not isinstance(play, Play) and play not in KINDS:
            raise RulesError('`PLAY` must be "normal", "misere", "scoring" or a `Play(...)`')

        # A cache would hand out a generator that is used up, and would take True for 1.
        self.moves: Function = without_cache(names["moves"])
        self.cases: Function | None = without_cache(names.get("cases"))
        self.answer: Function | None = without_cache(names.get("answer"))
        self.checker: Function | None = roles.get("@checker")
        self.interactor: Function | None = roles.get("@interactor")
        self.subtasks = names.get("SUBTASKS") or [("all", 100, None)]
        self.name = name
        self.uses_play_object = isinstance(play, Play)
        self.play = play if isinstance(play, Play) else Play(play)
        self.mentions = {name for inner in with_inner(code) for name in inner.co_names}
        self.takes_player = "player" in _keyword_only(self.moves)
        if self.play.partisan and not self.takes_player:
            raise RulesError(
                "with `partisan=True`, `moves` must be told who moves; "
                "help: give it the keyword-only argument `player`, as in `moves(heap, *, player)`"
            )


def _check_role(role: str, function: Function, names: dict[str, Any]) -> None:
    if "cases" not in names:
        raise RulesError(f"a file with `{role}` must define `cases` too")
    # Calling a generator runs none of it, so every output would pass.
    if _code_of(function).co_flags & _IS_GENERATOR:
        raise RulesError(f"a function with `{role}` cannot `yield`; help: use `assert`")
    for name in "moves", "cases", "answer":
        if without_cache(names.get(name)) is function:
            raise RulesError(f"`{name}` cannot have `{role}`; help: write another function for it")


_loaded: list[Rules] = []


def load(source: bytes, name: str) -> Rules:
    """Makes a file the one that questions are about."""
    _loaded[:] = [Rules(source, name)]
    return _loaded[0]


def loaded() -> Rules:
    return _loaded[0]


def _code_of(function: Any) -> CodeType:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    if not isinstance(code := getattr(function, "__code__", None), CodeType):
        raise RulesError(f"expected a function made by `def` or `lambda`, found {function!r}")
    return code


def _keyword_only(function: Function) -> tuple[str, ...]:
    code = _code_of(function)
    return code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]


@cache
def arity(function: Function) -> int | None:
    """The number of positional parameters, or `None` with `*args`."""
    code = _code_of(function)
    return None if code.co_flags & _HAS_VARARGS else code.co_argcount


def call(function: Function, value: Any, parameters: dict[str, Any]) -> Any:
    """Calls `moves` on a state, or a function such as `answer` on a case."""
    if arity(function) == 1:
        return function(value, **parameters)
    if not isinstance(value, tuple):
        raise RulesError(
            f"expected a tuple of arguments for `{function.__name__}`, found {value!r}"
        )
    return function(*value, **parameters)
