"""Gives an older Python, as judges have, the functions of `itertools` that rules may import."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any


def _pairwise(items: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    earlier, later = itertools.tee(items)
    next(later, None)
    return zip(earlier, later)  # noqa: B905


def _batched(items: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    rest = iter(items)
    return iter(lambda: tuple(itertools.islice(rest, n)), ())


def add_missing_tools() -> None:
    for name, function in ("pairwise", _pairwise), ("batched", _batched):
        if not hasattr(itertools, name):
            setattr(itertools, name, function)
