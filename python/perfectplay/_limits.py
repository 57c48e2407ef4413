"""Lifts Python's limits on recursion and on integers, as far as the system's limits allow."""

from __future__ import annotations

import _thread
import resource
import sys
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# The command allows 500,000 nested calls, and Python counts some calls more than once.
RECURSION_LIMIT = 1_000_000
# Up to CPython 3.10 every call uses the C stack, and later those through `@cache` still do.
STACK_BYTES_PER_CALL = 2048 if sys.implementation.name == "pypy" else 1024
# The pages that no call reaches cost no memory.
STACK_BYTES = 2 << 30
# A thread's whole stack counts as address space, and so does a second one that PyPy keeps.
STACK_SHARE_OF_ADDRESS_SPACE = 8
# Linux keeps 128 MiB free for the main stack, whatever its limit was at the start.
MAIN_STACK_BYTES = 120 << 20


def without_limits(function: Callable[[], Result]) -> Result:
    """Calls `function` with room for deep recursion, and for integers of any length as text."""
    if hasattr(sys, "set_int_max_str_digits"):  # Versions without it have no such limit.
        sys.set_int_max_str_digits(0)
    wanted = _within(
        STACK_BYTES,
        resource.getrlimit(resource.RLIMIT_AS)[0],
        STACK_SHARE_OF_ADDRESS_SPACE,
    )
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    size = _within(wanted, soft)
    if size < wanted:
        if wait := _start_thread(function, wanted):
            return wait()
        # A judge may forbid threads.
        if sys.platform == "linux" and size < MAIN_STACK_BYTES:
            size = _within(min(wanted, MAIN_STACK_BYTES), hard)
            resource.setrlimit(resource.RLIMIT_STACK, (size, hard))
    return _call_with_stack(function, size)


def _within(size: int, limit: int, share: int = 1) -> int:
    return size if limit == resource.RLIM_INFINITY else min(size, limit // share)


def _call_with_stack(function: Callable[[], Result], size: int) -> Result:
    sys.setrecursionlimit(min(size // STACK_BYTES_PER_CALL, RECURSION_LIMIT))
    return function()


def _start_thread(function: Callable[[], Result], size: int) -> Callable[[], Result] | None:
    """Only a new thread can choose its stack. Returns what waits for its result, if it starts."""
    results: list[Result] = []
    errors: list[BaseException] = []
    working = _thread.allocate_lock()

    def work() -> None:
        try:
            results.append(_call_with_stack(function, size))
        except BaseException as error:
            errors.append(error)
        finally:
            working.release()

    def wait() -> Result:
        working.acquire()
        if errors:
            raise errors[0]
        return results[0]

    working.acquire()
    try:
        _thread.stack_size(size >> 20 << 20)  # Whole pages.
        _thread.start_new_thread(work, ())
    except RuntimeError:
        return None
    return wait
