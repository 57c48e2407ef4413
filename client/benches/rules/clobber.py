"""The winner of Clobber on a chequered board: a stone moves onto an adjacent enemy stone."""

from perfectplay import read, readln, wins


def put(board, cell, stone):
    return board[:cell] + stone + board[cell + 1 :]


def moves(board, mover, *, rows, columns):
    enemy = "o" if mover == "x" else "x"
    for cell, stone in enumerate(board):
        if stone != mover:
            continue
        row, column = divmod(cell, columns)
        for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if 0 <= r < rows and 0 <= c < columns and board[r * columns + c] == enemy:
                yield put(put(board, cell, "."), r * columns + c, mover), enemy


def cases():
    rows = read(1, 16)
    yield rows, readln(1, 32 // rows)


def answer(rows, columns):
    board = "".join("xo"[(r + c) % 2] for r in range(rows) for c in range(columns))
    return "First" if wins((board, "x"), rows=rows, columns=columns) else "Second"
