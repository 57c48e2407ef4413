"""Three Men's Morris and Achi: place the pieces, then slide them.

A state is the mover's points and the other's.
"""

from itertools import pairwise

from perfectplay import WIN, Play, outcome

PLAY = Play(repeats=True)
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
STEPS = [pair[::way] for line in LINES for pair in pairwise(line) for way in (1, -1)]


def moves(mine, yours, *, pieces, may_open_in_centre):
    free = set(range(9)) - mine - yours
    if len(mine) < pieces:
        after = [mine | {to} for to in free if to != 4 or yours or may_open_in_centre]
    else:
        after = [mine ^ {at, to} for at, to in STEPS if at in mine and to in free]
    return [WIN if any(map(new.issuperset, LINES)) else (yours, new) for new in after]


def cases():
    yield from [(3, True), (3, False), (4, True)]


def answer(pieces, centre):
    return outcome((set(), set()), pieces=pieces, may_open_in_centre=centre)
