"""Connect Four. A state is the mover's stones and all stones. A spare bit tops each column."""

from perfectplay import DRAW, WIN, outcome


def moves(mine, both, *, width, height):
    drops = [(both + (1 << column * (height + 1))) & ~both for column in range(width)]
    drops = [drop for drop in drops if drop.bit_length() % (height + 1)]
    for drop in drops:
        for step in (1, height, height + 1, height + 2):
            if (twos := (mine | drop) & (mine | drop) >> step) & twos >> 2 * step:
                return [WIN]
    return [(mine ^ both, both | drop) for drop in drops] or [DRAW]


def cases():
    yield from [(4, 4), (4, 5), (5, 4)]


def answer(width, height):
    return outcome((0, 0), width=width, height=height)
