"""Green Hackenbush: cut an edge of a tree, and drop all that is no longer joined to vertex 1.

Who cannot move loses.

Input: n, then n - 1 lines with the two ends of an edge.
Output: First or Second, the player who wins.
"""

from perfectplay import read_tree, readln, wins


# A tree is the sorted tuple of its subtrees, so trees of one shape are one state.
def moves(*tree):
    for index, child in enumerate(tree):
        if index and child == tree[index - 1]:
            continue
        others = tree[:index] + tree[index + 1 :]
        yield others
        for smaller in moves(*child):
            yield tuple(sorted((*others, smaller)))


def cases():
    n = readln(1, 24)
    yield n, read_tree(n)


def answer(n, edges):
    near = [[] for _ in range(n + 1)]
    for u, v in edges:
        near[u].append(v)
        near[v].append(u)

    def shape(vertex, parent):
        return tuple(sorted(shape(child, vertex) for child in near[vertex] if child != parent))

    return "First" if wins(shape(1, 0)) else "Second"
