"""The game of k in a row: 1, 0 or -1 if the first player wins, draws or loses."""

from perfectplay import Score, read, readln, score

PLAY = "scoring"


def moves(board, mark, *, lines):
    for cell, owner in enumerate(board):
        if owner == 0:
            after = board[:cell] + (mark,) + board[cell + 1 :]
            if any(all(after[i] == mark for i in line) for line in lines[cell]):
                yield Score(1)
            else:
                yield Score(0, (after, 3 - mark))


def cases():
    rows = read(1, 16)
    yield rows, read(1, 32 // rows), readln(2, 8)


def answer(rows, columns, k):
    lines = [[] for _ in range(rows * columns)]
    for row in range(rows):
        for column in range(columns):
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if row + down * (k - 1) < rows and 0 <= column + across * (k - 1) < columns:
                    line = [(row + down * i) * columns + column + across * i for i in range(k)]
                    for cell in line:
                        lines[cell].append(line)
    return score(((0,) * (rows * columns), 1), lines=lines)
