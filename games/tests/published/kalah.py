"""Kalah with four pits. A capture needs seeds opposite, and play ends when either row is empty."""

from perfectplay import Again, Score, score

PLAY = "scoring"


def moves(mine, yours):
    for first, seeds in enumerate(mine):
        pits = [*mine[:first], 0, *mine[first + 1 :], 0, *yours]
        for step in range(seeds):
            pits[last := (first + 1 + step) % 9] += 1
        if not seeds:
            continue
        if last < 4 and pits[last] == 1 and pits[8 - last]:
            pits[4], pits[last], pits[8 - last] = pits[4] + 1 + pits[8 - last], 0, 0
        near, store, far = pits[:4], pits[4], pits[5:]
        if any(near) and any(far):
            yield Score(store, Again((near, far)) if last == 4 else (far, near))
        else:
            yield Score(store + sum(near) - sum(far))


def cases():
    yield 2


def answer(seeds):
    return score(([seeds] * 4, [seeds] * 4))
