"""The check for import cycles fails on a cycle, however it is spelt, and on nothing else."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).resolve().parent.parent / ".ci/check_cycles.py"
CRATE = {
    "lib.rs": "mod a;\nmod b;\npub use self::a::{A as Renamed, Other};",
    "a/mod.rs": "mod one;\nmod two;\npub use self::two::*;\npub struct A(one::One);",
    "a/one.rs": "pub struct One(crate::b::B);",
    "a/two.rs": "pub struct Other;",
    "b.rs": "pub struct B;",
}


@pytest.mark.parametrize(
    ("file", "addition", "is_cycle"),
    [
        ("b.rs", "use crate::{a::{self, A}};", True),
        ("b.rs", "fn f(_: super::Renamed) {}", True),
        ("b.rs", "use crate::Other;", True),
        ("a/one.rs", "use super::A;", True),
        ("a/one.rs", "use super::A;\nimpl A {}", False),
        ("a/one.rs", "use super::Other;", False),
        ("b.rs", '// crate::a::A\nconst S: &str = "crate::a::A";', False),
        ("b.rs", "#[cfg(test)]\nmod tests {\n    fn f() {}\n    use crate::a::A;\n}", False),
        ("b.rs", "#[cfg(test)]\nmod tests;\nuse crate::a::A;", True),
    ],
)
def test_only_cycles_fail(tmp_path: Path, file: str, addition: str, is_cycle: bool) -> None:
    (tmp_path / "crate/src/a").mkdir(parents=True)
    for name, text in (CRATE | {file: f"{CRATE[file]}\n{addition}"}).items():
        (tmp_path / "crate/src" / name).write_text(text)
    ran = subprocess.run([sys.executable, CHECK], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, f"crate/src/{file} uses" in ran.stderr) == (is_cycle, is_cycle)
