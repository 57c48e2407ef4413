"""Coins in a row: take the coin at either end, until none is left. Each player wants the most.

Input: n, then a line with the values of the n coins.
Output: the first player's total.
"""

from perfectplay import Score, read_list, readln, score

PLAY = "scoring"


def moves(start, end, *, coins):
    if start < end:
        yield Score(coins[start], (start + 1, end))
        yield Score(coins[end - 1], (start, end - 1))


def cases():
    yield read_list(readln(1, 300), 1, 10**7)


def answer(coins):
    return (sum(coins) + score((0, len(coins)), coins=coins)) // 2
