"""Games with published values in Conway's sense. A state is a game's name and a position."""

from perfectplay import Play, Sum, value, wins

PLAY = Play(partisan=True)


def domineering(free, player):
    pairs = [{(row, column), (row + 1 - player, column + player)} for row, column in free]
    return [[free - pair] for pair in pairs if pair <= free]


def toads(row, player):
    way, steps = (1, ("T.", "TF.")) if player == 0 else (-1, ("F.", "FT."))
    row = row[::way]
    found = [(at, step) for at in range(len(row)) for step in steps if row.startswith(step, at)]
    return [[(row[:at] + step[::-1] + row[at + len(step) :])[::way]] for at, step in found]


def hackenbush(stalk, player):
    return [[stalk[:at]] for at, edge in enumerate(stalk) if edge == "lr"[player]]


def col(path, player):
    """A letter names the player who may not colour that vertex, and X stands for both."""
    barred = str.maketrans(".LR", "LLX" if player == 0 else "RXR")
    for at, vertex in enumerate(path):
        if vertex not in ("X", "LR"[player]):
            before, after = path[:at], path[at + 1 :]
            yield (
                before[:-1] + before[-1:].translate(barred),
                after[:1].translate(barred) + after[1:],
            )


def cutcake(size, player):
    size = size[:: 1 if player else -1]
    halves = [((cut, size[1]), (size[0] - cut, size[1])) for cut in range(1, size[0])]
    return [[half[:: 1 if player else -1] for half in both] for both in halves]


GAMES = {
    "domineering": domineering,
    "toads": toads,
    "hackenbush": hackenbush,
    "col": col,
    "cutcake": cutcake,
}


def moves(game, position, *, player):
    return [Sum(*[(game, part) for part in parts]) for parts in GAMES[game](position, player)]


def cases():
    sizes = [(2, 1), (1, 2), (1, 4), (2, 2), (3, 3), (2, 3)]
    yield (
        "domineering",
        [
            {(row, column) for row in range(rows) for column in range(columns)}
            for rows, columns in sizes
        ],
    )
    yield "toads", ["TFTF.TF", "TFTFT.F", "TFT.TFF", "T.TFTFF"]
    yield "hackenbush", ["lrlrrllr"]
    yield "col", ["R.R.L.R.R."]
    yield "cutcake", [(8, columns) for columns in range(1, 9)]
    yield "brownies", [((1, 1), 0), ((2, 2), 1), ((3, 2), 1), ((4, 2), 1), ((6, 8), 0)]


def answer(game, positions):
    if game == "brownies":
        return [
            "can" if wins(("cutcake", size), player=player) else "cannot"
            for size, player in positions
        ]
    return [value((game, position)) for position in positions]
