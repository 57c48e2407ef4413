"""Helpers for the tests that need other programs."""

import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import grpc

REPOSITORY = Path(__file__).resolve().parent.parent
BINARY = REPOSITORY / "target/release/perfectplay"


def run(*words, check=True, **options):
    """The standard output of a command."""
    options.setdefault("cwd", REPOSITORY)
    words = [str(word) for word in words]
    ran = subprocess.run(words, capture_output=True, text=True, timeout=600, **options)
    assert not check or ran.returncode == 0, f"{words}: {ran.returncode}\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def eventually(what, is_so):
    """Waits for something that must happen. A server that is not up yet counts as not yet."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        try:
            if is_so():
                return
        except OSError:
            pass
        time.sleep(0.02)
    raise AssertionError(f"this never happened: {what}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def get(address, path):
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(f"http://{address}{path}", timeout=5) as response:
        return response.read().decode()


def channel_to(target, *settings, compression=None):
    """A stock grpcio channel that ignores the environment's proxy."""
    return grpc.insecure_channel(target, [("grpc.enable_http_proxy", 0), *settings], compression)


def metric(address, name):
    """The sum of the samples whose name and labels start so."""
    lines = get(address, "/metrics").splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(f"perfectplay_{name}"))


def blocks(page, language):
    """The code blocks of one language in a page of the docs."""
    parts = (REPOSITORY / "docs" / page).read_text().split(f"```{language}\n")[1:]
    assert parts
    return [part.split("```")[0] for part in parts]
