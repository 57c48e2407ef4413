"""Prints the answer to each case of an input, under the rules in a file."""

import argparse
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import _input, _launch, _rules
from ._input import InputError
from ._positions import Sum
from ._questions import outcome, score
from ._rules import Function, Rules, RulesError
from ._shared import shared_value

FAILURE = 2
# Endless recursion leaves a million calls, which would take long to format.
SHOWN_CALLS = 100


def read_cases(cases: Function, text: str) -> Iterator[Any]:
    _input.tokens.load(text)
    with _rules.running("cases"):
        for case in cases():
            yield shared_value(case)
    if _input.tokens.unread:
        raise InputError(f"found {_input.tokens.unread[0][1]!r} after the last case")


def read_positions(moves: Function, text: str) -> Iterator[Any]:
    """The input of a file without `cases`: one position a line."""
    size = _rules.arity(moves)
    for line in text.splitlines():
        numbers = tuple(map(_input.parse_integer, line.split()))
        if not numbers:
            continue
        if size is None:
            yield numbers
            continue
        if size == 0 or len(numbers) % size:
            raise InputError(f"expected groups of {size} numbers, found {line!r}")
        groups = [numbers[start : start + size] for start in range(0, len(numbers), size)]
        states = numbers if size == 1 else groups
        yield states[0] if len(states) == 1 else Sum(*states)


def output_of(rules: Rules, case: object) -> str:
    with _rules.running("answer"):
        if rules.answer:
            output = _rules.call(rules.answer, case, {})
        elif rules.play.kind == "scoring":
            output = score(case)
        else:
            output = {1: "First", 0: "Draw", -1: "Second"}[outcome(case)]
    return " ".join(map(str, output)) if isinstance(output, (list, tuple)) else str(output)


def solve(rules: Rules, text: str) -> int:
    """Returns the exit status. A fault in one case prints `error`, and the next is still solved."""
    status = 0
    cases = read_cases(rules.cases, text) if rules.cases else read_positions(rules.moves, text)
    for number, case in enumerate(cases, start=1):
        try:
            print(output_of(rules, case))
        except Exception:
            print("error")
            report = traceback.format_exc(limit=-SHOWN_CALLS)
            print(f"error: case {number}:\n{report}", end="", file=sys.stderr)
            status = FAILURE
    return status


def run(path: Path, input_name: str) -> int:
    try:
        rules = _rules.load(path)
        if input_name == "-":
            return solve(rules, sys.stdin.read())
        return solve(rules, Path(input_name).read_text(encoding="utf-8"))
    except (InputError, RulesError, OSError, UnicodeError) as error:
        print(f"error: {error}", file=sys.stderr)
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
    arguments = parser.parse_args()
    return _launch.without_limits(lambda: run(arguments.rules, arguments.input))


if __name__ == "__main__":
    sys.exit(main())
