"""The Grundy value of a heap that must be split into unequal parts."""

from perfectplay import Sum, at_end, grundy, readln


def moves(heap):
    for small in range(1, heap):
        large = heap - small
        if small < large:
            yield Sum(small, large)


def cases():
    while not at_end():
        yield readln(0, 10_000_000)


def answer(heap):
    return grundy(heap)
