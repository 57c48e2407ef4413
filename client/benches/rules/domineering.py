"""The winner of Domineering, where the first player lays upright dominoes and the second flat."""

from perfectplay import read, readln, wins


def moves(covered, upright, *, rows, columns):
    down, across = (1, 0) if upright else (0, 1)
    for row in range(rows - down):
        for column in range(columns - across):
            first = row * columns + column
            second = (row + down) * columns + column + across
            domino = (1 << first) | (1 << second)
            if not covered & domino:
                yield covered | domino, not upright


def cases():
    rows = read(1, 15)
    yield rows, readln(1, 63 // rows)


def answer(rows, columns):
    return "First" if wins((0, True), rows=rows, columns=columns) else "Second"
