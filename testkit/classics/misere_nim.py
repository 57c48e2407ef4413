"""Misère Nim: take any number of stones from one heap. Who takes the last stone loses.

Input: T, then for each case a line with n and a line with n heap sizes.
Output: First or Second for each case, the player who wins.
"""

from perfectplay import read_list, readln, wins

PLAY = "misere"


def moves(*heaps):
    for index, heap in enumerate(heaps):
        for left in range(heap):
            after = [*heaps[:index], left, *heaps[index + 1 :]]
            yield sorted(size for size in after if size > 0)


def cases():
    for _ in range(readln(1, 10)):
        yield read_list(readln(1, 6), 1, 15)


def answer(heaps):
    return "First" if wins(sorted(heaps)) else "Second"
