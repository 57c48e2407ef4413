"""The first player's lead in Kalah. A state is the mover's pits and the opponent's."""

from perfectplay import Again, Score, read, readln, score

PLAY = "scoring"


def moves(mine, theirs):
    if not any(mine) or not any(theirs):
        # When one side is empty, each player keeps the seeds on their own side.
        yield Score(sum(mine) - sum(theirs))
        return
    store = len(mine)
    for pit, seeds in enumerate(mine):
        if seeds == 0:
            continue
        ring = list(mine) + [0] + list(theirs)
        ring[pit] = 0
        last = pit
        for _ in range(seeds):
            last = (last + 1) % len(ring)
            ring[last] += 1
        opposite = 2 * store - last
        if last < store and ring[last] == 1 and ring[opposite] > 0:
            ring[store] += ring[last] + ring[opposite]
            ring[last] = ring[opposite] = 0
        near, far = tuple(ring[:store]), tuple(ring[store + 1 :])
        if last == store:
            yield Score(ring[store], Again((near, far)))
        else:
            yield Score(ring[store], (far, near))


def cases():
    pits = read(1, 8)
    yield pits, readln(1, 32 // pits - 1)


def answer(pits, seeds):
    return score(((seeds,) * pits, (seeds,) * pits))
