import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from support import BINARY, eventually, free_port, get, run


@pytest.fixture
def server():
    address, metrics = (f"127.0.0.1:{free_port()}" for _ in range(2))
    flags = ["--listen", address, "--metrics-listen", metrics]
    with subprocess.Popen([BINARY, "serve", *flags]) as process:
        try:
            eventually("the server is ready", lambda: get(metrics, "/readyz"))
            yield SimpleNamespace(address=address, metrics=metrics)
        finally:
            process.kill()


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
