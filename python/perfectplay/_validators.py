"""The validators of a problem package, in the protocols of Kattis and CMS.

A package embeds this module and the rules in one script, so nothing here may look for its own file.
"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

from . import _rules
from ._cases import read_all_cases
from ._errors import ReadError
from ._faults import assert_message, describe, one_line
from ._judging import Program, find_wrong
from ._limits import without_limits
from ._rules import Rules, call
from ._running import Running
from ._words import ExactWords

KATTIS_ACCEPTED, KATTIS_REJECTED = 42, 43
# In every protocol this exit status blames the jury, never the contestant.
FAILURE = 3

_STDIN, _STDOUT = 0, 1


class _Failure(Exception):
    """Nothing could be judged."""


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def main(role: str, rules_text: str, rules_name: str, arguments: list[str]) -> int:
    """Runs as the validator for `role`, which is "input", "kattis" or "cms".

    Returns the exit status.
    """
    validator = _Validator(rules_text, rules_name, arguments)
    serve = {"input": validator.input, "kattis": validator.kattis, "cms": validator.cms}[role]
    try:
        return serve()
    except (_Failure, OSError) as error:
        print(one_line(f"FAIL {error}"), file=sys.stderr)
        return FAILURE


class _Validator:
    def __init__(self, rules_text: str, rules_name: str, arguments: list[str]) -> None:
        self._rules_text = rules_text
        self._rules_name = rules_name
        self._arguments = arguments

    def input(self) -> int:
        """Kattis's input validator."""
        subtask = _parse_subtask(self._arguments)
        reason = self._judge(lambda rules: _find_invalid(rules, sys.stdin.buffer.read(), subtask))
        if reason is None:
            return KATTIS_ACCEPTED
        print(one_line(f"invalid input: {reason}"), file=sys.stderr)
        return KATTIS_REJECTED

    def kattis(self) -> int:
        """Kattis's output validator, or its interactive one. The rules replace ANSWER and FLAG."""
        if len(self._arguments) < 3:
            raise _Failure("expected the arguments INPUT ANSWER FEEDBACK_DIR [FLAG]...")
        input_name, _, folder = self._arguments[:3]

        def judge(rules: Rules) -> str | None:
            program = Program(_STDIN, _STDOUT if rules.interactor else None)
            return find_wrong(rules, _read_file(input_name), program)

        try:
            reason = self._judge(judge)
        except _Failure as failure:
            for name in "judgeerror.txt", "judgemessage.txt":
                _write_line(os.path.join(folder, name), one_line(f"FAIL {failure}"))
            raise
        _write_line(os.path.join(folder, "judgemessage.txt"), _ruling(reason))
        print(_ruling(reason), file=sys.stderr)
        return KATTIS_ACCEPTED if reason is None else KATTIS_REJECTED

    def cms(self) -> int:
        """CMS's checker, or the manager of a Communication task."""
        reason = self._manage() if len(self._arguments) == 2 else self._check()
        print("1.0" if reason is None else "0.0")
        # CMS shows the first line to the contestant, so the reason goes on the second.
        print("translate:success" if reason is None else "translate:wrong", file=sys.stderr)
        print(f"ADMIN_MESSAGE: {_ruling(reason)}", file=sys.stderr)
        return 0

    def _check(self) -> str | None:
        if len(self._arguments) != 3:
            raise _Failure("expected the arguments INPUT ANSWER OUTPUT, or two FIFOs")
        data = _read_file(self._arguments[0])
        return self._judge_for_cms(data, Program(os.open(self._arguments[2], os.O_RDONLY)), False)

    def _manage(self) -> str | None:
        # Opening a FIFO waits for its other end, and CMS opens the program's input first.
        to_program = os.open(self._arguments[1], os.O_WRONLY)
        from_program = os.open(self._arguments[0], os.O_RDONLY)
        return self._judge_for_cms(sys.stdin.buffer.read(), Program(from_program, to_program), True)

    def _judge_for_cms(self, data: bytes, program: Program, is_manager: bool) -> str | None:
        def judge(rules: Rules) -> str | None:
            if bool(rules.interactor) != is_manager:
                raise _Failure("a task needs a manager exactly if its rules have an `@interactor`")
            return find_wrong(rules, data, program)

        return self._judge(judge)

    def _judge(self, judge: Callable[[Rules], str | None]) -> str | None:
        """Loads the rules and calls `judge`, which returns why it rejects, if it does."""

        def load_and_judge() -> str | None:
            return judge(_rules.load(self._rules_text.encode(), self._rules_name))

        try:
            # Both streams belong to the protocol, so a `print` in the rules must reach neither.
            with redirect_stdout(_Discard()), redirect_stderr(_Discard()):
                return without_limits(load_and_judge)
        except (_Failure, OSError) as error:
            raise _Failure(error) from error
        except ReadError as error:
            raise _Failure(f"the input is invalid: {describe(error, self._rules_name)}") from error
        except (Exception, SystemExit) as error:
            raise _Failure(f"the rules fail: {describe(error, self._rules_name)}") from error


def _parse_subtask(arguments: list[str]) -> int | None:
    if not arguments:
        return None
    if len(arguments) != 2 or arguments[0] != "--subtask" or not arguments[1].isdecimal():
        raise _Failure(f"expected no arguments or `--subtask N`, found {arguments}")
    return int(arguments[1])


def _find_invalid(rules: Rules, data: bytes, subtask: int | None) -> str | None:
    if subtask is not None and not 1 <= subtask <= len(rules.subtasks):
        raise _Failure(f"expected a subtask from 1 to {len(rules.subtasks)}, found {subtask}")
    words = ExactWords(data)
    try:
        cases = read_all_cases(rules, words)
    except ReadError as error:
        return f"line {words.line_number()}: {describe(error, rules.name)}"
    except AssertionError as error:
        return f"line {words.line_number()}: {assert_message(error, rules.name)}"
    if subtask is None:
        return None
    name, _, fits = rules.subtasks[subtask - 1]
    with Running("fits"):
        for number, case in enumerate(cases, start=1):
            if fits is not None and not call(fits, case, {}):
                return f"case {number} does not fit subtask {subtask} ({name})"
    return None


def _ruling(reason: str | None) -> str:
    """Hydro reads the verdict from testlib's prefixes, space included."""
    return "ok the output is right" if reason is None else one_line(f"wrong answer {reason}")


def _read_file(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read()


def _write_line(name: str, line: str) -> None:
    with open(name, "wb") as file:
        file.write(f"{line}\n".encode())
