"""Coins in a row: take the coin at either end, until none is left. Each player wants the most.

Input: the number of coins, then a line with their values, which may be negative.
Output: the first player's total and the second player's.
"""

from perfectplay import Score, read_list, readln, score

PLAY = "scoring"


def moves(start, end, *, coins):
    if end - start == 1:
        yield Score(coins[start])
    else:
        yield Score(coins[start], (start + 1, end))
        yield Score(coins[end - 1], (start, end - 1))


def cases():
    yield read_list(readln(1, 300), -1000, 1000)


def answer(coins):
    lead = score((0, len(coins)), coins=coins)
    first = (sum(coins) + lead) // 2
    return first, first - lead
