"""A subtraction game: take an allowed number of stones from a heap. Who cannot move loses.

Input: the number of cases. Each has a line `n k`, the stones and the number of allowed takes, and
then a line of k different takes.
Output: how many first moves win.
"""

from perfectplay import read, read_list, readln, subtract, wins

SUBTASKS = [
    ("n<=20", 30, lambda heap, takes: heap <= 20),
    ("k<=2", 30, lambda heap, takes: len(takes) <= 2),
    ("all", 40, None),
]


def moves(heap, *, takes):
    yield from subtract(heap, takes)


def cases():
    for _ in range(readln(1, 20)):
        heap = read(0, 10_000)
        count = readln(1, 10)
        yield heap, read_list(count, 1, 50, distinct=True)


def answer(heap, takes):
    return sum(not wins(left, takes=takes) for left in moves(heap, takes=takes))
