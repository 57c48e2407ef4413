"""The first player's lead when the players take a coin from either end of a row."""

from perfectplay import Score, readln, score

PLAY = "scoring"


def moves(left, right, *, coins):
    if left < right:
        yield Score(coins[left], (left + 1, right))
        yield Score(coins[right - 1], (left, right - 1))


def cases():
    yield readln(1, 100_000)


def answer(n):
    seed = 1
    coins = []
    for _ in range(n):
        seed = seed * 48271 % 2147483647
        coins.append(seed % 1000 + 1)
    return score((0, n), coins=coins)
