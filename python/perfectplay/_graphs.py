"""Reading trees and graphs."""

from __future__ import annotations

from collections import defaultdict
from operator import eq, ge

from ._errors import ReadError
from ._input import read_columns

Edge = tuple[int, ...]


def read_tree(
    n: int, *, first: int = 1, ascending: bool = False, weights: tuple[int, int] | None = None
) -> list[Edge]:
    """The `n - 1` edges of a tree, as `read_graph` reads them."""
    return read_graph(n, n - 1, first=first, ascending=ascending, weights=weights, acyclic=True)


def read_graph(
    n: int,
    m: int,
    *,
    first: int = 1,
    ascending: bool = False,
    weights: tuple[int, int] | None = None,
    directed: bool = False,
    acyclic: bool = False,
    connected: bool = False,
    simple: bool = True,
) -> list[Edge]:
    """`m` lines `u v`, or `u v w` with `weights=(low, high)`. The `n` vertices count from `first`.

    `ascending` means u < v, and `simple` means no loop and no repeated edge. `connected` ignores
    the directions of the edges.
    """
    if n < 0 or m < 0:
        raise ValueError(f"a graph cannot have {n} vertices and {m} edges")
    vertices = first, first + n - 1
    columns = read_columns(m, [vertices, vertices, weights] if weights else [vertices, vertices])
    edges: list[Edge] = list(zip(*columns))  # noqa: B905 - Python 3.9 has no `strict`.
    starts, ends = columns[:2]
    if ascending and any(map(ge, starts, ends)):
        u, v = next(edge[:2] for edge in edges if edge[0] >= edge[1])
        raise ReadError(f"expected an edge with the lesser vertex first, found {u} {v}")
    if simple and any(map(eq, starts, ends)):
        u, v = next(edge[:2] for edge in edges if edge[0] == edge[1])
        raise ReadError(f"expected an edge between two vertices, found the loop {u} {v}")
    if simple:
        _refuse_repeat(edges, n, directed)
    if acyclic and directed:
        _refuse_directed_cycle(edges)
    is_forest = acyclic and not directed
    if is_forest or connected:
        count = n - _spanning_edges(edges, is_forest)
        if connected and count != 1:
            raise ReadError(f"expected a connected graph, found {count} components")
    return edges


def _refuse_repeat(edges: list[Edge], n: int, directed: bool) -> None:
    seen = set()
    for edge in edges:
        u, v = edge[0], edge[1]
        pair = u * n + v if directed or u < v else v * n + u
        if pair in seen:
            raise ReadError(f"expected distinct edges, found a repeat of {u} {v}")
        seen.add(pair)


def _spanning_edges(edges: list[Edge], is_forest: bool) -> int:
    """How many edges join two components, by union-find. In a forest all must."""
    parents: dict[int, int] = {}

    def root(vertex: int) -> int:
        while (parent := parents.get(vertex)) is not None:
            grandparent = parents[vertex] = parents.get(parent, parent)
            vertex = grandparent
        return vertex

    for edge in edges:
        u, v = root(edge[0]), root(edge[1])
        if u != v:
            parents[u] = v
        elif is_forest:
            raise _cycle_through(edge[0], edge[1])
    return len(parents)


def _refuse_directed_cycle(edges: list[Edge]) -> None:
    """Removes vertices that no edge enters, for as long as there are any."""
    targets: dict[int, list[int]] = defaultdict(list)
    entering: dict[int, int] = defaultdict(int)
    for edge in edges:
        targets[edge[0]].append(edge[1])
        entering[edge[1]] += 1
    free = [vertex for vertex in targets if vertex not in entering]
    while free:
        for target in targets.pop(free.pop(), ()):
            entering[target] -= 1
            if not entering[target]:
                free.append(target)
    if not targets:
        return
    # An edge enters each vertex that is left, so walking backwards must come round.
    sources = {target: source for source in targets for target in targets[source]}
    vertex, visited = next(iter(targets)), set()
    while vertex not in visited:
        visited.add(vertex)
        vertex = sources[vertex]
    raise _cycle_through(sources[vertex], vertex)


def _cycle_through(u: int, v: int) -> ReadError:
    return ReadError(f"expected no cycle, found one through the edge {u} {v}")
