"""Solves many positions with stock grpcio, and loses none when a server stops, dies or freezes.

Usage: resend.py TARGET COUNT. It prints who wins the pile pair (n, 1), for each n below COUNT.
"""

import sys
import time
from collections.abc import Iterator, Sequence

import grpc
from perfectplay.v1 import solver_pb2 as pb
from perfectplay.v1.solver_pb2_grpc import SolverServiceStub

BATCH_POSITIONS = 2_000
BATCH_BYTES = 1 << 20
RETRY_FOR_SECONDS = 30

# Without pings, a call to a frozen server waits for ever.
KEEPALIVE = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]

# A lost connection can show as any of these, and so can a proxy's reset.
PASSING_CODES = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
    grpc.StatusCode.CANCELLED,
}


def batches(positions: Sequence[pb.Position]) -> Iterator[pb.SolveStreamRequest]:
    batch: list[pb.Position] = []
    size = 0
    for position in positions:
        if batch and (len(batch) == BATCH_POSITIONS or size + position.ByteSize() > BATCH_BYTES):
            yield pb.SolveStreamRequest(positions=batch)
            batch, size = [], 0
        batch.append(position)
        size += position.ByteSize()
    yield pb.SolveStreamRequest(positions=batch)


def may_pass(error: grpc.RpcError) -> bool:
    """Whether the same request may succeed later."""
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        trailers = {entry.key: str(entry.value) for entry in error.trailing_metadata() or ()}
        return trailers.get("perfectplay-reason") in ("busy", "stalled")
    return error.code() in PASSING_CODES


def solve_all(
    solver: SolverServiceStub, positions: Sequence[pb.Position]
) -> dict[int, pb.PositionResult]:
    """The result of each position, by its id. The ids must differ."""
    results: dict[int, pb.PositionResult] = {}
    last_progress = time.monotonic()
    while unanswered := [position for position in positions if position.id not in results]:
        try:
            for reply in solver.SolveStream(batches(unanswered)):
                results.update((result.id, result) for result in reply.results)
                last_progress = time.monotonic()
        except grpc.RpcError as error:
            if not may_pass(error) or time.monotonic() - last_progress > RETRY_FOR_SECONDS:
                raise
            print(f"resending after {error.code().name}: {error.details()}", file=sys.stderr)
            time.sleep(0.5)
    return results


def main(target: str, count: int) -> None:
    games = [pb.Position(id=n, pile_pairs=pb.PilePairs(piles=[n, 1])) for n in range(count)]
    options: list[tuple[str, int | str]] = [*KEEPALIVE]
    if "," in target:
        # grpcio would send the whole list of addresses as the host's name, which is no valid one.
        options.append(("grpc.default_authority", "perfectplay"))
    with grpc.insecure_channel(target, options) as channel:
        results = solve_all(SolverServiceStub(channel), games)
    for n, result in sorted(results.items()):
        # A refused position has no answer, and protobuf would read that as False.
        if result.HasField("error"):
            print(f"{n}: {result.error.message}")
        else:
            print(f"{n}: {'first' if result.pile_pairs.first_player_wins else 'second'}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
