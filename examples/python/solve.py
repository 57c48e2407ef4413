"""Calls perfectplay with stock grpcio. docs/api.md shows how to get the stubs."""

import sys
from collections.abc import Iterator

import grpc
from perfectplay.v1 import solver_pb2 as pb
from perfectplay.v1.solver_pb2_grpc import SolverServiceStub

STONES = """
def moves(heap):
    for take in range(1, heap // 2 + 1):
        yield heap - take
"""


def openings(stones: range) -> Iterator[pb.SolveStreamRequest]:
    for n in stones:
        position = pb.Position(id=n, double_move=pb.DoubleMove(stones=n))
        yield pb.SolveStreamRequest(positions=[position])


def solve_with_rules(solver: SolverServiceStub, games: list[list[int]]) -> None:
    """Sends a rules file, and one sum of heaps for each game."""
    cases = [pb.RulesCase(value=pb.Value(sum=pb.Values(integers=heaps))) for heaps in games]
    request = pb.SolveRequest(
        rules=[pb.RulesFile(name="stones.py", source=STONES)],
        positions=[pb.Position(rules=case) for case in cases],
    )
    for heaps, result in zip(games, solver.Solve(request, timeout=10).results, strict=True):
        text = result.error.message if result.HasField("error") else result.rules.answer
        print(f"heaps {heaps}: {text}")


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        solver = SolverServiceStub(channel)

        game = pb.Position(pile_pairs=pb.PilePairs(piles=[2, 0, 5, 5]))
        [result] = solver.Solve(pb.SolveRequest(positions=[game]), timeout=10).results
        if result.HasField("error"):
            sys.exit(result.error.message)
        print("the first player wins:", result.pile_pairs.first_player_wins)

        # A stream's results come in any order, so they are matched by id.
        replies = solver.SolveStream(openings(range(3)), timeout=10)
        results = {result.id: result for reply in replies for result in reply.results}
        for n, result in sorted(results.items()):
            if result.HasField("error"):
                print(f"n = {n}: {result.error.message}")
            else:
                print(f"n = {n}: {result.double_move.alice} {result.double_move.bob}")

        solve_with_rules(solver, [[7], [4, 6], [2, 4, 6]])


if __name__ == "__main__":
    main(sys.argv[1])
