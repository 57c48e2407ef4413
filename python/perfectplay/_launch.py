"""Hands a command such as `solve` to the `perfectplay` program."""

import os
import re


def is_command(words: list[str]) -> bool:
    """Whether the first word is like `solve`, and is not a rules file."""
    return bool(words and re.fullmatch("[a-z]+", words[0]) and not os.path.isfile(words[0]))


def become_command(words: list[str]) -> None:
    """Replaces this process by the `perfectplay` program. Returns if that is not installed."""
    # These take long to import, and a rules file needs neither.
    import shutil
    import sysconfig

    # pip's folders come first: people type `python3 -m` when those are not on the PATH.
    is_new = hasattr(sysconfig, "get_preferred_scheme")  # From Python 3.10.
    user = sysconfig.get_preferred_scheme("user") if is_new else "posix_user"
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", user)]
    if program := shutil.which("perfectplay", path=os.pathsep.join(folders + os.get_exec_path())):
        os.execv(program, [program, *words])
