"""Nim. Print LOSE, or WIN and any winning move: a heap's number and the stones to take."""

from perfectplay import AnyOf, Sum, read_list, readln, wins


def moves(heap):
    yield from range(heap)


def cases():
    yield read_list(readln(1, 5), 1, 30)


def answer(heaps):
    winning = [
        (place + 1, heap - left)
        for place, heap in enumerate(heaps)
        for left in moves(heap)
        if not wins(Sum(*heaps[:place], left, *heaps[place + 1 :]))
    ]
    return ("WIN", AnyOf(winning)) if winning else "LOSE"
