"""Piglet: Pig with a coin, whose heads adds 1."""

from perfectplay import WIN, Again, Chance, Play, probability

PLAY = Play(repeats=True)


def moves(mine, yours, total):
    heads = WIN if total + 1 == mine else Again((mine, yours, total + 1))
    yield Chance([(1, heads), (1, (yours, mine, 0))])
    if total:
        yield yours, mine - total, 0


def cases():
    yield 2


def answer(goal):
    return probability((goal, goal, 0))
