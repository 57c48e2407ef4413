"""Mu Torere. A state is the ring and the centre, with x for the mover's pieces."""

from perfectplay import Play, distance, outcome

PLAY = Play(repeats=True)
SWAP = str.maketrans("xo", "ox")


def least(ring, centre):
    return min(
        way[start:] + way[:start] for way in (ring, ring[::-1]) for start in range(8)
    ), centre


def moves(ring, centre):
    def after(changes, centre):
        new = "".join(changes.get(at, piece) for at, piece in enumerate(ring))
        return least(new.translate(SWAP), centre.translate(SWAP))

    for at, piece in enumerate(ring):
        sides = [(at - 1) % 8, (at + 1) % 8]
        if piece == "." and centre == "x":
            yield after({at: "x"}, ".")
        if piece == "x" and centre == "." and any(ring[side] == "o" for side in sides):
            yield after({at: "."}, "x")
        if piece == "x":
            yield from (after({at: ".", side: "x"}, centre) for side in sides if ring[side] == ".")


def cases():
    yield 0


def answer(_):
    """The start's outcome, the number of configurations, and how many each player has won."""
    seen, todo = set(), [(least("xxxxoooo", "."), 0)]
    while todo:
        if (node := todo.pop()) not in seen:
            seen.add(node)
            todo += [(state, 1 - node[1]) for state in moves(*node[0])]
    ends = [
        sum(distance(state) == 0 for state, mover in seen if mover == player) for player in (0, 1)
    ]
    return outcome(least("xxxxoooo", ".")), len(seen), *ends
