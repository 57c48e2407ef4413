"""The moves left from each vertex of a graph with cycles, with a case for each vertex."""

from perfectplay import Play, distance, read, read_graph, readln

PLAY = Play(repeats=True)


def moves(vertex, *, graph):
    yield from graph[vertex]


def cases():
    vertices, edges = read(1, 10**6), readln(0, 10**6)
    graph = [[] for _ in range(vertices)]
    for start, end in read_graph(vertices, edges, first=0, directed=True, simple=False):
        graph[start].append(end)
    for vertex in range(vertices):
        yield graph, vertex


def answer(graph, vertex):
    return distance(vertex, graph=graph)
