"""Memoised recursion that does not use Python's stack, since play can go far deeper."""

from collections.abc import Callable, Generator, Hashable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

# A definition yields each key whose result it needs, and is sent that result.
Steps = Generator[Key, Result, Result]


class Memo(Generic[Key, Result]):
    """The function that a definition describes. It remembers every result, and none may be `None`.

    If a result depends on itself, `cycle_error` makes the exception from the keys on the cycle.
    """

    def __init__(
        self,
        definition: Callable[[Key], Steps[Key, Result]],
        cycle_error: Callable[[list[Key]], Exception] = RecursionError,
    ) -> None:
        self._definition = definition
        self._cycle_error = cycle_error
        # A definition may look here first, which is quicker than to yield.
        self.known: dict[Key, Result] = {}

    def __call__(self, start: Key) -> Result:
        table = self.known
        if start in table:
            return table[start]
        stack = [(start, self._definition(start))]
        depths = {start: 0}
        reply: Any = None
        while stack:
            key, steps = stack[-1]
            try:
                needed = steps.send(reply)
            except StopIteration as finished:
                reply = table[key] = finished.value
                del depths[key]
                stack.pop()
                continue
            reply = table.get(needed)
            if reply is None:
                if needed in depths:
                    raise self._cycle_error([earlier for earlier, _ in stack[depths[needed] :]])
                depths[needed] = len(stack)
                stack.append((needed, self._definition(needed)))
        return table[start]
