"""Results and distances of games that can repeat, by retrograde analysis."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

from ._game import Game, Node
from ._search import End

DRAWN: End = (0, 0)


class _Agenda:
    """The moves whose results are known, nearest to the end first.

    Only distinct distances enter the heap, so the time is linear unless the costs vary.
    """

    def __init__(self) -> None:
        self._distances: list[int] = []
        self._buckets: dict[int, list[tuple[Node, int]]] = {}

    def add(self, node: Node, result: int, distance: int) -> None:
        """Notes that a move from `node` has this result. A drawing move never decides a node."""
        if result:
            if distance not in self._buckets:
                self._buckets[distance] = []
                heapq.heappush(self._distances, distance)
            self._buckets[distance].append((node, result))

    def drain(self) -> Iterator[tuple[Node, int, int]]:
        while self._distances:
            distance = heapq.heappop(self._distances)
            for node, result in self._buckets.pop(distance):
                yield node, result, distance


class Retrograde:
    """Works back from the ends of the game. A position that this never decides is drawn."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._ends: dict[Node, End] = {}

    def end(self, root: Node) -> End:
        if root not in self._ends:
            self._solve(root)
        return self._ends[root]

    def _solve(self, root: Node) -> None:
        """Solves every new position that play from `root` can reach."""
        ends, agenda = self._ends, _Agenda()
        parents: dict[Node, list[tuple[Node, int, int]]] = defaultdict(list, {root: []})
        moves_not_lost: dict[Node, int] = {}
        pending = [root]
        while pending:
            node = pending.pop()
            moves = list(self._game.certain_moves(node))
            # Having no move counts as one move, which ends the game at no cost.
            moves_not_lost[node] = max(len(moves), 1)
            if not moves:
                agenda.add(node, self._game.value_without_moves, 0)
            for cost, (_, points, sign, after) in moves:
                if after is None:
                    agenda.add(node, int(points), cost)
                elif known := ends.get(after):
                    agenda.add(node, sign * known[0], cost + known[1])
                else:
                    if after not in parents:
                        pending.append(after)
                    parents[after].append((node, sign, cost))

        # In this order, the first win is the fastest, and the last loss is the slowest.
        for node, result, distance in agenda.drain():
            if result < 0:
                moves_not_lost[node] -= 1
            if node not in ends and (result > 0 or moves_not_lost[node] == 0):
                ends[node] = result, distance
                for parent, sign, cost in parents[node]:
                    agenda.add(parent, sign * result, cost + distance)
        for node in moves_not_lost:
            ends.setdefault(node, DRAWN)
