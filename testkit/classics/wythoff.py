"""Wythoff's game: take from one of two piles, or equally from both. Who cannot move loses.

Input: one line with the two pile sizes.
Output: First or Second, the player who wins.
"""

from perfectplay import read, readln, wins


def moves(a, b):
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take


def cases():
    yield read(0, 1000), readln(0, 1000)


def answer(a, b):
    return "First" if wins((a, b)) else "Second"
