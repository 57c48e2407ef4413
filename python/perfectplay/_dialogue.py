"""The interactor's side of a dialogue with a program."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ._errors import RulesError
from ._output import text_of
from ._positions import in_order
from ._running import require_running

Choice = TypeVar("Choice")

_MASK = 2**64 - 1


class _Dialogue:
    def __init__(self, input_data: bytes, send: Callable[[bytes], object]) -> None:
        # It takes long to import, and only an interactor needs it.
        from hashlib import sha256

        self.send = send
        # Only the words count, so that a test with other line ends is played in the same way.
        digest = sha256(b"\n".join([*input_data.split(), b""])).digest()
        self._state = int.from_bytes(digest[:8], "big")

    def random(self) -> int:
        """One step of splitmix64. The command must draw the very same numbers."""
        mixed = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK
        return mixed ^ mixed >> 31


_started: list[_Dialogue] = []


def start_dialogue(input_data: bytes, send: Callable[[bytes], object]) -> None:
    _started[:] = [_Dialogue(input_data, send)]


def say(*items: object) -> None:
    """Sends the program one line, with spaces between the items."""
    require_running(("@interactor",), "use `say`")
    _started[0].send(f"{text_of(items)}\n".encode())


def pick(items: Iterable[Choice]) -> Choice:
    """One of the items, at random. The same input always gives the same picks."""
    require_running(("@interactor",), "use `pick`")
    choices: Any = items if isinstance(items, range) else in_order(items)
    if not choices:
        raise RulesError("`pick` needs an item to choose from")
    # `len` fails on a range of 2**63 items.
    count = choices.index(choices[-1]) + 1 if isinstance(items, range) else len(choices)
    choice: Choice = choices[_started[0].random() % count]
    return choice
