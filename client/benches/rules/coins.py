"""Rows of coins that are taken from either end. Each row is a game of its own."""

from perfectplay import Score, read_list, readln, score

PLAY = "scoring"


def moves(start, end, *, coins):
    if start < end:
        yield Score(coins[start], (start + 1, end))
        yield Score(coins[end - 1], (start, end - 1))


def cases():
    for _ in range(readln(1, 1000)):
        yield read_list(readln(1, 1000), 1, 100)


def answer(coins):
    return score((0, len(coins)), coins=coins)
