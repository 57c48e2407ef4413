"""The checker and a generated set, under Kattis's own tools."""

import itertools
import subprocess
from pathlib import Path

import problemtools
import pytest
from support import BINARY, blocks, run

DEFAULT_VALIDATOR = Path(problemtools.__file__).parent / "support/default_validator"

PROGRAM = """#include <stdio.h>
int main(void) {{
    long long alice, bob;
    if (fscanf(popen("{binary} solve", "r"), "%lld %lld", &alice, &bob) != 2) return 1;
    printf({printed});
}}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "doublemove"
    run(BINARY, "generate", "--game", "double-move", "-o", package)
    write(package / "problem.yaml", "name: Double Move\ntype: scoring\nvalidation: custom\n")
    write(package / "problem_statement/problem.en.tex", "\\problemname{Double Move}\n")
    wrapper = blocks("judges.md", "sh")[0].replace("/usr/local/bin/perfectplay", str(BINARY))
    for name, script in [("run", wrapper), ("build", "#!/bin/sh\n")]:
        write(package / "output_validators/perfectplay" / name, script).chmod(0o755)
    for name, printed in [
        ("accepted/right.c", '"%lld %lld", alice, bob'),
        ("wrong_answer/swapped.c", '"%lld %lld", bob, alice'),
        ("wrong_answer/commas.c", '"%lld,%lld", alice, bob'),
    ]:
        write(package / "submissions" / name, PROGRAM.format(binary=BINARY, printed=printed))
    return package


def verify(package):
    words = ["verifyproblem", package, "-t", "5", "-d", "sample|group1", "-p", "submissions"]
    return subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_submissions_get_their_verdicts(package):
    ran = verify(package)
    assert ran.returncode == 0, ran.stdout
    assert (ran.stdout.count("OK: AC"), ran.stdout.count("OK: WA")) == (1, 2), ran.stdout


def test_a_wrong_answer_file_is_a_judge_error(package):
    write(package / "data/sample/01-opening.ans", "0 8\n")
    ran = verify(package)
    assert ran.returncode != 0 and "got JE" in ran.stdout, ran.stdout


@pytest.mark.parametrize(
    "position, answer, outputs",
    [
        ("2 0\n", "4 4\n", ["4 4\n", "4\t4", "4 4 \r\n", "4\v4", "4,4", "04 4", "+4 4", "4.0 4"]),
        ("2 0\n", "4 4\n", ["", "4", "4 4 4", "4 4 # x", "4\u00a04", "4.3 4\n", "4 inf\n"]),
        ("2\n1\n2 0\n1\n1 1\n", "YES\nNO\n", ["YES\nNO\n", "yes\nno\n", "YES NO\n", "NO\nNO\n"]),
    ],
)
def test_verdicts_are_those_of_the_default_validator(tmp_path, position, answer, outputs):
    files = [write(tmp_path / "in", position), write(tmp_path / "ans", answer), tmp_path]
    all_flags = [
        "",
        "case_sensitive",
        "space_change_sensitive",
        "float_absolute_tolerance 0.1",
        "float_relative_tolerance 0.1 space_change_sensitive",
    ]
    for flags, output in itertools.product(all_flags, outputs):
        theirs, ours = (
            subprocess.run([*start, *files, *flags.split()], input=output.encode()).returncode
            for start in ([DEFAULT_VALIDATOR], [BINARY, "checker", "--protocol", "kattis"])
        )
        assert ours == theirs, (flags, output)
