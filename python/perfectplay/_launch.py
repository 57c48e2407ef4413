"""Starts the work: the `perfectplay` program, or a function that Python's limits would stop."""

import os
import re
import shutil
import sys
import sysconfig
import threading
from collections.abc import Callable
from concurrent.futures import Future

# The command allows 500,000 nested calls, and Python counts some calls more than once.
RECURSION_LIMIT = 1_000_000
# Python 3.10 uses the C stack for every call. The pages that no call reaches cost no memory.
STACK_BYTES_PER_CALL = 2048


def is_command(words: list[str]) -> bool:
    """Whether the first word is like `solve`, and is not a rules file."""
    return bool(words and re.fullmatch("[a-z]+", words[0]) and not os.path.isfile(words[0]))


def become_command(words: list[str]) -> None:
    """Replaces this process by the `perfectplay` program. Returns if that is not installed."""
    # pip's folders come first: people type `python3 -m` when those are not on the PATH.
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    if program := shutil.which("perfectplay", path=os.pathsep.join(folders + os.get_exec_path())):
        os.execv(program, [program, *words])


def without_limits(function: Callable[[], int]) -> int:
    """Calls `function` with room for deep recursion, and for integers of any length as text."""
    if hasattr(sys, "set_int_max_str_digits"):  # New in Python 3.10.7, with the limit itself.
        sys.set_int_max_str_digits(0)
    result: Future[int] = Future()

    def work() -> None:
        try:
            result.set_result(function())
        except BaseException as error:
            result.set_exception(error)

    # Only a new thread can choose the size of its stack.
    for depth in RECURSION_LIMIT, RECURSION_LIMIT // 10, RECURSION_LIMIT // 100:
        sys.setrecursionlimit(depth)
        threading.stack_size((depth * STACK_BYTES_PER_CALL) >> 20 << 20)  # Whole pages.
        try:
            threading.Thread(target=work, daemon=True).start()
        except RuntimeError:  # The system limits the address space.
            continue
        return result.result()
    return function()
