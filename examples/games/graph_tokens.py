"""Tokens on an acyclic graph: slide one token along an edge. Who cannot move loses.

Input: a line `n m k`. Then m different edges `a b` with 1 <= a < b <= n, one a line, each from a
to b. Then a line with the vertices of the k tokens, which may share a vertex.
Output: First or Second, the player who wins.
"""

from perfectplay import Sum, read, read_list, readln, wins


def moves(vertex, *, successors):
    yield from successors[vertex]


def cases():
    n = read(2, 100)
    m = read(0, min(200, n * (n - 1) // 2))
    k = readln(1, 10)
    successors = [[] for _ in range(n + 1)]
    for _ in range(m):
        a = read(1, n - 1)
        b = readln(a + 1, n)
        assert b not in successors[a], "an edge is listed twice"
        successors[a].append(b)
    yield successors, Sum(*read_list(k, 1, n))


def answer(successors, tokens):
    return "First" if wins(tokens, successors=successors) else "Second"
