"""Euclid's game: subtract a positive multiple of the smaller number from the larger one.

No number may become negative, and who makes one of them zero wins.

Input: T, then for each case a line with the two numbers.
Output: First or Second for each case, the player who wins.
"""

from perfectplay import read, readln, wins


def moves(small, large):
    if small:
        for left in range(large % small, large, small):
            yield min(small, left), max(small, left)


def cases():
    for _ in range(readln(1, 50)):
        yield read(1, 100_000), readln(1, 100_000)


def answer(a, b):
    return "First" if wins((min(a, b), max(a, b))) else "Second"
