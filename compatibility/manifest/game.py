from fractions import Fraction

from perfectplay import Approx, readln

SUBTASKS = [("small", 30, lambda n: n <= 9), ("all", 70, None)]


def moves(heap):
    return []


def cases():
    yield readln(1, 10**12)


def answer(n):
    return len("x" * n), Approx(Fraction(1, 3), 6)
