"""The Grundy value of a random graph, where a move removes both ends of an edge."""

from perfectplay import grundy, readln


def moves(alive, *, edges):
    for u, v in edges:
        if alive >> u & 1 and alive >> v & 1:
            yield alive ^ (1 << u) ^ (1 << v)


def cases():
    yield readln(1, 30)


def answer(n):
    seed = 1
    edges = []
    for u in range(n):
        for v in range(u + 1, n):
            seed = seed * 48271 % 2147483647
            if seed % 100 < 30:
                edges.append((u, v))
    return grundy((1 << n) - 1, edges=edges)
