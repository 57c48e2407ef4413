"""King and rook, or king and queen, against king. A square is a pair of coordinates."""

from collections import Counter
from functools import cache
from itertools import product

from perfectplay import DRAW, Play, distance

PLAY = Play(repeats=True, partisan=True)
SQUARES = list(product(range(8), repeat=2))
STEPS = {"R": [(1, 0), (0, 1), (-1, 0), (0, -1)]}
STEPS["Q"] = STEPS["R"] + [(1, 1), (1, -1), (-1, 1), (-1, -1)]
NEAR = {(x, y): {(x + a, y + b) for a, b in STEPS["Q"]} & set(SQUARES) for x, y in SQUARES}
IMAGES = {
    (x, y): [(a, b)[::turn] for a in (x, 7 - x) for b in (y, 7 - y) for turn in (1, -1)]
    for x, y in SQUARES
}


def least(king, piece, black):
    return min(zip(IMAGES[king], IMAGES[piece], IMAGES[black], strict=True))


@cache
def attacked(piece, king, kind):
    squares = set()
    for dx, dy in STEPS[kind]:
        x, y = piece
        while (x := x + dx, y := y + dy) in NEAR and (x, y) != king:
            squares.add((x, y))
    return squares


def moves(king, piece, black, *, player, kind):
    reach = attacked(piece, king, kind)
    if player == 0:
        yield from (least(to, piece, black) for to in NEAR[king] - NEAR[black] - {piece})
        yield from (least(king, to, black) for to in reach)
    elif free := NEAR[black] - NEAR[king] - reach:
        yield from (DRAW if to == piece else least(king, piece, to) for to in free)
    elif black not in reach:
        yield DRAW


def cases():
    yield from "RQ"


def answer(kind):
    """With Black to move: the draws, and the positions for each number of White's moves to mate.
    Then the longest mate with White to move."""
    placed = product([(x, y) for x, y in SQUARES if x <= y < 4], SQUARES, SQUARES)
    legal = {least(*all) for all in placed if len(set(all)) == 3 and all[2] not in NEAR[all[0]]}
    counts = Counter(distance(all, player=1, kind=kind) for all in legal)
    quiet = [all for all in legal if all[2] not in attacked(all[1], all[0], kind)]
    longest = max(distance(all, kind=kind) for all in quiet)
    return counts.pop(None), *[counts[left] for left in sorted(counts)], (longest + 1) // 2
