"""Nim: take any number of stones from one heap. Who cannot move loses.

Input: T, then for each case a line with n and a line with n heap sizes.
Output: First or Second for each case, the player who wins.
"""

from perfectplay import Sum, read_list, readln, wins


def moves(heap):
    for take in range(1, heap + 1):
        yield heap - take


def cases():
    for _ in range(readln(1, 100)):
        yield read_list(readln(1, 50), 1, 1000)


def answer(heaps):
    return "First" if wins(Sum(*heaps)) else "Second"
