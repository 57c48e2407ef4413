"""Faults on the Compose cluster lose nothing, whether replicas are found by DNS or by the proxy."""

import filecmp
import json
import os
import random
import shutil
import subprocess
import threading
from contextlib import contextmanager

import pytest
from steady_caller import SteadyCaller
from support import BINARY, REPOSITORY, eventually, free_port, metric, run

TOKEN = REPOSITORY / "deploy/secrets/token"
LEAST_POSITIONS = 200_000
FILES = 3_000
RESENDING = "lost a replica with work in flight"


class Cluster:
    def __init__(self, image, haproxy_image):
        self.image, self.port = image, free_port()
        self.project = f"perfectplay-test-{os.getpid()}"
        self.network = f"{self.project}_default"
        self.env = os.environ | {
            "COMPOSE_PROJECT_NAME": self.project,
            "PERFECTPLAY_IMAGE": image,
            "HAPROXY_IMAGE": haproxy_image,
            "PERFECTPLAY_PORT": str(self.port),
            "PERFECTPLAY_WORKERS": "1",
            # The batch repeats itself, and must stay costly.
            "PERFECTPLAY_TABLE_MEMORY": "0",
        }

    def up(self, *flags):
        run("deploy/up", "--no-build", "--no-recreate", *flags, env=self.env)

    def containers(self, *labels):
        labels = [f"project={self.project}", *labels]
        filters = [f"--filter=label=com.docker.compose.{label}" for label in labels]
        return run("docker", "ps", "--all", "--quiet", *filters).split()

    def replicas(self):
        return self.containers("service=replica")

    def address(self, replica):
        address = inspect(replica)["NetworkSettings"]["Networks"][self.network]["IPAddress"]
        if not address:
            raise OSError("it has no address yet")
        return address

    def metric(self, replica, name):
        return metric(f"{self.address(replica)}:9090", name)

    def wait_for_work(self, replica):
        def is_at_work():
            return self.metric(replica, "busy_workers") and self.metric(replica, "positions_total")

        eventually(f"replica {replica} is at work", is_at_work)

    def client(self, route, folder):
        """The start of a command line, to which `solve` and its files are added."""
        if route == "proxy":
            settings = [f"PERFECTPLAY_SERVER=127.0.0.1:{self.port}", "RUST_LOG=info"]
            return ["env", *settings, f"PERFECTPLAY_TOKEN_FILE={TOKEN}", BINARY]
        return [
            *("docker", "run", "--rm", "--no-healthcheck", "--network", self.network),
            f"--label=com.docker.compose.project={self.project}",
            *(f"--volume={folder}:/batch:ro", "--workdir=/batch", f"--volume={TOKEN}:/token:ro"),
            *(
                "--env=PERFECTPLAY_SERVER=http://replica:50051",
                "--env=PERFECTPLAY_TOKEN_FILE=/token",
            ),
            *("--env=RUST_LOG=info", self.image),
        ]


def complaint(*words):
    return subprocess.run(words, capture_output=True, text=True).stderr


def inspect(container):
    return json.loads(run("docker", "inspect", container))[0]


@pytest.fixture
def cluster(image, haproxy_image):
    cluster = Cluster(image, haproxy_image)
    yield cluster
    run("docker", "rm", "--force", *cluster.containers(), check=False)
    run("docker", "network", "rm", cluster.network, check=False)


@pytest.fixture(scope="module")
def chunks():
    """A file of each game, with its number of positions."""
    rng = random.Random(6)
    prefixes = []
    for index in range(8_000):
        n = 150_000 + index if index % 500 == 0 else rng.randint(1, 35)
        leads = rng.sample(range(1, n + 1), rng.randint(0, min(n, 12)))
        prefixes += [f"{n} {len(leads)}\n", *(f"{a} {rng.randint(1, n)}\n" for a in leads)]
    games = ["2000\n"]
    for _ in range(2_000):
        pairs = [f"{rng.randint(0, 900)} {rng.randint(0, 900)}\n" for _ in range(3)]
        games += ["6\n", *pairs, *rng.choices(pairs, k=3)]
    return [("".join(prefixes), 8_000), ("".join(games), 2_000)]


@contextmanager
def batch_in_flight(cluster, route, chunks, folder, rules=None):
    """Keeps a client busy until the block ends, then holds its output to an embedded run.

    The client reads named pipes, so the batch lasts as long as the fault needs on any machine.
    """
    pipes, copies, names = folder / "pipes", folder / "copies", [f"{n}.in" for n in range(FILES)]
    pipes.mkdir()
    copies.mkdir()
    for name in names:
        os.mkfifo(pipes / name)
    game = ["--game=game.py"] if rules else []
    for place in (pipes, copies) if rules else ():
        (place / "game.py").write_text(rules)
    is_over, positions = threading.Event(), 0

    def feed():
        nonlocal positions
        for index, name in enumerate(names):
            is_wanted = positions < LEAST_POSITIONS or not is_over.is_set()
            text, count = chunks[index % 2] if is_wanted else ("2 0\n", 1)
            (copies / name).write_text(text)
            (pipes / name).write_text(text)
            positions += count

    words = [*cluster.client(route, pipes), "solve", "--retry-for=60s", *game, *names]
    with open(folder / "remote", "w") as out, open(folder / "log", "w") as log:
        client = subprocess.Popen(words, cwd=pipes, stdout=out, stderr=log)
    try:
        threading.Thread(target=feed, daemon=True).start()
        yield lambda: (folder / "log").read_text().count(RESENDING)
        assert client.poll() is None, "the batch ended before the fault"
        is_over.set()
        assert client.wait(timeout=300) == 0
    finally:
        client.kill()
        print((folder / "log").read_text())
    run(BINARY, "solve", "-o", folder / "embedded", *game, *names, cwd=copies)
    assert positions >= LEAST_POSITIONS
    assert filecmp.cmp(folder / "remote", folder / "embedded", shallow=False)
    shutil.rmtree(folder)


FAULTS = {
    "kill": lambda cluster: ["kill", "--signal=KILL"],
    "freeze": lambda cluster: ["kill", "--signal=STOP"],
    "partition": lambda cluster: ["network", "disconnect", cluster.network],
}
each_route = pytest.mark.parametrize("route", ["dns", "proxy"])


@each_route
@pytest.mark.parametrize("fault", FAULTS)
def test_a_lost_replica_loses_nothing(cluster, chunks, tmp_path, route, fault):
    cluster.up()
    assert len(cluster.replicas()) == 3
    with batch_in_flight(cluster, route, chunks, tmp_path) as resendings:
        for victim in cluster.replicas():
            cluster.wait_for_work(victim)
        assert resendings() == 0
        run("docker", *FAULTS[fault](cluster), victim)
        eventually("the client resends the victim's work", resendings)


@each_route
def test_a_rolling_restart_loses_nothing(cluster, chunks, tmp_path, route):
    cluster.up()
    with batch_in_flight(cluster, route, chunks, tmp_path) as resendings:
        for replica in cluster.replicas():
            cluster.wait_for_work(replica)
            before = resendings()
            run("docker", "stop", replica)
            assert inspect(replica)["State"]["ExitCode"] == 0
            eventually("the client resends", lambda before=before: resendings() > before)
            run("docker", "start", replica)
            cluster.wait_for_work(replica)


@each_route
def test_a_stock_client_sees_no_failed_call_in_a_rolling_restart(cluster, route):
    cluster.up()
    replicas = cluster.replicas()

    def is_serving(replica):
        return cluster.metric(replica, "positions_total" if route == "proxy" else "workers")

    def is_reached():
        return not complaint(*cluster.client("proxy", None), "status")

    for replica in replicas:
        eventually("it has started", lambda r=replica: cluster.metric(r, "workers"))
    eventually("the proxy has a replica", is_reached)
    addresses = ",".join(f"{cluster.address(replica)}:50051" for replica in replicas)
    target = f"127.0.0.1:{cluster.port}" if route == "proxy" else f"ipv4:{addresses}"
    with SteadyCaller(target, [("authorization", f"Bearer {TOKEN.read_text().strip()}")]) as caller:
        restarts_under_load = 0
        for replica in replicas:
            caller.wait_for_answers()
            eventually("it serves", lambda r=replica: is_serving(r))
            restarts_under_load += cluster.metric(replica, "positions_total") > 0
            run("docker", "stop", replica)
            assert inspect(replica)["State"]["ExitCode"] == 0
            caller.wait_for_answers()
            run("docker", "start", replica)
            eventually("it is back", lambda r=replica: is_serving(r))
        assert restarts_under_load >= 2


RULES = """
from perfectplay import grundy, read, readln

def moves(heap, *, most):
    yield from range(max(heap - most, 0), heap)

def cases():
    while True:
        heap = read(0, 1_000)
        yield heap, readln(0, 50)
        if heap == 2:
            return

def answer(heap, most):
    return sum(grundy(smaller, most=most) for smaller in range(heap))
"""


@each_route
def test_a_batch_of_rules_cases_survives_a_kill(cluster, tmp_path, route):
    rng = random.Random(7)
    cases = [f"{rng.randint(3, 300)} {rng.randint(1, 50)}\n" for _ in range(3_999)]
    chunks = [("".join(cases) + "2 0\n", 4_000)] * 2
    cluster.env["PERFECTPLAY_TABLE_MEMORY"] = "64MiB"
    cluster.up()
    with batch_in_flight(cluster, route, chunks, tmp_path, RULES) as resendings:
        for victim in cluster.replicas():
            cluster.wait_for_work(victim)
        # A frozen replica cannot finish its batches, so the kill is sure to hit work in flight.
        run("docker", "kill", "--signal=STOP", victim)
        run("docker", "kill", victim)
        eventually("the client resends the victim's work", resendings)


def test_the_image_serves_on_a_network_with_ipv6(cluster):
    run("docker", "network", "create", "--ipv6", "--subnet=fd00:7065:7266::/64", cluster.network)
    label = f"--label=com.docker.compose.project={cluster.project}"
    start = ["docker", "run", label, "--network", cluster.network]
    replica = run(*start, "--detach", cluster.image, "serve", "--allow-anonymous").strip()
    address = inspect(replica)["NetworkSettings"]["Networks"][cluster.network]["GlobalIPv6Address"]
    solve = ["solve", f"--server=[{address}]", "--retry-for=1m"]
    assert run(*start, "--interactive", cluster.image, *solve, input="2 0\n") == "4 4\n"


@each_route
def test_new_replicas_join_a_running_batch(cluster, chunks, tmp_path, route):
    cluster.up("--scale", "replica=1")
    with batch_in_flight(cluster, route, chunks, tmp_path):
        [first] = cluster.replicas()
        cluster.wait_for_work(first)
        cluster.up("--scale", "replica=3")
        assert len(cluster.replicas()) == 3
        for replica in cluster.replicas():
            cluster.wait_for_work(replica)


def test_the_client_waits_out_a_proxy_with_no_replica(cluster, chunks, tmp_path):
    cluster.up("--scale", "replica=1")
    with batch_in_flight(cluster, "proxy", chunks, tmp_path) as resendings:
        [replica] = cluster.replicas()
        cluster.wait_for_work(replica)
        run("docker", "kill", replica)
        status = [*cluster.client("proxy", None), "status"]
        eventually("the proxy serves its error page", lambda: "HTTP 503" in complaint(*status))
        run("docker", "start", replica)
        cluster.wait_for_work(replica)
        assert resendings() == 1


def test_up_replaces_what_a_pull_has_changed_and_nothing_else(cluster, tmp_path):
    deploy, name = tmp_path / "deploy", f"{cluster.image}-built"
    shutil.copytree(REPOSITORY / "deploy", deploy, ignore=shutil.ignore_patterns("local"))
    compose = (deploy / "compose.yaml").read_text()
    (deploy / "compose.yaml").write_text(compose.replace("IMAGE:-perfectplay", f"IMAGE:-{name}"))
    # A build from source would need a registry.
    (deploy / "Dockerfile").write_text(f"FROM {cluster.image}\nCOPY source /\n")
    del cluster.env["PERFECTPLAY_IMAGE"]

    def up(file, text):
        with open(tmp_path / file, "a") as changed:
            changed.write(text)
        run(deploy / "up", "--scale", "replica=1", env=cluster.env)
        images.add(inspect(name)["Id"])
        return [*cluster.replicas(), *cluster.containers("service=proxy")]

    images = set()
    try:
        replica, proxy = up("source", "old")
        assert up("source", "") == [replica, proxy]
        new_replica, same_proxy = up("source", "new")
        assert (new_replica != replica, same_proxy) == (True, proxy)
        same_replica, new_proxy = up("deploy/haproxy.cfg", "# new\n")
        assert (same_replica, new_proxy != proxy) == (new_replica, True)
    finally:
        run("docker", "rm", "--force", *cluster.containers(), check=False)
        run("docker", "rmi", *images, check=False)


def test_the_cluster_grades_a_batch_and_is_confined(cluster, tmp_path):
    cluster.up()
    replicas, client = cluster.replicas(), cluster.client("proxy", None)
    for replica in replicas:
        eventually(
            "healthy", lambda r=replica: inspect(r)["State"]["Health"]["Status"] == "healthy"
        )
        assert inspect(replica)["Config"]["User"] == "65532:65532"
        assert inspect(replica)["HostConfig"]["ReadonlyRootfs"]

    run(*client, "solve", input="300000 0\n300001 0\n300002 0\n")
    assert [cluster.metric(replica, "positions_total") for replica in replicas] == [1, 1, 1]
    assert " 100 " in run(*client, "grade", "examples/tests", "--outputs", "examples/class/exact")
    stranger = [BINARY, "status", "--server", f"127.0.0.1:{cluster.port}"]
    assert "needs a bearer token" in complaint(*stranger)
