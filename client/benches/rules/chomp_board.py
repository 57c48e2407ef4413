"""The Grundy value of a full board of Chomp, whose poisoned corner may not be eaten."""

from perfectplay import grundy, read, readln


def moves(widths):
    for row, width in enumerate(widths):
        for column in range(width):
            if row > 0 or column > 0:
                yield widths[:row] + tuple(min(other, column) for other in widths[row:])


def cases():
    yield read(1, 15), readln(1, 15)


def answer(rows, columns):
    return grundy((columns,) * rows)
