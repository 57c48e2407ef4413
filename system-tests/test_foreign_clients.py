"""Stock grpcio and grpcurl against the real server."""

import itertools
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import grpc
import pytest
from perfectplay.v1 import solver_pb2 as pb
from perfectplay.v1.solver_pb2_grpc import SolverServiceStub
from steady_caller import SteadyCaller
from support import BINARY, REPOSITORY, blocks, channel_to, eventually, metric, run

OWN_CONNECTION = ("grpc.use_local_subchannel_pool", 1)


@pytest.fixture
def solver(server):
    with channel_to(server.address) as channel:
        yield SolverServiceStub(channel)


def batch(*stones, first_id=0):
    positions = [
        pb.Position(id=id_, double_move=pb.DoubleMove(stones=n))
        for id_, n in enumerate(stones, first_id)
    ]
    return pb.SolveStreamRequest(positions=positions)


def one_a_message(stones):
    return (batch(n, first_id=id_) for id_, n in enumerate(stones))


def endless_work():
    return iter([batch(*range(1_000_000, 980_000, -1))])


def answers(replies):
    results = sorted((result for reply in replies for result in reply.results), key=lambda r: r.id)
    assert [result.id for result in results] == list(range(len(results)))
    return [f"{result.double_move.alice} {result.double_move.bob}" for result in results]


def embedded(stones):
    return run(BINARY, "solve", input="".join(f"{n} 0\n" for n in stones)).splitlines()


def wait_until_idle(server):
    gauges = ["busy_workers", "queued_positions", "open_calls"]
    eventually("the server is idle", lambda: not any(metric(server.metrics, g) for g in gauges))


def test_the_lines_in_the_docs_run_as_written(server):
    steps = "\n".join(["", *blocks("api.md", "console")]).split("\n$ ")[1:]
    assert len(steps) >= 5
    for step in steps:
        line, _, expected = step.partition("\n")
        found = run("sh", "-c", line.replace("localhost:50051", server.address))
        assert "".join(found.split()) == "".join(expected.split()), line


def test_a_mistake_in_one_rules_file_costs_only_its_own_cases(solver):
    files = [
        pb.RulesFile(name="nim.py", source="def moves(heap): yield from range(heap)"),
        pb.RulesFile(name="typo.py", source="def moves(heap): yield from range(haep)"),
    ]
    positions = [
        pb.Position(rules=pb.RulesCase(rules_index=index, value=pb.Value(shared=0)))
        for index in (1, 0)
    ]
    heaps = pb.Value(sum=pb.Values(integers=[1, 2, 4]))
    request = pb.SolveRequest(positions=positions, rules=files, shared=[heaps])
    typo, nim = solver.Solve(request).results
    assert typo.error.code == pb.ERROR_CODE_RULES
    assert typo.error.message.startswith("typo.py:1:")
    assert nim.rules.answer == "First"


def test_one_position_a_message(solver):
    stones = [n % 100 + 1 for n in range(20_000)]
    assert answers(solver.SolveStream(one_a_message(stones))) == embedded(stones)


def test_an_empty_stream_ends_well(solver):
    call = solver.SolveStream(iter([]))
    assert (list(call), call.code()) == ([], grpc.StatusCode.OK)


def test_gzip_and_the_largest_answers(solver):
    call = solver.SolveStream(iter([batch(*[1_000_000] * 10)]), compression=grpc.Compression.Gzip)
    assert answers(call) == embedded([1_000_000]) * 10


@pytest.mark.parametrize("results_first", [0, 1])
def test_a_cancel_ends_the_work(server, solver, results_first):
    call = solver.SolveStream(endless_work())
    eventually("the work is queued", lambda: metric(server.metrics, "queued_positions") > 10_000)
    assert len(list(itertools.islice(call, results_first))) == results_first
    call.cancel()
    wait_until_idle(server)
    assert metric(server.metrics, "positions_total") < 1_000


@pytest.mark.parametrize("count", [40, 2_000])
def test_many_quick_cancels_leave_the_other_streams_alone(server, solver, count):
    requests = queue.SimpleQueue()
    bystander = solver.SolveStream(iter(requests.get, None), timeout=120)
    bystander.initial_metadata()
    request = pb.SolveRequest(positions=batch(1_000_000).positions)
    # The calls and their cancels then reach the server all at once.
    server.process.send_signal(signal.SIGSTOP)
    for _ in range(count // 40):
        calls = [solver.Solve.future(request) for _ in range(40)]
        time.sleep(0.02)
        assert all(call.cancel() for call in calls)
    time.sleep(0.1)
    server.process.send_signal(signal.SIGCONT)
    requests.put(batch(2))
    requests.put(None)
    assert answers(bystander) == ["4 4"]


@pytest.mark.parametrize("count", [80, 512])
def test_no_call_fails_on_channels_that_watch_the_health(start_server, count):
    server = start_server("--stall-timeout=100ms")
    config = {
        "loadBalancingConfig": [{"round_robin": {}}],
        "healthCheckConfig": {"serviceName": ""},
    }
    settings = [("grpc.service_config", json.dumps(config)), OWN_CONNECTION]
    request = pb.SolveRequest(positions=batch(2).positions)
    with ExitStack() as stack:
        channels = [
            stack.enter_context(channel_to(server.address, *settings)) for _ in range(count)
        ]
        for channel in itertools.islice(itertools.cycle(channels), 2_000):
            assert answers([SolverServiceStub(channel).Solve(request, timeout=60)]) == ["4 4"]
        assert metric(server.metrics, 'calls_total{method="Health"') == 0
    eventually(
        "every channel has watched once",
        lambda: metric(server.metrics, 'calls_total{method="Health"') == count,
    )


def test_a_deadline_ends_the_work(server, solver):
    with pytest.raises(grpc.RpcError) as failure:
        list(solver.SolveStream(endless_work(), timeout=0.5))
    assert failure.value.code() == grpc.StatusCode.DEADLINE_EXCEEDED
    wait_until_idle(server)


def test_a_client_that_stops_reading_is_held_back_and_loses_nothing(server, solver):
    stones, is_all_sent = [5_000] * 40_000, threading.Event()

    def messages():
        for message in one_a_message(stones):
            # Together they pass the widest flow-control window.
            message.rules.add(source="#" * 200)
            yield message
        is_all_sent.set()

    def has_stalled():
        before = metric(server.metrics, "positions_total")
        time.sleep(1)
        return 0 < before == metric(server.metrics, "positions_total")

    call = solver.SolveStream(messages())
    eventually("the stream stalls", has_stalled)
    assert not is_all_sent.is_set()
    assert answers(solver.SolveStream(iter([batch(2)]))) == ["4 4"]
    assert answers(call) == embedded([5_000]) * len(stones)


def test_health_checks_on_a_gzip_channel(server):
    with channel_to(server.address, compression=grpc.Compression.Gzip) as channel:
        # grpcio compresses only what gets shorter, so the service's name is repeated.
        name = b"perfectplay.v1.SolverService"
        reply = channel.unary_unary("/grpc.health.v1.Health/Check")((b"\n\x1c" + name) * 20)
        assert reply == b"\x08\x01"


def test_a_lasting_limit_and_a_passing_one_differ_in_their_trailers(start_server):
    server = start_server("--max-streams=1", "--max-batch=1", "--stall-timeout=10m")

    def reason(stones):
        with pytest.raises(grpc.RpcError) as failure:
            list(solver.SolveStream(iter([batch(*stones)])))
        assert failure.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        return dict(failure.value.trailing_metadata())["perfectplay-reason"]

    with channel_to(server.address) as channel:
        solver, is_over = SolverServiceStub(channel), threading.Event()
        assert reason([1, 2]) == "too-large"
        held = solver.SolveStream(iter(is_over.wait, True))
        held.initial_metadata()
        assert reason([1]) == "busy"
        is_over.set()


def test_no_call_fails_while_one_of_two_replicas_drains(start_server):
    first, second = start_server("--drain=10m"), start_server()
    with channel_to(first.address) as channel:
        # Its answers are never read, so the drain lasts.
        unread = SolverServiceStub(channel).SolveStream(endless_work())
        eventually("the work is queued", lambda: metric(first.metrics, "queued_positions"))
        with SteadyCaller(f"ipv4:{first.address},{second.address}") as caller:
            caller.wait_for_answers()
            assert metric(second.metrics, "positions_total") == 0
            first.process.terminate()
            eventually("the second takes over", lambda: metric(second.metrics, "positions_total"))
            caller.wait_for_answers()
        assert first.process.poll() is None
        unread.cancel()
    assert first.process.wait() == 0


def test_a_client_that_reads_nothing_while_idle_loses_no_call_to_a_drain(start_server):
    first, second = start_server(), start_server()
    program = f"""
from support import channel_to
settings = [{OWN_CONNECTION}, ("grpc.default_authority", "perfectplay")]
channels = [channel_to("ipv4:{first.address},{second.address}", *settings) for _ in range(8)]
for _ in range(2):
    for channel in channels:
        channel.unary_unary("/perfectplay.v1.SolverService/Solve")(b"")
    input("called\\n")
"""
    # This makes grpcio read only during a call, as its older versions do.
    env = os.environ | {"GRPC_EXPERIMENTS": "-event_engine_client"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    words, folder = [sys.executable, "-c", program], REPOSITORY / "system-tests"
    with subprocess.Popen(words, env=env, cwd=folder, **pipes) as client:
        assert client.stdout.readline() == "called\n"
        first.process.terminate()
        assert first.process.wait() == 0
        assert client.communicate("\n\n", timeout=60)[0] == "called\n"


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_the_example_that_resends_loses_nothing(start_server, tmp_path, fault):
    first, second, count = start_server(), start_server(), 200_000
    target = f"ipv4:{first.address},{second.address}"
    words = [sys.executable, REPOSITORY / "examples/python/resend.py", target, str(count)]
    with open(tmp_path / "out", "w") as out, subprocess.Popen(words, stdout=out) as client:
        eventually("the first replica answers", lambda: metric(first.metrics, "positions_total"))
        first.process.send_signal(fault)
        assert client.wait(timeout=120) == 0
    assert metric(second.metrics, "positions_total") > 0
    expected = [f"{n}: {'first' if n > 2 else 'second'}" for n in range(count)]
    assert (tmp_path / "out").read_text().splitlines() == expected
