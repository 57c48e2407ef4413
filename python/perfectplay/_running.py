"""Which function of the rules file is running, and so what may be called."""

from __future__ import annotations

from ._errors import RulesError
from ._words import Words


class Running:
    """A context in which `function` runs. It may read `words`, if it has any."""

    def __init__(self, function: str, words: Words | None = None) -> None:
        self.function = function
        self.words = words

    def __enter__(self) -> None:
        _stack.append(self)

    def __exit__(self, *_: object) -> None:
        _stack.pop()


_stack: list[Running] = []


def is_any_running() -> bool:
    return bool(_stack)


def require_running(functions: tuple[str, ...], action: str) -> None:
    if not _stack or _stack[-1].function not in functions:
        raise _refusal(functions, action)


def current_words() -> Words:
    """What the reading functions read."""
    if not _stack or (words := _stack[-1].words) is None:
        raise _refusal(("cases", "@checker", "@interactor"), "read")
    return words


def _refusal(functions: tuple[str, ...], action: str) -> RulesError:
    names = ", ".join(f"`{function}`" for function in functions)
    callers = "it calls" if len(functions) == 1 else "they call"
    place = "" if _stack else ", in a file that `python3 -m perfectplay RULES.py` runs"
    return RulesError(f"only {names} and what {callers} may {action}{place}")
