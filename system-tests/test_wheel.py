"""The wheel, in a new Python environment that sees neither the checkout nor Rust."""

import shutil
import sys
import zipfile

import pytest
from support import BINARY, REPOSITORY, blocks, run


@pytest.fixture(scope="module")
def wheel():
    [built] = (REPOSITORY / "target/wheel").glob("*.whl")
    return built


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("wheel")


@pytest.fixture(scope="module")
def shell(wheel, home):
    """Runs a line of shell in that environment."""
    run(sys.executable, "-m", "venv", home / "env")
    run("env", "-u", "PYTHONPATH", home / "env/bin/pip", "install", "--quiet", wheel, cwd=home)
    shutil.copy(REPOSITORY / "examples/stones.py", home)
    environment = {"PATH": str(home / "env/bin")}
    return lambda line, **options: run("/bin/sh", "-c", line, cwd=home, env=environment, **options)


@pytest.mark.parametrize("command", ["perfectplay solve --game", "python -m perfectplay"])
def test_it_solves_a_rules_file(shell, command):
    assert shell(f"{command} stones.py", input="6\n7\n") == "First\nSecond\n"


def test_its_stubs_call_a_server_as_the_docs_show(shell, server):
    plain, _ = blocks("api.md", "python")
    assert shell("python -", input=plain.replace("localhost:50051", server.address)) == "8 8\n"


def test_its_stubs_call_a_secured_server_as_the_docs_show(shell, home, start_server):
    [setup] = [block for block in blocks("service.md", "sh") if "--tls-cert" in block]
    run("sh", "-ec", setup.partition("perfectplay serve")[0], cwd=home)
    files = {"token-file": "tokens", "tls-cert": "server.crt", "tls-key": "server.key"}
    server = start_server(*(f"--{flag}={home}/{name}" for flag, name in files.items()))
    _, secured = blocks("api.md", "python")
    port = server.address.rpartition(":")[2]
    assert shell("python -", input=secured.replace("50051", port)) == "True\n"


def test_it_holds_the_tested_binary_and_type_hints_and_nothing_stray(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        [program] = [name for name in names if name.endswith(".data/scripts/perfectplay")]
        assert archive.read(program) == BINARY.read_bytes()
    assert {"perfectplay/py.typed", "perfectplay/v1/solver_pb2.pyi"} <= set(names)
    assert [name for name in names if not name.startswith("perfectplay") or ".pyc" in name] == []
