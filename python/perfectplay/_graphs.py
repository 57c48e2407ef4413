"""Reading trees and graphs."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from ._input import InputError, read, readln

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
    last = first + n - 1
    edges: list[Edge] = [
        (read(first, last), read(first, last), readln(*weights))
        if weights
        else (read(first, last), readln(first, last))
        for _ in range(m)
    ]
    seen = set()
    parts = _Parts()
    for u, v, *_ in edges:
        if ascending and u >= v:
            raise InputError(f"expected an edge with the lesser vertex first, found {u} {v}")
        if simple and u == v:
            raise InputError(f"expected an edge between two vertices, found the loop {u} {v}")
        pair = (u, v) if directed or u < v else (v, u)
        if simple and pair in seen:
            raise InputError(f"expected distinct edges, found a repeat of {u} {v}")
        seen.add(pair)
        if not parts.join(u, v) and acyclic and not directed:
            raise InputError(f"expected no cycle, found one through the edge {u} {v}")
    if acyclic and directed:
        _refuse_directed_cycle(edges)
    if connected and (count := n - len(parts.parents)) != 1:
        raise InputError(f"expected a connected graph, found {count} components")
    return edges


class _Parts:
    """The connected components, as a union-find forest. A root has no parent."""

    def __init__(self) -> None:
        self.parents: dict[int, int] = {}

    def join(self, u: int, v: int) -> bool:
        """Returns whether the two were apart."""
        u, v = self._root(u), self._root(v)
        if u != v:
            self.parents[u] = v
        return u != v

    def _root(self, vertex: int) -> int:
        while (parent := self.parents.get(vertex)) is not None:
            grandparent = self.parents[vertex] = self.parents.get(parent, parent)
            vertex = grandparent
        return vertex


def _refuse_directed_cycle(edges: list[Edge]) -> None:
    sources = defaultdict(list)
    for u, v, *_ in edges:
        sources[v].append(u)
    try:
        TopologicalSorter(sources).prepare()
    except CycleError as error:
        u, v, *_ = error.args[1]
        raise InputError(f"expected no cycle, found one through the edge {u} {v}") from None
