"""One cop against one robber. Each places a piece, and then they step or stay in turn."""

from itertools import combinations, permutations

from perfectplay import Play, outcome

PLAY = Play(repeats=True, partisan=True)


def moves(cop, robber, *, player, near):
    if player == 0:
        return [(to, robber) for to in near.get(cop, near)]
    return [(cop, to) for to in near.get(robber, near) if robber != cop]


def graphs(n):
    """One of each graph on n vertices, up to their names."""
    found, seen = [], set()
    for smaller in graphs(n - 1) if n else []:
        for size in range(n):
            for others in combinations(range(n - 1), size):
                if (edges := smaller | {frozenset((v, n - 1)) for v in others}) not in seen:
                    found.append(edges)
                    seen.update(
                        frozenset(frozenset((p[a], p[b])) for a, b in edges)
                        for p in permutations(range(n))
                    )
    return found or [frozenset()]


def cases():
    yield from (5, 6)


def answer(n):
    """How many the cop wins. The robber wins any that is not connected."""
    nears = [
        {v: {v}.union(*[edge for edge in edges if v in edge]) for v in range(n)}
        for edges in graphs(n)
    ]
    return sum(outcome((None, None), near=near) == 1 for near in nears)
