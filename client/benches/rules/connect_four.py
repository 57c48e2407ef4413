"""Connect Four: 1, 0 or -1 if the first player wins, draws or loses."""

from perfectplay import Score, read, readln, score

PLAY = "scoring"


def has_four(discs, height):
    # Each column has a spare bit on top, so that no line wraps into the next column.
    for step in (1, height, height + 1, height + 2):
        pairs = discs & (discs >> step)
        if pairs & (pairs >> 2 * step):
            return True
    return False


def moves(mine, theirs, *, width, height):
    taken = mine | theirs
    for column in range(width):
        for row in range(height):
            cell = 1 << (column * (height + 1) + row)
            if not taken & cell:
                if has_four(mine | cell, height):
                    yield Score(1)
                else:
                    yield Score(0, (theirs, mine | cell))
                break


def cases():
    yield read(1, 8), readln(1, 6)


def answer(width, height):
    return score((0, 0), width=width, height=height)
