import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from support import BINARY, eventually, free_port, get, run


@pytest.fixture
def start_server():
    processes = []

    def start(*flags):
        address, metrics = (f"127.0.0.1:{free_port()}" for _ in range(2))
        words = [BINARY, "serve", "--listen", address, "--metrics-listen", metrics, *flags]
        processes.append(subprocess.Popen(words))
        eventually("the server is ready", lambda: get(metrics, "/readyz"))
        return SimpleNamespace(address=address, metrics=metrics, process=processes[-1])

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="session")
def image():
    name = f"perfectplay-test-{os.getpid()}"
    run("deploy/pack", BINARY, "deploy/local")
    run("docker", "build", "-f", "deploy/Dockerfile", "--target", "local", "-t", name, ".")
    yield name
    run("docker", "rmi", name, check=False)


@pytest.fixture(scope="session")
def haproxy_image(tmp_path_factory):
    """This machine's HAProxy, so that nothing is pulled."""
    name, folder = f"perfectplay-test-haproxy-{os.getpid()}", tmp_path_factory.mktemp("haproxy")
    run("deploy/pack", shutil.which("haproxy") or "/usr/sbin/haproxy", folder / "root")
    run("tar", "-C", folder / "root", "-cf", folder / "root.tar", ".")
    run("docker", "import", folder / "root.tar", name)
    yield name
    run("docker", "rmi", name, check=False)
