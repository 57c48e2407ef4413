"""Rules files must give the same answers under perfectplay as under CPython.

ORACLE_SEEDS=500 tries that many random programs and games, and generates tests for every example.
"""

import json
import os
import subprocess
import sys

import pytest
from random_games import random_game
from random_programs import random_program
from support import BINARY, REPOSITORY, run

SEEDS = range(int(os.environ.get("ORACLE_SEEDS", 20)))
GAMES = REPOSITORY / "examples/games"
EXAMPLES = sorted(path.stem for path in GAMES.glob("*.py"))
# Generating takes some ten seconds for each game.
GENERATED = (
    EXAMPLES if "ORACLE_SEEDS" in os.environ else ["coin_row", "graph_tokens", "subtraction"]
)
FROZEN = sorted((REPOSITORY / "compatibility/rules").glob("*/*.in"))

TABLES = sorted((REPOSITORY / "rules/tests/language").glob("*.txt"))
RUN_TABLE = """
import doctest, pathlib, sys
exec(pathlib.Path(sys.argv[1]).with_name("imports.py").read_text())
print(doctest.testfile(sys.argv[1], module_relative=False, globs=globals()).failed)
"""

CPYTHON_ENVIRONMENT = {**os.environ, "PYTHONUTF8": "1"}

# What the Python package prints for a case that raises an exception.
ERROR = "error"


def output_lines(*words, **options):
    """The lines that a solver prints. It may fail in some cases, but must get as far as one."""
    ran = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert ran.returncode in (0, 2) and ran.stdout, f"{words}: {ran.returncode}\n{ran.stderr}"
    return ran.stdout.removesuffix("\n").split("\n")


def cpython_answers(rules, input_file):
    words = sys.executable, "-m", "perfectplay", rules, input_file
    return output_lines(*words, env=CPYTHON_ENVIRONMENT)


def our_results(rules, input_file):
    lines = output_lines(BINARY, "solve", "--game", rules, "--format", "jsonl", input_file)
    return [json.loads(line) for line in lines]


def assert_same_answers(rules, input_file):
    expected = cpython_answers(rules, input_file)
    assert ERROR not in expected
    found = [result.get("answer", result) for result in our_results(rules, input_file)]
    assert found == expected, f"{rules} on {input_file}"


def agrees(result, expected):
    if "error" not in result:
        return expected != ERROR and result["answer"] == expected
    return result["error"]["code"] == "rules" and expected == ERROR


def write_files(folder, rules, text):
    paths = folder / "rules.py", folder / "1.in"
    for path, content in zip(paths, (rules, text), strict=True):
        path.write_text(content, encoding="utf-8")
    return paths


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.stem)
def test_cpython_gives_the_values_that_the_rust_tests_expect(table):
    assert run(sys.executable, "-c", RUN_TABLE, table, env=CPYTHON_ENVIRONMENT) == "0\n"


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gives_its_known_answers(name):
    rules, inputs = GAMES / f"{name}.py", sorted((REPOSITORY / "cases/rules" / name).glob("*.in"))
    assert inputs
    for input_file in inputs:
        known = input_file.with_suffix(".ans").read_text()
        assert cpython_answers(rules, input_file) == known.splitlines()
        assert run(BINARY, "solve", "--game", rules, input_file) == known


@pytest.mark.parametrize("input_file", FROZEN, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_cpython_gives_the_recorded_answers_of_a_frozen_rules_file(input_file):
    recorded = input_file.with_suffix(".ans").read_text(encoding="utf-8")
    rules = input_file.parent.with_suffix(".py")
    assert cpython_answers(rules, input_file) == recorded.splitlines()


@pytest.mark.parametrize("name", GENERATED)
def test_generated_tests_have_cpythons_answers(name, tmp_path):
    rules = GAMES / f"{name}.py"
    run(BINARY, "generate", "--game", rules, "-o", tmp_path)
    for pattern in ["data/sample/*.in", "data/secret/**/*-small.in"]:
        inputs = sorted(tmp_path.glob(pattern), key=lambda path: (path.stat().st_size, path))
        assert inputs, pattern
        for input_file in inputs[:3]:
            assert_same_answers(rules, input_file)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program_runs_as_under_cpython(seed, tmp_path):
    rules, text, functions = random_program(seed)
    files = write_files(tmp_path, rules, text)
    expected, results = cpython_answers(*files), our_results(*files)
    differences = [
        f"{function}CPython: {answer}\nours:    {result.get('answer', result)}"
        for function, answer, result in zip(functions, expected, results, strict=True)
        if not agrees(result, answer)
    ]
    shortest = "\n\n".join(sorted(differences, key=len)[:3])
    assert not differences, f"{len(differences)} differ in {files[0]}, such as\n\n{shortest}"

    # Agreement would mean little if nearly every function failed, or none did.
    assert sum("answer" in result for result in results) >= 0.4 * len(results)
    assert expected.count(ERROR) >= 0.05 * len(expected)


@pytest.mark.parametrize("seed", range(2 * len(SEEDS)))
def test_a_random_game_has_cpythons_values(seed, tmp_path):
    assert_same_answers(*write_files(tmp_path, *random_game(seed)))


MISTAKES = (REPOSITORY / "rules/tests/mistakes.txt").read_text(encoding="utf-8").split("\n\n")
MISSPELT = [entry.split("--> ") for entry in MISTAKES if "nothing uses" in entry]


@pytest.mark.parametrize(("rules", "fault"), MISSPELT, ids=range(len(MISSPELT)))
def test_cpython_refuses_a_misspelt_definition_in_the_same_words(rules, fault, tmp_path):
    words = sys.executable, "-m", "perfectplay", *write_files(tmp_path, rules, "1\n")
    ran = subprocess.run(words, capture_output=True, encoding="utf-8", env=CPYTHON_ENVIRONMENT)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert ran.stderr == f"error: {fault.split(': ', 2)[2]}\n"


def test_an_empty_word_is_an_empty_line_to_both(tmp_path):
    rules = """from perfectplay import read_list, read_word, readln
def moves(state): return []
def cases():
    for _ in range(readln(1, 9)):
        yield read_list(readln(0, 1), 0, 9), read_word("ab", 0, 2)
def answer(numbers, word): return len(numbers), len(word)
"""
    files = write_files(tmp_path, rules, "3\n0\n\nab\n1\n5\n\n0\n\n\n")
    assert cpython_answers(*files) == ["0 2", "1 0", "0 0"]
    assert_same_answers(*files)


def test_a_score_inside_a_score_adds_its_points_as_under_cpython(tmp_path):
    rules = "from perfectplay import Score\nPLAY = 'scoring'\n"
    rules += "def moves(n): return [Score(1, Score(2, n - 1))] if n else []\n"
    paths = write_files(tmp_path, rules, "1\n2\n")
    assert cpython_answers(*paths) == ["3", "0"]
    assert_same_answers(*paths)
