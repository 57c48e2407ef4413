"""Grundy's game: split a heap into two of different sizes. Who cannot move loses.

Input: one heap size a line, from 1 to 1000, until the file ends.
Output: the heap's Grundy value.
"""

from perfectplay import Sum, at_end, grundy, readln


def moves(heap):
    for small in range(1, (heap + 1) // 2):
        yield Sum(small, heap - small)


def cases():
    while not at_end():
        yield readln(1, 1000)


def answer(heap):
    return grundy(heap)
