"""Freezes a large case or parameter once, however often it is passed."""

from collections import OrderedDict
from collections.abc import Collection, Hashable
from functools import cached_property
from itertools import chain
from operator import is_
from typing import Any

from ._positions import FrozenDict, freeze, is_flat, key_of

# A list or tuple of up to this length is taken apart, as `graph, query` is new in every case.
SHORT = 8
REMEMBERED = 1024


class _Snapshot:
    """A collection as it was when it was frozen."""

    def __init__(self, original: object) -> None:
        self.original = original  # While it lives, no other value can get its `id`.
        self.frozen = freeze(original, keep_order=True)
        self.mutables = _mutables_in(original)
        self.lengths = list(map(len, self.mutables))
        self.items = list(chain.from_iterable(self.mutables))

    def is_current(self) -> bool:
        # Python does not report changes, so lists, sets and dicts must be scanned. Tuples need not.
        return list(map(len, self.mutables)) == self.lengths and all(
            map(is_, chain.from_iterable(self.mutables), self.items)
        )

    @cached_property
    def token(self) -> object:
        """Stands for the value in a key, and takes no time to hash."""
        return _tokens.setdefault(key_of(self.frozen), object())


_snapshots: OrderedDict[int, _Snapshot] = OrderedDict()
_tokens: dict[Hashable, object] = {}


def shared_value(value: Any) -> Any:
    """A case or a parameter, frozen. Its dicts keep their order."""
    if type(value) is int:
        return value
    if _is_short(value):
        return tuple(map(shared_value, value))
    return _snapshot(value).frozen if _is_collection(value) else freeze(value)


def shared_key(value: Any) -> Hashable:
    """A key that is the same for all values that are the same once frozen."""
    if _is_short(value):
        return tuple(map(shared_key, value))
    return _snapshot(value).token if _is_collection(value) else key_of(freeze(value))


def _is_short(value: object) -> bool:
    return isinstance(value, (list, tuple)) and len(value) <= SHORT


def _is_collection(value: object) -> bool:
    return isinstance(value, (list, tuple, set, frozenset, dict))


def _snapshot(value: object) -> _Snapshot:
    snapshot = _snapshots.pop(id(value), None)
    if snapshot is None or not snapshot.is_current():
        snapshot = _Snapshot(value)
    _snapshots[id(value)] = snapshot
    if len(_snapshots) > REMEMBERED:
        _snapshots.popitem(last=False)
    return snapshot


def _mutables_in(root: object) -> list[Collection[object]]:
    found: list[Collection[object]] = []
    pending = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, (list, set)):
            found.append(value)
        if isinstance(value, (list, tuple)):
            pending += () if is_flat(value) else value
        elif isinstance(value, dict) and not isinstance(value, FrozenDict):
            found += value.keys(), value.values()
            pending += value.values()
    return found
