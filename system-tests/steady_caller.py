"""A stock grpcio client with no retry policy, which calls without pause and notes each failure."""

import threading

import grpc
from perfectplay.v1 import solver_pb2 as pb
from perfectplay.v1.solver_pb2_grpc import SolverServiceStub
from support import channel_to, eventually

TWO_STONES = [pb.Position(double_move=pb.DoubleMove(stones=2))]


class SteadyCaller:
    def __init__(self, target, metadata=()):
        self.channel = channel_to(target, ("grpc.default_authority", "perfectplay"))
        self.options = {"metadata": metadata, "timeout": 60}
        self.answered, self.failures, self.is_over = 0, [], threading.Event()
        calls = [self.call_unary, self.call_stream]
        self.threads = [threading.Thread(target=self.repeat, args=[call]) for call in calls]

    def call_unary(self, solver):
        return list(solver.Solve(pb.SolveRequest(positions=TWO_STONES), **self.options).results)

    def call_stream(self, solver):
        batches = iter([pb.SolveStreamRequest(positions=TWO_STONES)] * 3)
        results = [
            r for reply in solver.SolveStream(batches, **self.options) for r in reply.results
        ]
        assert len(results) == 3
        return results

    def repeat(self, call):
        solver = SolverServiceStub(self.channel)
        while not self.is_over.is_set():
            try:
                assert {result.double_move.alice for result in call(solver)} == {"4"}
                self.answered += 1
            except (grpc.RpcError, AssertionError) as failure:
                self.failures.append(failure)

    def wait_for_answers(self):
        before = self.answered
        eventually("more calls end", lambda: self.failures or self.answered > before + 100)
        assert not self.failures, self.failures[:3]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.is_over.set()
        for thread in self.threads:
            thread.join()
        self.channel.close()
        assert not self.failures, self.failures[:3]
