"""Chess: White has king and rook, and Black only the king. Play can repeat, and can end in a draw.

Input: one position a line, as in `b1 c6 d5 white`: the squares of the white king, the rook and the
black king, and who is to move.
Output: `mate in N`, which counts White's moves, or `draw`.
"""

from itertools import product, takewhile

from perfectplay import DRAW, Play, at_end, distance, read_choice

PLAY = Play(repeats=True, partisan=True)

NAME = {(x, y): f"{'abcdefgh'[x]}{y + 1}" for x, y in product(range(8), repeat=2)}
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]


def ray(x, y, dx, dy):
    places = ((x + far * dx, y + far * dy) for far in range(1, 8))
    return [NAME[place] for place in places if place in NAME]


def mirror(king_x, king_y):
    """Where each square goes, if the board is turned until the king is in a1-d1-d4."""

    def turned(x, y):
        x, y = 7 - x if king_x > 3 else x, 7 - y if king_y > 3 else y
        return (y, x) if min(king_y, 7 - king_y) > min(king_x, 7 - king_x) else (x, y)

    return {name: NAME[turned(*place)] for place, name in NAME.items()}


RAYS = {name: [ray(*place, *step) for step in STEPS] for place, name in NAME.items()}
NEAR = {name: {squares[0] for squares in rays if squares} for name, rays in RAYS.items()}
MIRROR = {name: mirror(*place) for place, name in NAME.items()}
# The black king blocks no line: it cannot step back along one.
REACH = {
    (rook, king): {s for line in RAYS[rook][:4] for s in takewhile(lambda s, k=king: s != k, line)}
    for rook, king in product(RAYS, {MIRROR[king][king] for king in RAYS})
}


def position(king, rook, black):
    turn = MIRROR[king]
    return turn[king], turn[rook], turn[black]


def moves(king, rook, black, *, player):
    if player == 0:
        yield from (position(s, rook, black) for s in NEAR[king] - NEAR[black] if s != rook)
        yield from ((king, s, black) for s in REACH[rook, king])
        return
    free = NEAR[black] - NEAR[king] - REACH[rook, king]
    yield from (DRAW if s == rook else (king, rook, s) for s in free)
    if not free and black not in REACH[rook, king]:
        yield DRAW  # Stalemate


def cases():
    while not at_end():
        king, rook, black = position(*[read_choice(*RAYS, end=False) for _ in range(3)])
        player = int(read_choice("white", "black") == "black")
        assert len({king, rook, black}) == 3 and black not in NEAR[king], "pieces are too near"
        assert player or black not in REACH[rook, king], "Black is in check, and White to move"
        yield (king, rook, black), player


def answer(pieces, player):
    left = distance(pieces, player=player)
    return "draw" if left is None else f"mate in {(left + 1) // 2}"
