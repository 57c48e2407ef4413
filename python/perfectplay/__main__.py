"""Prints the answer to each case of an input, under the rules in a file."""

from __future__ import annotations

import argparse
import os
import re
import sys
import traceback
from pathlib import Path

from . import _launch, _rules
from ._cases import answer_of, read_cases
from ._errors import ReadError, RulesError
from ._faults import one_line
from ._judging import Program, find_wrong
from ._limits import without_limits
from ._output import printed
from ._rules import Rules
from ._words import Words

WRONG = 1
FAILURE = 2
# Endless recursion leaves a million calls, which would take long to format.
SHOWN_CALLS = 100


def solve(rules: Rules, data: bytes) -> int:
    """Returns the exit status. A fault in one case prints `error`, and the next is still solved."""
    status = 0
    for number, case in enumerate(read_cases(rules, Words(data)), start=1):
        try:
            print(printed(answer_of(rules, case)))
        except Exception:
            print("error")
            report = traceback.format_exc(limit=-SHOWN_CALLS)
            print(f"error: case {number}:\n{report}", end="", file=sys.stderr)
            status = FAILURE
    return status


def check(rules: Rules, data: bytes, output_name: str) -> int:
    """Returns the exit status. What an interactor says goes to standard error."""
    output = sys.stdin.fileno() if output_name == "-" else os.open(output_name, os.O_RDONLY)
    reason = find_wrong(rules, data, Program(output, os.dup(sys.stderr.fileno())))
    print("ok" if reason is None else f"wrong: {one_line(reason)}")
    return 0 if reason is None else WRONG


def read_input(name: str) -> bytes:
    text = sys.stdin.read() if name == "-" else Path(name).read_text(encoding="utf-8")
    # Pasted text may have no-break spaces and the like.
    return (text if text.isascii() else re.sub(r"[^\S\n]", " ", text)).encode()


def run(path: Path, input_name: str, output_name: str | None) -> int:
    try:
        rules = _rules.load(path.read_bytes(), str(path))
        data = read_input(input_name)
        return solve(rules, data) if output_name is None else check(rules, data, output_name)
    except (ReadError, RulesError, OSError, UnicodeError) as error:
        print(f"error: {error}", file=sys.stderr)
    except Exception:
        # Python's own exit status would be that of a wrong output.
        traceback.print_exc(limit=-SHOWN_CALLS)
    return FAILURE


def main() -> int:
    if _launch.is_command(sys.argv[1:]):
        _launch.become_command(sys.argv[1:])
        print(
            "error: `python3 -m perfectplay` takes a rules file, and the `perfectplay` program was "
            f"not found; help: install it, and run `perfectplay {sys.argv[1]}`",
            file=sys.stderr,
        )
        return FAILURE
    parser = argparse.ArgumentParser(prog="python3 -m perfectplay", description=__doc__)
    parser.add_argument("rules", type=Path, metavar="RULES.py")
    parser.add_argument("input", nargs="?", default="-", metavar="INPUT", help="default: stdin")
    parser.add_argument(
        "--check",
        metavar="OUTPUT",
        help="judge a program's output, or its side of a dialogue, instead; - is stdin",
    )
    arguments = parser.parse_args()
    if arguments.input == arguments.check == "-":
        parser.error("INPUT and OUTPUT cannot both be standard input")
    return without_limits(lambda: run(arguments.rules, arguments.input, arguments.check))


if __name__ == "__main__":
    sys.exit(main())
