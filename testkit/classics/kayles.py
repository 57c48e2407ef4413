"""Kayles: knock down one pin, or two that stand side by side. Who cannot move loses.

Input: T, then for each case a line with n and a line with the lengths of n rows of pins.
Output: First or Second for each case, the player who wins.
"""

from perfectplay import Sum, octal, read_list, readln, wins


def moves(pins):
    yield from octal(pins, "0.77")


def cases():
    for _ in range(readln(1, 30)):
        yield read_list(readln(1, 10), 1, 10**6)


def answer(rows):
    return "First" if wins(Sum(*rows)) else "Second"
