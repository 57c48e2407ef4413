"""The winner of Breakthrough: two rows of pawns a side race to the far row, and take diagonally."""

from perfectplay import read, readln, wins


def moved(board, row, column, to_row, to_column):
    grid = [list(line) for line in board]
    grid[to_row][to_column] = grid[row][column]
    grid[row][column] = "."
    return tuple("".join(line) for line in grid)


def moves(board, mover):
    enemy, forward, home = ("b", 1, 0) if mover == "w" else ("w", -1, -1)
    if enemy in board[home]:
        return
    for row, line in enumerate(board):
        for column, pawn in enumerate(line):
            if pawn != mover:
                continue
            for to_column in (column - 1, column, column + 1):
                if 0 <= to_column < len(line):
                    target = board[row + forward][to_column]
                    if target == "." or (target == enemy and to_column != column):
                        yield moved(board, row, column, row + forward, to_column), enemy


def cases():
    rows = read(4, 16)
    yield rows, readln(2, 32 // rows)


def answer(rows, columns):
    board = ("w" * columns,) * 2 + ("." * columns,) * (rows - 4) + ("b" * columns,) * 2
    return "First" if wins((board, "w")) else "Second"
