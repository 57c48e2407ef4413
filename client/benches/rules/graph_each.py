"""Grundy values of some vertices of a graph, with a case for each query."""

from perfectplay import grundy, read, readln


def moves(vertex, *, graph):
    yield from graph[vertex]


def cases():
    vertices, edges, queries = read(1, 10**6), read(0, 10**6), readln(1, 10**6)
    graph = [[] for _ in range(vertices)]
    for _ in range(edges):
        graph[read(0, vertices - 1)].append(readln(0, vertices - 1))
    for _ in range(queries):
        yield graph, readln(0, vertices - 1)


def answer(graph, vertex):
    return grundy(vertex, graph=graph)
