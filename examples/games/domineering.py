"""Domineering on several boards at once: Vertical lays dominoes upright, and Horizontal flat, on
any one board. Who cannot move loses.

Input: the number of boards. Each has a line `rows columns`, both from 1 to 4, and then its rows,
with `.` for a free cell and `#` for a blocked one.
Output: the winner if Vertical starts, the winner if Horizontal starts, and the value for Vertical.
"""

from perfectplay import Play, Sum, read, read_grid, readln, value, wins

PLAY = Play(partisan=True)


def moves(board, *, player):
    """A board is its rows, with a slash after each."""
    step = 1 if player else board.index("/") + 1
    for cell in range(len(board) - step):
        if board[cell] == board[cell + step] == ".":
            yield f"{board[:cell]}#{board[cell + 1 : cell + step]}#{board[cell + step + 1 :]}"


def cases():
    grids = [read_grid(read(1, 4), readln(1, 4), ".#") for _ in range(readln(1, 10))]
    yield Sum(*["/".join(rows) + "/" for rows in grids])


def answer(boards):
    return (
        "Vertical" if wins(boards, player=0) else "Horizontal",
        "Horizontal" if wins(boards, player=1) else "Vertical",
        value(boards),
    )
