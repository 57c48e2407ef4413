"""Real proxies on loopback: the causes of refusals get through them, and HAProxy finds replicas."""

import getpass
import grp
import os
import shutil
import socket
import struct
import subprocess
import threading
from contextlib import contextmanager

import grpc
import pytest
from perfectplay.v1 import solver_pb2 as pb
from perfectplay.v1.solver_pb2_grpc import SolverServiceStub
from support import BINARY, REPOSITORY, channel_to, eventually, free_port


@contextmanager
def running(*words):
    with subprocess.Popen(words) as process:
        try:
            yield
        finally:
            process.kill()


def test_a_proxys_limit_on_size_is_named(server, tmp_path):
    port = free_port()
    buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    (tmp_path / "nginx.conf").write_text(f"""
        user {getpass.getuser()} {grp.getgrgid(os.getgid()).gr_name};
        daemon off; master_process off; pid {tmp_path}/pid; events {{}}
        http {{
            access_log off;
            {" ".join(f"{name}_temp_path {tmp_path}/{name};" for name in buffers)}
            server {{
                listen 127.0.0.1:{port}; http2 on;
                location / {{ grpc_pass {server.address}; }}
            }}
        }}
    """)
    large = "3\n1\n1 1\n" + "600000\n" + "1 1\n" * 600_000 + "1\n1 1\n"
    with running("nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"):
        words = [BINARY, "solve", f"--server=127.0.0.1:{port}", "--retry-for=1m"]
        ran = subprocess.run(words, input=large, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stdout) == (3, "NO\nerror\nNO\n")
    assert "proxy" in ran.stderr and "size" in ran.stderr and "cannot reach" not in ran.stderr


def haproxy_command(folder, *changes):
    """Runs our own settings with these changes, and with no health checks."""
    settings = (REPOSITORY / "deploy/haproxy.cfg").read_text()
    for ours, local in [("default-server check", "default-server"), *changes]:
        assert ours in settings
        settings = settings.replace(ours, local)
    (folder / "haproxy.cfg").write_text(settings)
    return [shutil.which("haproxy") or "/usr/sbin/haproxy", "-f", folder / "haproxy.cfg"]


def test_a_refusal_in_the_middle_of_an_upload_gets_through_haproxy(server, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    haproxy = haproxy_command(
        tmp_path,
        ("bind :50051", f"bind {address}"),
        ("server-template replica 64 replica:50051", f"server replica {server.address}"),
        (" resolvers system init-addr none", ""),
    )
    request = pb.SolveRequest(rules=[pb.RulesFile(source="#" * 17_000_000)])
    with running(*haproxy), channel_to(address) as channel:
        for _ in range(10):
            with pytest.raises(grpc.RpcError) as failure:
                SolverServiceStub(channel).Solve(request, timeout=60, wait_for_ready=True)
            assert dict(failure.value.trailing_metadata()).get("perfectplay-reason") == "too-large"


def serve_addresses(resolver, count):
    """Gives every name `count` loopback addresses, or as many as fit the size that was offered."""
    while True:
        query, peer = resolver.recvfrom(512)
        if not query:
            return
        end = query.index(0, 12) + 5
        [offered] = struct.unpack_from("!H", query, end + 3)
        is_ipv4 = query[end - 4 : end - 2] == b"\0\1"
        hosts = range(1, 1 + min(count, (offered - end) // 16)) if is_ipv4 else []
        records = [struct.pack("!HHHIH4B", 0xC00C, 1, 1, 1, 4, 127, 0, 1, host) for host in hosts]
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        resolver.sendto(header + query[12:end] + b"".join(records), peer)


def test_haproxy_finds_as_many_replicas_as_it_has_places_for(tmp_path):
    resolver, stats = socket.socket(type=socket.SOCK_DGRAM), free_port()
    resolver.bind(("127.0.0.1", 0))
    threading.Thread(target=serve_addresses, args=[resolver, 64], daemon=True).start()
    haproxy = haproxy_command(
        tmp_path,
        ("parse-resolv-conf", f"nameserver test 127.0.0.1:{resolver.getsockname()[1]}"),
        ("bind :50051", f"bind 127.0.0.1:{free_port()}"),
        ("global\n", f"global\n    stats socket 127.0.0.1:{stats}\n"),
    )

    def found():
        with socket.create_connection(("127.0.0.1", stats)) as connection:
            connection.sendall(b"show servers state\n")
            return connection.makefile().read().count(" 127.0.1.")

    with running(*haproxy):
        eventually("it has 64 addresses", lambda: found() == 64)
    resolver.sendto(b"", resolver.getsockname())
