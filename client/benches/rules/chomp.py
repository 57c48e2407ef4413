"""The Grundy value of a square board of Chomp. A state is the width of each row."""

from perfectplay import at_end, grundy, readln


def moves(board):
    for row, width in enumerate(board):
        for kept in range(0 if row else 1, width):
            yield board[:row] + tuple(min(other, kept) for other in board[row:])


def cases():
    while not at_end():
        yield readln(0, 10_000_000)


def answer(side):
    return grundy((side,) * side)
