"""Fibonacci Nim: take stones from one heap. Who takes the last stone wins.

The first move may not take them all, and each later move takes at most twice the one before.

Input: T, then for each case a line with the size of the heap.
Output: for each case the fewest stones that a winning first move takes, or 0 if there is none.
"""

from perfectplay import readln, wins


def after(heap, take):
    return heap - take, min(2 * take, heap - take)


def moves(heap, limit):
    for take in range(1, limit + 1):
        yield after(heap, take)


def cases():
    for _ in range(readln(1, 20)):
        yield readln(2, 1000)


def answer(heap):
    for take in range(1, heap):
        if not wins(after(heap, take)):
            return take
    return 0
