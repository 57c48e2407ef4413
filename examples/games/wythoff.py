"""Wythoff's game: take from one of two piles, or equally from both. Who cannot move loses.

Input: one position a line, as two pile sizes. Further pairs on a line are played side by side.
Output: First or Second, the player who wins.
"""


def moves(a, b):
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take
