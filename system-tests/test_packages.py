"""What `package` writes, under Kattis's problemtools and under BAPCtools."""

import os
import re
import subprocess

import pytest
from support import BINARY, REPOSITORY, blocks, run

# A move takes one stone or two.
GAME = """from perfectplay import *
def moves(heap):
    yield from range(max(0, heap - 2), heap)
def cases():
    yield readln(1, 100)
"""
SUBTASKS = 'SUBTASKS = [("n <= 9 & {50%} #_^~", 30, lambda heap: heap <= 9), ("all", 70, None)]\n'
ANY_MOVE = """def answer(heap):
    return AnyOf(heap - left for left in moves(heap) if not (wins(left) and wins(heap)))
"""
APPROX = "def answer(heap):\n    return Approx(heap / 7, 3)\n"
INTERACTOR = """@interactor
def play(heap):
    say(heap)
    while heap:
        heap -= readln(1, min(2, heap))
        assert not wins(heap), "that move gives up the win"
        heap = pick(moves(heap)) if heap else 0
        say(heap)
"""

WINNER = 'puts(n % 3 ? "First" : "Second");'
SLOW = "for (volatile int spin = n > 9; spin;); " + WINNER
PLAYER = 'do printf("%d\\n", {}), fflush(stdout); while (scanf("%d", &n) == 1 && n);'
# For each kind of problem: more rules, the heaps of its tests, and programs by their folders.
KINDS = {
    "plain": (
        "",
        [1, 3, 30],
        {
            "accepted": WINNER,
            "wrong_answer": 'puts("First");',
            "run_time_error": "return 1;",
            "time_limit_exceeded": SLOW,
        },
    ),
    "subtasks": (
        SUBTASKS,
        [1, 3, 30],
        {"accepted": WINNER, "wrong_answer": 'puts("First");', "partially_accepted": SLOW},
    ),
    "approx": (
        APPROX,
        [1, 30],
        {"accepted": 'printf("%f", n / 7.006);', "wrong_answer": 'printf("%f", n / 7.008);'},
    ),
    # The answer file of a lost heap has the take 2.
    "anymove": (
        ANY_MOVE,
        [2, 30],
        {"accepted": 'printf("%d", n % 3 ? n % 3 : 1);', "wrong_answer": 'puts("1");'},
    ),
    "interactive": (
        INTERACTOR,
        [4, 32],
        {"accepted": PLAYER.format("n % 3"), "wrong_answer": PLAYER.format("1")},
    ),
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def package(folder, kind, form):
    """Writes the package of that kind, and checks where its programs are filed."""
    rules, heaps, programs = KINDS[kind]
    write(folder / "rules.py", GAME + rules)
    for index, heap in enumerate(heaps):
        write(folder / "tests" / ("secret" if index else "sample") / f"{heap}.in", f"{heap}\n")
    words = ["package", "--game", "rules.py", "tests", "--format", form, "-o", kind]
    for name, body in programs.items():
        source = f'#include <stdio.h>\nint main(void) {{ int n; scanf("%d", &n); {body} }}\n'
        words += ["--solution" if name == "accepted" else "--wrong"]
        words += [write(folder / f"{name}.c", source)]
    run(BINARY, *words, cwd=folder)
    assert all((folder / kind / f"submissions/{name}/{name}.c").exists() for name in programs)
    return folder / kind


def tool(folder, *words):
    """All that a tool prints. BAPCtools keeps its builds in TMPDIR, and its settings in HOME."""
    own = {"TMPDIR": str(folder.parent), "HOME": str(folder.parent)}
    ran = subprocess.run(words, cwd=folder, env=os.environ | own, capture_output=True, text=True)
    said = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", ran.stdout + ran.stderr)
    assert ran.returncode == 0, said
    return said


def warnings_in(said):
    return re.findall(r"(?:WARNING|ERROR):? (.*)", said)


def test_the_walk_through_ends_with_a_package_that_verifyproblem_accepts(tmp_path):
    page = (REPOSITORY / "docs/packages.md").read_text()
    for name, text in re.findall(r"title=(\S+)\n(.*?)```", page, re.DOTALL):
        write(tmp_path / name, text)
    ours = re.findall(r"^\$ perfectplay (.*)", page, re.MULTILINE)
    assert len(ours) == 2
    for line in ours:
        run(BINARY, *line.split(), cwd=tmp_path)
    said = tool(tmp_path, *blocks("packages.md", "sh")[0].split())
    assert warnings_in(said) == ["License is 'unknown'"], said
    assert "fast.cpp (C++) OK: AC" in said


def test_the_readmes_tour_ends_with_a_package(tmp_path):
    (tmp_path / "examples").symlink_to(REPOSITORY / "examples")
    for line in blocks("../README.md", "sh")[-1].splitlines():
        run(BINARY, *line.split()[1:], cwd=tmp_path)
    assert (tmp_path / "stones/submissions/accepted/stones-right.c").exists()


@pytest.mark.parametrize("start", ["", "@interactor\ndef play(heap):\n    "])
def test_rules_that_the_judges_python_cannot_run_are_refused(tmp_path, start):
    newer = (
        "assert bisect([1], 1, key=abs) == 1\n"  # Debian's PyPy is Python 3.9, which has no `key`.
    )
    write(tmp_path / "rules.py", f"from bisect import bisect\n{GAME}{start}{newer}")
    source = write(tmp_path / "first.py", "print('First')\n")
    write(tmp_path / "tests/1.in", "1\n")
    words = [BINARY, "package", "--game", "rules.py", "tests", "--format", "kattis", "-o", "p"]
    words += ["--solution", source]
    ran = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 2 and "TypeError" in ran.stderr, ran.stderr


def test_a_java_file_gets_the_name_of_its_class(tmp_path):
    main = 'public static void main(String[] words) { System.out.println("First"); }'
    source = write(tmp_path / "Sol.java", f"public class Main {{ {main} }}\n")
    write(tmp_path / "tests/1.in", "1\n")
    words = ["package", "--game", "subtraction:1", "tests", "--format", "cms", "-o", "p"]
    run(BINARY, *words, "--solution", source, cwd=tmp_path)
    assert (tmp_path / "p/sol/accepted/Main.java").exists()


@pytest.mark.parametrize("kind", KINDS)
def test_problemtools_agrees_with_the_filing(tmp_path, kind):
    # The walk-through has the other parts of a problem that the judge compares by itself.
    parts = ["-p", "config", "submissions"] if kind in ("plain", "approx") else []
    said = tool(package(tmp_path, kind, "kattis-legacy"), "verifyproblem", ".", *parts)
    assert warnings_in(said) == ["License is 'unknown'"], said
    assert said.count(" OK: ") == len(KINDS[kind][2]), said
    if kind == "subtasks":
        assert "OK: AC (100)" in said and "OK: AC (30)" in said, said


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "subtasks"])
def test_bapctools_agrees_with_the_filing(tmp_path, kind):
    folder = package(tmp_path, kind, "kattis")
    # One sanity check gives an interactor 0.1 seconds to speak, and PyPy needs more to start.
    lenience = ["--no-test-case-sanity-checks"] if kind == "interactive" else []
    said = tool(folder, "bt", "validate", "--no-bar", "--input", "--overrides", *lenience)
    said += tool(folder, "bt", "run", "--no-bar", "--all")
    assert not warnings_in(said), said
    verdicts = {"accepted": "AC", "wrong_answer": "WA", "run_time_error": "RTE"}
    for name in KINDS[kind][2]:
        assert re.search(rf"{name}\.c: +{verdicts.get(name, 'TLE')} ", said), said


@pytest.mark.parametrize("is_legacy", [True, False])
def test_the_checkers_wrapper_is_used_where_the_docs_put_it(tmp_path, is_legacy):
    folder = package(tmp_path, "approx", "kattis-legacy" if is_legacy else "kattis")
    wrapper = blocks("judges.md", "sh")[0].replace("/usr/local/bin/perfectplay", str(BINARY))
    wrapper = wrapper.replace('"$@"', f'--game {tmp_path / "rules.py"} "$@"')
    settings = (folder / "problem.yaml").read_text()
    # Without the judge's tolerance, only our checker accepts the solution.
    write(folder / "problem.yaml", re.sub("validator_flags.*", "validation: custom", settings))
    for file in folder.glob("data/*/test_group.yaml"):
        file.unlink()
    place = folder / ("output_validators/perfectplay" if is_legacy else "output_validator")
    for name, script in [("run", wrapper), ("build", "#!/bin/sh\n")]:
        write(place / name, script).chmod(0o755)
    words = ["verifyproblem", ".", "-p", "submissions"] if is_legacy else ["bt", "run", "--no-bar"]
    said = tool(folder, *words)
    assert re.search(r"accepted\.c.* AC ", said) and re.search(r"wrong_answer\.c.* WA ", said), said
