"""Pig: roll a die and add it to the turn's total, or hold and bank that total. A 1 loses the total
and the turn. Who first has the goal, banked or not, wins.

Input: one goal a line, from 1 to 50.
Output: the first player's chance to win. The solver finds it as an exact fraction.
"""

from perfectplay import WIN, Again, Approx, Chance, Play, at_end, probability, readln

PLAY = Play(repeats=True)


def moves(mine, yours, total):
    """The first two are the points that each player still needs."""
    rolls = [WIN if total + x >= mine else Again((mine, yours, total + x)) for x in range(2, 7)]
    yield Chance((1, roll) for roll in [(yours, mine, 0), *rolls])
    # If both could hold with nothing, play could go on for ever.
    if total:
        yield yours, mine - total, 0


def cases():
    while not at_end():
        yield readln(1, 50)


def answer(goal):
    return Approx(probability((goal, goal, 0)), 9)
