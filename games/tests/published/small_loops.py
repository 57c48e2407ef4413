"""Pong Hau K'i, Chopsticks with roll-over, and Berzerk (Codeforces 786A)."""

from perfectplay import WIN, Play, outcome

PLAY = Play(repeats=True, partisan=True)
# The corners are 0 to 3, the centre is 4, and the side from 0 to 1 is missing.
NEAR = {0: (3, 4), 1: (2, 4), 2: (1, 3, 4), 3: (0, 2, 4), 4: (0, 1, 2, 3)}


def pong(mine, yours, player):
    return [(yours, mine ^ {at, to}) for at in mine for to in NEAR[at] if to not in mine | yours]


def chopsticks(mine, yours, player):
    for fingers in filter(None, mine):
        for hit, other in (yours, yours[::-1]):
            if hit:
                hands = sorted([(hit + fingers) % 5, other])
                yield (hands, mine) if any(hands) else WIN
    for left in range(1, 5):
        if left <= sum(mine) - left <= 4 and left != mine[0]:
            yield yours, (left, sum(mine) - left)


def berzerk(planet, sets, player):
    return [((planet + step) % 5, sets) if (planet + step) % 5 else WIN for step in sets[player]]


def moves(a, b, *, player, game):
    return {"pong": pong, "chopsticks": chopsticks, "berzerk": berzerk}[game](a, b, player)


def cases():
    yield from ("pong", "chopsticks", "berzerk")


def answer(game):
    if game == "berzerk":
        starts = [
            ((planet, [{2, 3}, {1, 2, 3}]), player) for player in (0, 1) for planet in range(1, 5)
        ]
    else:
        starts = [(({0, 1}, {2, 3}) if game == "pong" else ((1, 1), (1, 1)), 0)]
    return [
        ("Loop", "Win", "Lose")[outcome(state, player=player, game=game)]
        for state, player in starts
    ]
