"""The Grundy value of a heap from which a square number is taken."""

from perfectplay import at_end, grundy, readln


def moves(heap):
    root = 1
    while root * root <= heap:
        yield heap - root * root
        root += 1


def cases():
    while not at_end():
        yield readln(0, 10_000_000)


def answer(heap):
    return grundy(heap)
