"""Finds what is meant as `cases`, `answer`, `PLAY` or `SUBTASKS`, but has another name, and a
checker or an interactor that lacks its decorator.

All are optional, so ignoring it would give the answers of another game or problem.
"""

from __future__ import annotations

import dis
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from ._play import Play

READING = {
    *("at_end", "read", "read_choice", "read_decimal", "read_graph", "read_grid", "read_list"),
    *("read_tree", "read_word", "readln"),
}
ASKING = {"distance", "grundy", "outcome", "probability", "score", "value", "wins"}
KNOWN = {"moves", "PLAY", "cases", "answer", "SUBTASKS"}
TALKING = {"pick", "say"}
ROLE_IMPORTS = {"checker", "interactor", "say"}
ROLE_BY_NAME = {
    **dict.fromkeys(("check", "checker"), "@checker"),
    **dict.fromkeys(("interact", "interactor"), "@interactor"),
}
MEMBER_OPERATIONS = "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"


def find_misspelt(top_level: CodeType, names: dict[str, Any], roles: dict[str, Any]) -> str | None:
    """The mistake, if any, in a file whose `top_level` has run and has defined `names`.

    `roles` has the function of each decorator, such as "@checker", that the file has used.
    """
    values = {name: without_cache(value) for name, value in names.items()}
    functions = {
        name: value.__code__
        for name, value in values.items()
        if isinstance(value, FunctionType) and value.__globals__ is names
    }
    used = {
        name
        for user in with_inner(top_level)
        for name in _operands(user, "LOAD_NAME", "LOAD_GLOBAL")
        if name not in functions or user not in with_inner(functions[name])
    }
    used |= {name for name in functions if values[name] in roles.values()}
    unused = [name for name in names if name not in used | KNOWN and not name.startswith("__")]

    def reaches(start: str, imports: set[str]) -> bool:
        pending, visited = [start], {start}
        while pending:
            name = pending.pop()
            if name not in functions:
                continue
            for code in with_inner(functions[name]):
                loaded = _operands(code, "LOAD_GLOBAL")
                members = _operands(code, *MEMBER_OPERATIONS)
                if imports & (members | {_imported_name(names.get(one)) for one in loaded}):
                    return True
                pending += loaded - visited
                visited |= loaded
        return False

    def is_answer(name: str) -> bool:
        # An answer by a formula asks for no value, so only its name can show what it is.
        is_alike = _distance(name.lower(), "answer") <= len(name) // 3
        return reaches(name, ASKING) or ("cases" in names and name in functions and is_alike)

    def role_meant_by(name: str) -> str | None:
        if "@interactor" not in roles and reaches(name, TALKING):
            return "@interactor"
        if not roles and name in ROLE_BY_NAME and reaches(name, READING):
            return ROLE_BY_NAME[name]
        return None

    for name in unused:
        if (role := role_meant_by(name)) and _imports_a_role(top_level, names):
            mistake = f"nothing uses `{name}`, and the file has no `{role}`"
            return f"{mistake}; help: write `{role}` on the line before it, or remove it"

    for name in () if roles else {"checker", "interactor"} & _operands(top_level, "IMPORT_FROM"):
        return f"the file imports `{name}`, but marks no function with it"

    tests: dict[str, Callable[[str], object]] = {
        "PLAY": lambda name: isinstance(names[name], Play) or _play_meant_by(name, names[name]),
        "cases": lambda name: reaches(name, READING),
        "answer": is_answer,
        "SUBTASKS": lambda name: _is_subtasks(names[name]),
    }
    for meant, is_meant in tests.items():
        if meant not in names and (name := next(filter(is_meant, unused), "")):
            play = _play_meant_by(name, names[name])
            remedy = f'write `PLAY = "{play}"`' if play else f"rename it to `{meant}`"
            mistake = f"nothing uses `{name}`, and the file defines no `{meant}`"
            return f"{mistake}; help: {remedy}, or remove it"
    return None


def without_cache(value: Any) -> Any:
    """The function under `@cache` or `@lru_cache`. Any other value is returned as it is."""
    while hasattr(value, "cache_info"):
        value = value.__wrapped__
    return value


def with_inner(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner(constant)


def _operands(code: CodeType, *operations: str) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _imported_name(value: object) -> str | None:
    """What this package calls `value`, whatever name the file has imported it under."""
    if isinstance(value, FunctionType) and value.__module__.startswith(f"{__package__}."):
        return value.__name__
    return None


def _imports_a_role(top_level: CodeType, names: dict[str, Any]) -> bool:
    members = (_operands(code, *MEMBER_OPERATIONS) for code in with_inner(top_level))
    return not ROLE_IMPORTS.isdisjoint(set(map(_imported_name, names.values())).union(*members))


def _play_meant_by(name: str, value: object) -> str | None:
    """The play that `MISERE = True` or `MODE = "misere"` asks for, unless it is the default."""
    for play in "misere", "scoring":
        if isinstance(value, str) and value.lower().replace("è", "e") == play:
            return play
        if isinstance(value, int) and value == 1 and play in name.lower().replace("è", "e"):
            return play
    return None


def _is_subtasks(value: object) -> bool:
    def is_subtask(entry: object) -> bool:
        if not isinstance(entry, (list, tuple)) or len(entry) != 3:
            return False
        name, points, fits = entry
        is_test = fits is None or isinstance(fits, FunctionType)
        return isinstance(name, str) and isinstance(points, int) and is_test

    return isinstance(value, (list, tuple)) and bool(value) and all(map(is_subtask, value))


def _distance(a: str, b: str) -> int:
    """The fewest letters to add, drop, replace or swap with a neighbour, to turn `a` into `b`."""
    rows = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            replaced = rows[i - 1][j - 1] + (a[i - 1] != b[j - 1])
            rows[i][j] = min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, replaced)
            if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                rows[i][j] = min(rows[i][j], rows[i - 2][j - 2] + 1)
    return rows[-1][-1]
