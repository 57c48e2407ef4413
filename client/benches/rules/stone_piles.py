"""The lead when a move takes 1 to 3 piles from one end of a row, but not as many as the last."""

from perfectplay import Score, readln, score

PLAY = "scoring"


def moves(left, right, last, *, piles):
    for count in range(1, 4):
        if count != last and count <= right - left:
            yield Score(sum(piles[left : left + count]), (left + count, right, count))
            yield Score(sum(piles[right - count : right]), (left, right - count, count))


def cases():
    yield readln(1, 100_000)


def answer(n):
    seed = 1
    piles = []
    for _ in range(n):
        seed = seed * 48271 % 2147483647
        piles.append(seed % 1000 + 1)
    return score((0, n, 0), piles=piles)
