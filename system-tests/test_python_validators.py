"""The Python module as the validators of a package, under CPython and under PyPy."""

import hashlib
import os
import random
import resource
import select
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

MODULE = Path(__file__).resolve().parent.parent / "python"
# Set MODULE_PYTHON to run the validators under another version of CPython.
PYTHONS = {"cpython": os.environ.get("MODULE_PYTHON", sys.executable), "pypy": "pypy3"}
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(MODULE)}
PATIENCE = 60
ACCEPTED, REJECTED, FAILED = 42, 43, 3

SCRIPT = """
import sys
from perfectplay._validators import main
with open("rules.py", encoding="utf-8", newline="") as file:
    sys.exit(main(sys.argv[1], file.read(), "rules.py", sys.argv[2:]))
"""
IMPORTS = "from perfectplay import *\nfrom fractions import Fraction\n"
NIM = "def moves(heap): yield from range(heap)\n"
ONE_CASE = NIM + "def cases(): yield readln(0, 9)\n"
HEAPS = NIM + "def cases():\n    while not at_end(): yield read_list(read(1, 9), 0, 99)\n"
ANY_MOVE = f"""{HEAPS}
@checker
def winning_move(heaps):
    claims_win = read_choice("Win", "Lose") == "Win"
    assert claims_win == wins(Sum(*heaps)), "the secret winner is the other"
    if claims_win:
        index = read(0, len(heaps) - 1)
        left = readln(0, heaps[index] - 1)
        assert not wins(Sum(*heaps[:index], left, *heaps[index + 1 :]))
"""
# The program must leave a multiple of 4, and the judge answers with any move.
MATCH = """
def moves(heap): yield from subtract(heap, (1, 2, 3))
def cases():
    while not at_end():
        heap = readln(1, 99)
        assert wins(heap), "the program cannot win"
        yield heap
@interactor
def match(heap):
    print("a stray line")
    while heap:
        say("heap", heap)
        heap -= readln(1, min(3, heap))
        assert not wins(heap), "that loses the secret"
        heap = pick(moves(heap)) if heap else 0
"""
PLAYER = "import sys\nfor line in sys.stdin: print(int(line.split()[1]) % 4, flush=True)\n"


def as_bytes(data):
    return data if isinstance(data, bytes) else data.encode()


class Package:
    """A folder with a validator's script, in which to run it."""

    def __init__(self, python, folder):
        self.python, self.folder = python, folder
        self.script = SCRIPT

    def command(self, rules, text, *arguments):
        (self.folder / "rules.py").write_text(IMPORTS + dedent(rules), encoding="utf-8")
        (self.folder / "in").write_bytes(as_bytes(text))
        return [self.python, "-c", self.script, *arguments]

    def run(self, command, data=b"", **options):
        options |= {"cwd": self.folder, "env": ENVIRONMENT, "timeout": PATIENCE}
        return subprocess.run(command, input=as_bytes(data), capture_output=True, **options)

    def start(self, command, **streams):
        return subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, bufsize=0, **streams)

    def feedback(self, name="judgemessage.txt"):
        path = self.folder / name
        return path.read_text(encoding="ascii") if path.exists() else None

    def validate(self, rules, text, *arguments, **options):
        ran = self.run(self.command(rules, "", "input", *arguments), text, **options)
        return SimpleNamespace(status=ran.returncode, message=ran.stderr.decode("ascii"))

    def judge(self, rules, text, output):
        ran = self.run(self.command(rules, text, "kattis", "in", "ans", "./", "a_flag"), output)
        return SimpleNamespace(status=ran.returncode, message=self.feedback(), said=ran.stdout)

    def talk(self, rules, text):
        command = self.command(rules, text, "kattis", "in", "ans", ".")
        return self.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def statuses(self, rules, texts, outputs=None):
        """The status for each input, or each output. One process does all, to save time."""
        self.script = dedent("""
            import ast, os, sys
            from perfectplay._validators import main
            for data in ast.literal_eval(open("all").read()):
                with open("one", "wb") as file:
                    file.write(data)
                os.dup2(os.open("one", os.O_RDONLY), 0)
                print(main(sys.argv[1], open("rules.py").read(), "rules.py", sys.argv[2:]))
        """)
        given = outputs or texts
        (self.folder / "all").write_text(repr([as_bytes(one) for one in given]))
        arguments = ("kattis", "in", "ans", ".") if outputs else ("input",)
        ran = self.run(self.command(rules, texts if outputs else "", *arguments))
        self.script = SCRIPT
        return dict(zip(given, map(int, ran.stdout.split()), strict=True))


def expected_statuses(accepted, rejected):
    return dict.fromkeys(accepted, ACCEPTED) | dict.fromkeys(rejected, REJECTED)


@pytest.fixture(params=PYTHONS)
def package(request, tmp_path):
    python = shutil.which(PYTHONS[request.param])
    assert python, f"{PYTHONS[request.param]} is not installed"
    return Package(python, tmp_path)


def reading(expression):
    return f"{NIM}def cases(): yield [{expression}]\n"


def answering(expression):
    return f"{ONE_CASE}def answer(n): return {expression}\n"


def checking(statement, role="checker"):
    return f"{ONE_CASE}@{role}\ndef judge(n): {statement}\n"


# Input validators


@pytest.mark.parametrize(
    ("rules", "valid", "invalid"),
    [
        (
            reading("read(-5, 5), readln(0, 5), read(0, 5)"),
            ["-1 2\n0\n"],
            [
                *("", "\n", "1 2\n3", "1 2\n3\n\n", "1 2 3\n", "1\n2\n3\n", " 1 2\n3\n"),
                *("1  2\n3\n", "1\t2\n3\n", "1 2 \n3\n", "1 2\r\n3\r\n", "1 2\n\n3\n"),
                *("01 2\n3\n", "+1 2\n3\n", "-0 2\n3\n", "1.0 2\n3\n", "6 2\n3\n", "\n1 2\n3\n"),
                *("\ufeff1 2\n3\n", "1 2\n3\n4\n", "1 2\n3\n# end\n", "١ 2\n3\n", b"\xff\0\n"),
            ],
        ),
        (
            reading("read_list(readln(0, 3), 0, 20), readln(0, 0)"),
            ["0\n\n0\n", "3\n1 2 20\n0\n"],
            [
                *("0\n0\n", "2\n1  2\n0\n", "2\n1\n2\n0\n", "2\n1 02\n0\n", "2\n1 1_0\n0\n"),
                *("2\n1 21\n0\n", "2 1 2\n0\n", "2\n1 2 0\n", "2\n-0 2\n0\n", "2\n 1 2\n0\n"),
            ],
        ),
        (reading("read_list(2, 0, 9, end=False), readln(0, 9)"), ["1 2 3\n"], ["1 2\n3\n"]),
        (
            reading("read_graph(3, readln(0, 2), weights=(5, 6)), readln(0, 0)"),
            ["0\n0\n", "2\n1 2 5\n2 3 6\n0\n"],
            ["0\n\n0\n", "2\n1 2 5 2 3 6\n0\n", "1\n1 2 3\n0\n", "1\n1 5 5\n0\n", "1\n1 2 5 0\n"],
        ),
        (
            reading("read_word('aä#', 0, 2), read_choice('A', end=False), read_grid(1, 2, '.')"),
            ["\nA ..\n", "ä#\nA ..\n"],
            ["A ..\n", " \nA ..\n", "a\na ..\n", "aaa\nA ..\n", "a\nA\n..\n", b"\xe4\nA ..\n"],
        ),
        (
            reading("read_decimal(-1, 10, 2)"),
            ["0\n", "0.5\n", "0.50\n", "-0.05\n", "10.0\n", "0.00\n", "-1\n"],
            [".5\n", "1.\n", "0.500\n", "00.5\n", "+1\n", "-0\n", "-0.0\n", "1e0\n", "1/2\n"],
        ),
        (
            "def moves(a, b): return []",
            ["1 2\n-3 4 5 6\n", f"{2**63 - 1} {-(2**63)}\n"],
            ["", "1 2", "1 2\n\n3 4\n", "1 2 \n", "1 2 3\n", "1,2\n", "01 2\n", f"{2**63} 0\n"],
        ),
        ("PLAY = 'scoring'\ndef moves(a): return []", ["1\n2\n"], ["1 2\n"]),
        (HEAPS, ["1 5\n2 5 5\n"], ["\n", "1 5\n\n1 5\n", "1 5\n\n", "1 5 1 5\n"]),
        (MATCH, ["5\n"], ["4\n", "5\n8\n"]),
    ],
)
def test_an_input_must_have_the_exact_layout(rules, valid, invalid, package):
    assert package.statuses(rules, valid + invalid) == expected_statuses(valid, invalid)


def test_a_fault_is_found_anywhere_in_a_long_list_or_graph(package):
    size = 3000
    rules = reading(f"read_list({size}, 0, 9999, True, without=[9999], ascending=True)")
    numbers = [str(number) for number in range(size)]
    faults = [
        " ".join([*numbers[:index], word, *numbers[index + 1 :]]) + "\n"
        for index in (1, 1023, 1024, 1025, size - 1)
        for word in (f"0{index}", f" {index}", f"\n{index}", str(index - 1), "9999", "10000", "x")
    ]
    faults.append(" ".join(numbers[1024:2048] + numbers[:1024] + numbers[2048:]) + "\n")
    valid = [" ".join(numbers) + "\n"]
    assert package.statuses(rules, valid + faults) == expected_statuses(valid, faults)

    edges = [f"{vertex} {vertex + 1}\n" for vertex in range(1, size)]
    faults = [
        "".join([*edges[:index], line, *edges[index + 1 :]])
        for index in (2, 1023, 1024, size - 2)
        for line in ("1 3\n", "0 1\n", edges[index][:-1] + " ", "\n" + edges[index])
    ]
    valid, rules = ["".join(edges)], reading(f"read_tree({size})")
    assert package.statuses(rules, valid + faults) == expected_statuses(valid, faults)


def test_an_invalid_input_is_explained(package):
    assert package.validate(MATCH, "5\n8\n").message == (
        "invalid input: line 2: the program cannot win\n"
    )
    assert package.validate(ONE_CASE, "5\r\n").message == (
        "invalid input: line 1: expected the white space '\\n', found '\\r\\n'\n"
    )


def test_every_case_must_fit_the_subtask(package):
    rules = HEAPS + "SUBTASKS = [('one', 30, lambda heaps: len(heaps) == 1), ('all', 70, None)]"
    assert package.validate(rules, "1 5\n", "--subtask", "1").status == ACCEPTED
    assert package.validate(rules, "1 5\n2 5 5\n", "--subtask", "2").status == ACCEPTED
    misfit = package.validate(rules, "1 5\n2 5 5\n", "--subtask", "1")
    assert misfit.status == REJECTED and "case 2 does not fit subtask 1 (one)" in misfit.message
    for arguments in ["--subtask", "0"], ["--subtask", "3"], ["--subtask"], ["--other", "1"]:
        assert package.validate(rules, "1 5\n", *arguments).status == FAILED


def test_a_mistake_in_the_rules_is_no_invalid_input(package):
    failed = package.validate(reading("1 // readln(0, 1)"), "0\n")
    assert failed.status == FAILED and "ZeroDivisionError" in failed.message
    assert "(rules.py:4)" in failed.message


# Outputs against answers

JUNK = [
    "",
    random.Random(1).randbytes(5000),
    b"\0" * 100,
    b"\xff\xfe",
    "9" * 3_000_000,
    "1e" + "9" * 3000,
    "1 " * 1_000_000,
]


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (
            "'Yes', n, (n, 'é')",
            ["Yes 4 (4, 'é')\n", "\ufeff yES\r\n4\t(4,\v\f'é')"],
            ["Yes 04 (4, 'é')", "Yes 4 (4, 'É')", "Yes\xa04 (4, 'é')", "Yes 4 (4, 'é') 1", "Yes 4"],
        ),
        ("n", ["4"], ["04", "+4", "4.0", "44", "4\x1c", "4\0", "\ufeff\ufeff4", "4 \ufeff"]),
        (
            "'go', AnyOf([(1, 'A'), [1, 'b'], '2\\n3 4', '1 a']), n",
            ["go 1 a 4", "go 1 B 4", "go 2 3 4 4"],
            ["go 1 4", "go 1 3 4", "go 2 3 4", "go 1 ab 4", "go 1 a", "go"],
        ),
        ("AnyOf([''])", ["\n"], ["0"]),
        (
            "Approx(Fraction(1, 3), 2), Approx(-2000, 3)",
            ["0.33 -2000", ".3433 -2002", "+3234e-4 -1.998E+3", "0." + "3" * 2000 + " -2000."],
            [
                *("0.32 -2000", "0.3434 -2000", "0.33 -2002.001", "nan -2000", "0.33 -inf"),
                *("1/3 -2000", "0.3_3 -2000", ". -2000", "e1 -2000", "0.33 -2e999999999"),
            ],
        ),
    ],
)
def test_an_output_is_compared_with_the_answer(answer, right, wrong, package):
    wrong = wrong + [junk for junk in JUNK if junk or answer != "AnyOf([''])"]
    found = package.statuses(answering(answer), "4\n", right + wrong)
    assert found == expected_statuses(right, wrong)


def test_a_long_answer_is_compared_to_its_end(package):
    words = [f"w{number}" for number in range(100_000)]
    right = ["\n".join(words).upper(), (" " * 20).join(words)]
    wrong = [" ".join(words[:-1]), " ".join(words) + "0", " ".join(words).replace("w5000 ", "w5 ")]
    rules = answering("[f'w{number}' for number in range(100_000)]")
    assert package.statuses(rules, "4\n", right + wrong) == expected_statuses(right, wrong)


def test_a_file_without_cases_has_the_default_answers(package):
    assert package.judge(NIM, "1 1\n2\n", "second first").status == ACCEPTED
    assert package.judge(NIM, "1 1\n2\n", "Second Second").message == (
        "wrong answer case 2: expected 'First', found 'Second'; read: Second\n"
    )


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("AnyOf([])", "needs at least one output"),
        ("AnyOf([(1, 2), 3, '1'])", "'1 2' of `AnyOf` starts with the whole of '1'"),
        ("AnyOf(['a', 'A b'])", "starts with the whole of"),
        ("AnyOf([Approx(1, 1)])", "cannot hold an `Approx` or an `AnyOf`"),
        ("AnyOf([(1, AnyOf([1]))])", "cannot hold an `Approx` or an `AnyOf`"),
        ("AnyOf([f'{Approx(1, 1)}'])", "cannot be in a string"),
        ("f'Case {AnyOf([1, 2])}'", "cannot be in a string"),
        ("1, [Approx(1, 1)]", "or a nested value"),
        ("read(0, 9)", "may read"),
    ],
)
def test_a_malformed_answer_is_a_mistake_in_the_rules(answer, message, package):
    judged = package.judge(answering(answer), "4\n", "1")
    assert judged.status == FAILED and message in judged.message


# Checkers


def test_a_checker_accepts_any_winning_move(package):
    right = ["Win 0 2\nLose\n", "\ufeffWIN\n1\n4 lose", "win 2 6 LOSE"]
    wrong = [
        *("Win 0 1 Lose", "Lose Lose", "Win 0 2", "Win 0 2 Lose 0", "Win 3 0 Lose"),
        *("Win 00 2 Lose", "Win -0 2 Lose", "Win 0 +2 Lose", "Win 0 2.0 Lose", "Winner 0 2 Lose"),
        *JUNK,
        *(b"Win " + as_bytes(junk) for junk in JUNK),
    ]
    found = package.statuses(ANY_MOVE, "3 3 5 7\n2 4 4\n", right + wrong)
    assert found == expected_statuses(right, wrong)


@pytest.mark.parametrize(
    ("statement", "right", "wrong"),
    [
        ("assert read_list(3, 0, 9, True) == [1, 2, 3]", ["1\n2  3"], ["1 02 3\n", "1 1 3\n"]),
        ("read_tree(3)", ["1 2 2 3", "1\n2\n3\n1\n"], ["1 2 2 1\n", "1 2 2 +3\n"]),
        ("assert read_word('ab', 0, 2) + read_word('c', 1, 1) == 'c'", ["\nc"], ["c", "a\nc"]),
        ("read_grid(2, 2, '.', once='S')", [".S .."], ["S. S.", ".s ..", b"\xff. S."]),
        ("read_decimal(0, 1, 2)", ["0.5", "0.5000", "1"], ["0.505", "1.01", "5e-1", "."]),
        ("assert read_choice('ab', 'AB', 'Я') != 'ab'", ["AB", "я"], ["ab", "Ab"]),
        ("assert not at_end(); read(1, 1); assert at_end()", ["1\n\n"], ["1 1"]),
    ],
)
def test_a_checker_has_all_the_reading_functions(statement, right, wrong, package):
    found = package.statuses(checking(statement), "4\n", right + wrong + JUNK)
    assert found == expected_statuses(right, wrong + JUNK)


def test_a_rejection_has_the_case_the_message_and_the_words(package):
    text = "1 5\n2 4 4\n"
    assert package.judge(ANY_MOVE, text, "win 0 0\nwin 0 0").message == (
        "wrong answer case 2: the secret winner is the other; read: win\n"
    )
    assert package.judge(ANY_MOVE, text, "win 0 1").message == (
        "wrong answer case 1: an `assert` fails (rules.py:14); read: win 0 1\n"
    )
    assert len(package.judge(ANY_MOVE, text, b"\x1b\xff" * 10**6).message) < 1000
    assert package.feedback("judgeerror.txt") is None


def test_asserts_count_even_if_python_is_told_to_drop_them(package):
    python, *rest = package.command(checking("assert False"), "4\n", "kattis", "in", "ans", ".")
    assert package.run([python, "-O", *rest]).returncode == REJECTED


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (checking("[][read(0, 9)]"), "IndexError"),
        (checking("__import__('sys').exit(42)"), "SystemExit"),
        (checking("judge(n)"), "RecursionError"),
        (checking("wins(n)").replace("yield from range(heap)", "assert 0, 'oops'"), "oops (in the"),
        (checking("wins(n)").replace("yield from range(heap)", "yield read(0, 1)"), "may read"),
        (checking("say(1)"), "only `@interactor` and what it calls may use `say`"),
        (checking("pick([1])"), "may use `pick`"),
        (checking("pick([])", "interactor"), "`pick` needs an item"),
        (checking("return read(0, 9) == 2"), "a result does not"),
        (checking("return 'wrong'"), "a result does not"),
        (f"from perfectplay import checker\n{ONE_CASE}", "marks no function"),
        (checking("yield 1"), "cannot `yield`"),
        (checking("pass") + "@interactor\ndef other(n): pass", "only one"),
        (NIM + "@checker\ndef judge(n): pass", "must define `cases`"),
        (ONE_CASE + "@checker\ndef answer(n): return n", "`answer` cannot have `@checker`"),
        (ONE_CASE + "def f():\n    @checker\n    def g(n): pass\nf()", "at the top level"),
        (ONE_CASE + "def answer(n): assert n == 0", "AssertionError (rules.py:5)"),
        (ONE_CASE + "def check(n): wins(read(0, 9))", "write `@checker` on the line before"),
        (ONE_CASE + "def interact(n): read(0, 9)", "write `@interactor`"),
        (ONE_CASE + "def tell(n): say(n)\ndef play(n): tell(n)", "nothing uses `play`"),
        (NIM + "def cases(): yield readln(0, 3)", "the input is invalid"),
        ("def moves(", "SyntaxError"),
    ],
)
def test_any_other_fault_is_never_charged_to_the_program(rules, message, package):
    if message == "RecursionError":  # Under a limit, it takes less time to get there.
        package.script = f"import resource as r; r.setrlimit(r.RLIMIT_AS, (2**29, 2**29)){SCRIPT}"
    assert package.judge(rules, "4\n", "1").status == FAILED
    assert message in package.feedback("judgeerror.txt")


def test_rules_may_import_the_newer_functions_of_itertools(package):
    rules = f"from itertools import batched, pairwise\n{ONE_CASE}"
    rules += "def answer(n): return len(list(pairwise(range(n)))), *list(batched(range(n), 3))[1]"
    assert package.judge(rules, "4\n", "3 3").status == ACCEPTED


def test_an_invalid_input_counts_before_a_wrong_output(package):
    assert package.judge(ANY_MOVE, "1 5\n1 100\n", "Lose").status == FAILED


def test_an_unused_function_that_reads_is_allowed_as_before(package):
    assert package.judge(ONE_CASE + "def spare(): read(0, 9)", "4\n", "First").status == ACCEPTED
    package.command("", "4\n")
    older = f"from perfectplay import readln\n{ONE_CASE}def check(n): readln(0, 9)"
    (package.folder / "rules.py").write_text(older)
    assert package.run([package.python, "-m", "perfectplay", "rules.py", "in"]).stdout == b"First\n"


# Interactors


def splitmix(text):
    state = int(
        hashlib.sha256(b"".join(word + b"\n" for word in text.split())).hexdigest()[:16], 16
    )
    while True:
        mixed = state = (state + 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
            mixed = (mixed ^ (mixed >> shift)) * factor % 2**64
        yield mixed


def test_picks_depend_only_on_the_words_of_the_input(package):
    rules = f"""{NIM}
def cases(): yield from read_list(readln(3, 3), 1, 3)
@interactor
def talk(n): say(pick(range(1000)))
"""
    for text in "3\n1 2 3\n", "\ufeff 3 1\r\n2\t3":
        assert package.judge(rules, text, "").said.split() == [b"857", b"268", b"857"]

    picks = "pick({30, -1, 8}), pick(c for c in 'abc'), pick(range(2**63, -(2**63), -1))"
    first, second, third = islice(splitmix(b"4"), 3)
    said = package.judge(checking(f"say({picks}, (1,))", "interactor"), "4\n", "").said
    assert said.decode() == f"{[-1, 8, 30][first % 3]} {'abc'[second % 3]} {2**63 - third} (1,)\n"


@pytest.mark.parametrize(
    ("player", "status", "message"),
    [
        (PLAYER, ACCEPTED, "ok"),
        (PLAYER + "import sys; sys.stdin.read()", ACCEPTED, "ok"),
        ("print(3)", REJECTED, "case 1: that loses the secret; read: 3"),
        ("pass", REJECTED, "case 1: the output ends too early"),
        ("print('\\ufeff1')", REJECTED, "expected an integer"),
        ("while True: print('1' * 999, end='')", REJECTED, "expected an integer"),
        ("while True: print('\\0', end='')", REJECTED, "expected an integer"),
    ],
)
def test_an_interactor_plays_against_a_program(player, status, message, package):
    with package.talk(MATCH, "41\n6\n") as judge:
        streams = {"stdin": judge.stdout, "stdout": judge.stdin, "stderr": subprocess.DEVNULL}
        with package.start([sys.executable, "-X", "utf8", "-c", player], **streams) as program:
            judge.stdin.close()
            judge.stdout.close()
            assert judge.wait(PATIENCE) == status
            program.wait(PATIENCE)
    assert message in package.feedback()


@pytest.mark.parametrize(
    ("statement", "pieces"),
    [
        ("assert read(0, 99) == 12", [b" ", b"1", b"2", b" "]),
        ("assert read_list(2, 0, 9) == [1, 2]", [b"1\n", b"2 "]),
        ("read_tree(2)", [b"1 2\n"]),
        ("assert read_word('a', 0, 1) == ''", [b"\n"]),
        ("readln(0, 9); assert read_word('a', 0, 1) == ''", [b"1\n", b"\n"]),
        ("assert read_word('é', 1, 1) == 'é'", [b"\xc3", b"\xa9\n"]),
    ],
)
def test_an_interactor_waits_only_for_the_words_it_needs(statement, pieces, package):
    with package.talk(checking(f"say(n); {statement}; say('done')", "interactor"), "4\n") as judge:
        assert judge.stdout.readline() == b"4\n"
        for piece in pieces:
            with pytest.raises(subprocess.TimeoutExpired):
                judge.wait(0.05)
            judge.stdin.write(piece)
        assert select.select([judge.stdout], [], [], PATIENCE)[0]
        # The interactor leaves without waiting for the program's output to end.
        assert judge.stdout.read() == b"done\n"
        assert judge.wait(PATIENCE) == ACCEPTED


@pytest.mark.parametrize("sent", [b"10 ", b"1 1 ", b"x\n"])
def test_an_interactor_rejects_without_waiting_for_more(sent, package):
    with package.talk(checking("read_list(3, 0, 9, True)", "interactor"), "4\n") as judge:
        judge.stdin.write(sent)
        assert judge.wait(PATIENCE) == REJECTED


def test_a_program_may_stop_listening(package):
    rules = checking("read(1, 1); say('x' * 10**6); say(); read(2, 2)", "interactor")
    for sent, status in (b"1 2", ACCEPTED), (b"1 ", REJECTED):
        with package.talk(rules, "4\n") as judge:
            judge.stdout.close()
            judge.stdin.write(sent)
            judge.stdin.close()
            assert judge.wait(PATIENCE) == status


# CMS


def assert_cms_reply(ran, is_right):
    assert (ran.returncode, ran.stdout) == (0, b"1.0\n" if is_right else b"0.0\n")
    for_contestant, for_admin = ran.stderr.decode("ascii").splitlines()
    assert for_contestant == ("translate:success" if is_right else "translate:wrong")
    assert for_admin.startswith("ADMIN_MESSAGE: ") and for_admin.isprintable()


@pytest.mark.parametrize("output", [b"win 0 0", b"lose", b"\x85\x7f\xc2\xa0\x01"])
def test_the_checker_for_cms_keeps_its_reason_from_the_contestant(output, package):
    (package.folder / "out").write_bytes(output)
    rules = f"import sys\nprint('secret')\nprint('secret', file=sys.stderr)\n{ANY_MOVE}"
    ran = package.run(package.command(rules, "1 5\n", "cms", "in", "ans", "out"))
    assert_cms_reply(ran, output == b"win 0 0")


@pytest.mark.parametrize(
    ("rules", "arguments"),
    [
        (checking("1 // 0"), ["in", "ans", "in"]),
        (MATCH, ["in", "ans", "in"]),
        (ONE_CASE, ["in", "ans", "missing"]),
        (ONE_CASE, []),
    ],
)
def test_a_failure_gives_cms_no_score(rules, arguments, package):
    ran = package.run(package.command(rules, "5\n", "cms", *arguments))
    assert (ran.returncode, ran.stdout, ran.stderr[:5]) == (FAILED, b"", b"FAIL ")


@pytest.mark.parametrize("player", [PLAYER, "print(3)", "pass"])
def test_the_manager_for_cms_talks_through_fifos(player, package):
    for name in "from_program", "to_program":
        os.mkfifo(package.folder / name)
    # As in CMS's sandbox, the program's input is opened first.
    shell = ["sh", "-c", 'exec "$@" <to_program >from_program', "sh"]
    with package.start([*shell, sys.executable, "-c", player]) as program:
        try:
            command = package.command(MATCH, "", "cms", "from_program", "to_program")
            assert_cms_reply(package.run(command, "41\n6\n"), player == PLAYER)
        finally:
            program.kill()


# A judge's limits

DEEP = f"""{NIM}
def depth(n): return depth(n - 1) + 1 if n else 0
def cases():
    table = [0] * 20_000_000
    yield depth(readln(0, 10**6)) + table[0]
"""
NO_THREADS = """
import _thread
def refuse(*_): raise RuntimeError("can't start new thread")
_thread.start_new_thread = refuse
"""


@pytest.mark.parametrize("mebibytes", [512, 2200])
@pytest.mark.parametrize("prelude", ["", NO_THREADS], ids=["threads", "no threads"])
def test_the_stack_leaves_room_under_a_limit(prelude, mebibytes, package):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    package.script = prelude + SCRIPT
    assert package.validate(DEEP, "25000\n", preexec_fn=limit).status == ACCEPTED


def test_a_validator_runs_from_memory_and_imports_little(package):
    sources = {path.stem: path.read_text() for path in (MODULE / "perfectplay").glob("*.py")}
    (package.folder / "sources").write_text(repr(sources), encoding="utf-8")
    package.script = dedent("""
        import importlib.machinery, sys
        SOURCES, BEFORE = eval(open("sources", encoding="utf-8").read()), set(sys.modules)
        class Finder:
            def find_spec(name, *_):
                if name.split(".")[0] == "perfectplay":
                    return importlib.machinery.ModuleSpec(name, Finder, is_package="." not in name)
            def create_module(spec): pass
            def exec_module(module):
                exec(SOURCES[module.__name__.partition(".")[2] or "__init__"], vars(module))
        sys.meta_path.insert(0, Finder)
        from perfectplay._validators import main
        status = main("input", open("rules.py").read(), "rules.py", [])
        SLOW = {"argparse", "dataclasses", "hashlib", "inspect", "pathlib", "shutil", "threading"}
        sys.exit(str(SLOW & set(sys.modules) - BEFORE or "") or status)
    """)
    assert vars(package.validate(MATCH, "5\n")) == {"status": ACCEPTED, "message": ""}


# python3 -m perfectplay


def test_the_module_prints_answers_and_checks_outputs(package):
    def run(rules, text, output=None):
        package.command(rules, text)
        flags = [] if output is None else ["--check", "-"]
        command = [package.python, "-m", "perfectplay", "rules.py", "in", *flags]
        ran = package.run(command, output or "")
        return ran.returncode, ran.stdout.decode()

    assert run(answering("AnyOf({9, 2, 8}), AnyOf([(n, 'A'), 0])"), "4") == (0, "2 4 A\n")
    assert run(MATCH, "5 6") == (0, "interactive\ninteractive\n")
    assert run(ANY_MOVE, "1 5", "win 0 0") == (0, "ok\n")
    assert run(ANY_MOVE, "1 5", "lose") == (
        1,
        "wrong: case 1: the secret winner is the other; read: lose\n",
    )
    assert run(MATCH, "3", "3") == (0, "a stray line\nok\n")
    assert run(checking("1 // 0"), "4", "1") == (2, "")


def test_the_examples_give_their_known_answers_under_pypy(tmp_path):
    """Judges have Python 3.9, so no solver may use anything newer."""
    package = Package(PYTHONS["pypy"], tmp_path)
    for rules in sorted((MODULE.parent / "examples/games").glob("*.py")):
        inputs = (MODULE.parent / "cases/rules" / rules.stem).glob("*.in")
        for smallest in sorted(inputs, key=lambda path: path.stat().st_size)[:1]:
            ran = package.run([package.python, "-m", "perfectplay", rules, smallest])
            assert ran.stdout == smallest.with_suffix(".ans").read_bytes(), (rules, ran.stderr)
