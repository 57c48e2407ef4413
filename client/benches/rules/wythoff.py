"""The Grundy value of two equal piles in Wythoff's game."""

from perfectplay import at_end, grundy, readln


def moves(a, b):
    for left in range(a):
        yield left, b
    for left in range(b):
        yield a, left
    for take in range(min(a, b), 0, -1):
        yield a - take, b - take


def cases():
    while not at_end():
        yield readln(0, 10_000_000)


def answer(pile):
    return grundy((pile, pile))
