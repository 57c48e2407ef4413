"""Dawson's Kayles: knock down two pins that stand side by side. Who cannot move loses.

Input: one line with the number of pins in the row.
Output: First or Second, the player who wins.
"""

from perfectplay import Sum, readln, wins


def moves(pins):
    for left in range(pins - 1):
        yield Sum(left, pins - 2 - left)


def cases():
    yield readln(1, 10**9)


def answer(pins):
    return "First" if wins(pins) else "Second"
