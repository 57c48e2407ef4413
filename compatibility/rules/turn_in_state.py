"""Domineering: one player lays dominoes upright, the other flat. Who cannot move loses.

Input: the number of boards. Each has a line `rows columns`, both from 1 to 5, and then its rows,
with `.` for a free cell and `#` for a blocked one.
Output: the winner if Vertical starts, and the winner if Horizontal starts.
"""

from perfectplay import read, read_word, readln, wins


def moves(covered, vertical, *, grid):
    """`covered` has a bit for each cell under a domino, and `vertical` says whose turn it is."""
    rows, columns = len(grid), len(grid[0])
    down, right = (1, 0) if vertical else (0, 1)
    for row in range(rows - down):
        for column in range(columns - right):
            cell = row * columns + column
            domino = (1 << cell) | (1 << (cell + down * columns + right))
            if (
                grid[row][column] == grid[row + down][column + right] == "."
                and not covered & domino
            ):
                yield covered | domino, not vertical


def cases():
    for _ in range(readln(1, 10)):
        rows, columns = read(1, 5), readln(1, 5)
        yield [read_word(".#", columns, columns) for _ in range(rows)]


def answer(grid):
    return (
        "Vertical" if wins((0, True), grid=grid) else "Horizontal",
        "Horizontal" if wins((0, False), grid=grid) else "Vertical",
    )
